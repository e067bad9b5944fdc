import { KeyIndex } from "../tally/key-index";

/** Rows numbered by what they share, from 0. */
export interface Groups {
  ofRow: Uint32Array;
  count: number;
}

/** Groups rows by a number and a 32-bit label. */
export function groupBy(numbers: Uint32Array, labelOf: (row: number) => number): Groups {
  const index = new KeyIndex();
  const ofRow = new Uint32Array(numbers.length);
  const words = new Int32Array(2 * Math.min(numbers.length, 4096));
  for (let start = 0; start < numbers.length; start += 4096) {
    const size = Math.min(4096, numbers.length - start);
    for (let at = 0; at < size; at++) {
      words[2 * at] = numbers[start + at];
      words[2 * at + 1] = labelOf(start + at);
    }
    index.indexAll(words.subarray(0, 2 * size), ofRow.subarray(start, start + size));
  }
  return { ofRow, count: index.size };
}

/** Each group's sum of a column, or its number of rows. */
export function totals({ ofRow, count }: Groups, values?: ArrayLike<number>): Float64Array {
  const sums = new Float64Array(count);
  if (values) for (let row = 0; row < ofRow.length; row++) sums[ofRow[row]] += values[row];
  else for (let row = 0; row < ofRow.length; row++) sums[ofRow[row]]++;
  return sums;
}

/** Each group's sum of its values' distances from its centre. */
export function totalDistances(
  { ofRow, count }: Groups,
  values: Float64Array,
  centres: Float64Array,
): Float64Array {
  const sums = new Float64Array(count);
  for (let row = 0; row < ofRow.length; row++)
    sums[ofRow[row]] += Math.abs(values[row] - centres[ofRow[row]]);
  return sums;
}

/** Overwrites each row's value with its group's mean. */
export function replaceWithMeans(groups: Groups, values: Float64Array): Float64Array {
  const [sums, rows, { ofRow }] = [totals(groups, values), totals(groups), groups];
  for (let row = 0; row < values.length; row++) values[row] = sums[ofRow[row]] / rows[ofRow[row]];
  return values;
}

/** A value of each feed, on each of its rows. */
export function spreadOverRows<Column extends Float64Array | Uint32Array | Uint16Array | Uint8Array>(
  feedOffsets: Uint32Array,
  into: Column,
  ofFeed: (start: number, end: number, feed: number) => number,
): Column {
  for (let feed = 0; feed + 1 < feedOffsets.length; feed++) {
    const end = feedOffsets[feed + 1];
    const value = ofFeed(feedOffsets[feed], end, feed);
    for (let row = feedOffsets[feed]; row < end; row++) into[row] = value;
  }
  return into;
}
