export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

export function dot(left: ArrayLike<number>, right: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < left.length; index++) total += left[index] * right[index];
  return total;
}

/** Indices from the largest value to the smallest; equal values keep their order. */
export function descendingOrder(values: ArrayLike<number>): Int32Array {
  return Int32Array.from(values, (_, index) => index).sort((a, b) => values[b] - values[a] || a - b);
}

/** Entry `i` is the sum of the values from `i` on, so the result is one longer and ends with 0. */
export function tailSums(values: ArrayLike<number>): Float64Array {
  const sums = new Float64Array(values.length + 1);
  for (let index = values.length - 1; index >= 0; index--) sums[index] = sums[index + 1] + values[index];
  return sums;
}

/** `sums` itself if it is long enough, or else a longer copy. */
export function withRoom(sums: Float64Array | undefined, length: number): Float64Array {
  if (sums && sums.length >= length) return sums;
  const longer = new Float64Array(Math.ceil(1.25 * length));
  if (sums) longer.set(sums);
  return longer;
}

/** Adds `more` to `sums` entry by entry, and returns them, in a longer copy if need be. */
export function addAll(sums: Float64Array | undefined, more: Float64Array): Float64Array {
  const into = withRoom(sums, more.length);
  for (let at = 0; at < more.length; at++) into[at] += more[at];
  return into;
}

/** The same for each row of a ragged table, in which rows may be missing. */
export function addRows(into: Float64Array[], rows: readonly Float64Array[]): void {
  rows.forEach((row, index) => {
    into[index] = addAll(into[index], row);
  });
}
