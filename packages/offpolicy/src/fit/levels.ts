import { inBlocks } from "../statistics/blocks";

/** Up to here, each rank has its own value in the free curve and each feed length its own effect. */
export const MAX_CURVE_RANK = 300;

const BAND_RATIO = 1.05;

/** The level of a rank or a feed length. Larger ones share levels 5% wide, so there are at most 411. */
export function levelOf(value: number): number {
  if (value <= MAX_CURVE_RANK) return value;
  return MAX_CURVE_RANK + Math.ceil(Math.log(value / MAX_CURVE_RANK) / Math.log(BAND_RATIO));
}

/** Numbers, from 0 and in rising order, the levels of the values whose entry in `totals` is positive. */
export function numberLevels(totals: Float64Array): { numbers: Uint16Array; count: number } {
  const numbers = new Uint16Array(totals.length);
  let count = 0;
  let lastLevel = -1;
  totals.forEach((total, value) => {
    if (total > 0 && levelOf(value) !== lastLevel) {
      lastLevel = levelOf(value);
      count++;
    }
    numbers[value] = Math.max(0, count - 1);
  });
  return { numbers, count };
}

function addTotals(
  values: Uint16Array,
  amounts: Float64Array,
  totals: Float64Array,
  first: number,
  last: number,
): number {
  let largest = 0;
  for (let index = first; index < last; index++) {
    const value = values[index];
    totals[value] += amounts[index];
    if (value > largest) largest = value;
  }
  return largest;
}

/** Sums `amounts` by rank or length. The result is indexed by that value and ends at the largest. */
export function totalsBy(values: Uint16Array, amounts: Float64Array): Float64Array {
  const totals = new Float64Array(2 ** 16);
  let largest = 0;
  inBlocks(values.length, (first, last) => {
    largest = Math.max(largest, addTotals(values, amounts, totals, first, last));
  });
  return totals.slice(0, largest + 1);
}
