import type { Cells, Tally } from "./tally";

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

/** The length of an array that these whole numbers can index. */
export function span(numbers: ArrayLike<number>): number {
  let length = 0;
  for (let index = 0; index < numbers.length; index++)
    if (numbers[index] >= length) length = numbers[index] + 1;
  return length;
}

/** The totals of a log none of whose cells were left out. */
export function totalsOf({ items, impressions, clicks }: Cells): Tally["totals"] {
  const served = new Uint8Array(span(items));
  for (let cell = 0; cell < items.length; cell++) served[items[cell]] = 1;
  return { impressions: sum(impressions), clicks: sum(clicks), items: sum(served) };
}
