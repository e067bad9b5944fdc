import type { ComparedRows } from "./compared-rows";
import { itemColumn, TOP_DEPTH, TOP_ROWS } from "./item-table";

/** Pairs are counted among the top rows of each feed, for the items that are most often there. */
const COMMON_ITEMS = 512;
/** Added to a pair's count and to its expected count, so that rare pairs say little. */
const PRIOR_PAIRS = 5;

/** The top rows that hold a common item, with its number, feed by feed. Feeds with fewer than two are left out. */
interface CommonRows {
  rows: Uint32Array;
  numbers: Uint16Array;
  ends: number[];
  /** Over all feeds: their top rows, and ordered pairs of those. */
  topRows: number;
  pairs: number;
}

/** Numbers the common items, and gives the others −1. Those that tie at the limit are all left out, so order cannot matter. */
function numberCommon({ byItem }: ComparedRows, counts: number[]): Int16Array {
  const served = new Uint32Array(itemColumn(byItem, TOP_ROWS));
  const limit = served.toSorted().at(-COMMON_ITEMS - 1) ?? 0;
  const numbers = new Int16Array(served.length).fill(-1);
  for (let item = 0; item < served.length; item++)
    if (served[item] > limit) numbers[item] = counts.push(served[item]) - 1;
  return numbers;
}

function findCommonRows({ feedOffsets, items }: ComparedRows, numberOf: Int16Array): CommonRows {
  const { ofRow } = items;
  const [rows, numbers] = [new Uint32Array(ofRow.length), new Uint16Array(ofRow.length)];
  const common: CommonRows = { rows, numbers, ends: [], topRows: 0, pairs: 0 };
  for (let feed = 0, feeds = feedOffsets.length - 1, size = 0; feed < feeds; feed++) {
    const start = feedOffsets[feed];
    const top = Math.min(feedOffsets[feed + 1] - start, TOP_DEPTH);
    let filled = size;
    for (let row = start; row < start + top; row++) {
      if (numberOf[ofRow[row]] < 0) continue;
      rows[filled] = row;
      numbers[filled++] = numberOf[ofRow[row]];
    }
    common.topRows += top;
    common.pairs += top * (top - 1);
    if (filled - size < 2) continue;
    common.ends.push(filled);
    size = filled;
  }
  return common;
}

/** Used again by every call. A log may have a thousand small groups, and fresh memory costs more than their sums. */
let pairTable: Float64Array | undefined;

/** How often each pair of common items was served together. It lasts until the next call. */
function countPairs({ numbers, ends }: CommonRows, size: number): Float64Array {
  pairTable ??= new Float64Array(pairOf(COMMON_ITEMS, 0));
  const together = pairTable.fill(0, 0, pairOf(size, 0));
  for (let feed = 0, start = 0; feed < ends.length; start = ends[feed++]) {
    for (let one = start + 1; one < ends[feed]; one++)
      for (let other = start; other < one; other++) together[pairOf(numbers[one], numbers[other])]++;
  }
  return together;
}

/** A pair's place in a triangle that has a row for each higher number. */
function pairOf(one: number, other: number): number {
  const higher = Math.max(one, other);
  return ((higher * (higher + 1)) >> 1) + Math.min(one, other);
}

/** Turns the count of each pair that was met into a log ratio, which leaves out the feed that is being judged. */
function takeLogRatios(together: Float64Array, counts: number[], { pairs, topRows }: CommonRows): void {
  for (let one = 0; one < counts.length; one++) {
    together[pairOf(one, one)] = 0;
    for (let other = 0, at = pairOf(one, 0); other < one; other++, at++) {
      if (together[at] === 0) continue;
      const byChance = (counts[one] * counts[other] * pairs) / (topRows * topRows);
      together[at] = Math.log((together[at] - 1 + PRIOR_PAIRS) / (byChance + PRIOR_PAIRS));
    }
  }
}

function sumPairs({ rows, numbers, ends }: CommonRows, logRatios: Float64Array, into: Float64Array): void {
  for (let feed = 0, start = 0; feed < ends.length; start = ends[feed++]) {
    for (let one = start + 1; one < ends[feed]; one++) {
      for (let other = start; other < one; other++) {
        const logRatio = logRatios[pairOf(numbers[one], numbers[other])];
        into[rows[one]] += logRatio;
        into[rows[other]] += logRatio;
      }
    }
  }
}

/**
 * How much more often than by chance a row's item is served with the others of its feed, as a sum of log ratios. When
 * feeds are chosen for a taste, a query or a moment, an item among its usual company is one that suits it. It fills `scratch`.
 */
export function typicalityOf(rows: ComparedRows): Float64Array {
  const counts: number[] = [];
  const common = findCommonRows(rows, numberCommon(rows, counts));
  const together = countPairs(common, counts.length);
  takeLogRatios(together, counts, common);
  sumPairs(common, together, rows.scratch.fill(0));
  return rows.scratch;
}
