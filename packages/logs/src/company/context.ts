import { mix } from "../mix";
import { KeyIndex } from "../tally/key-index";
import { describeCells } from "./cells";
import type { ComparedRows } from "./compared-rows";
import { groupBy, spreadOverRows, totals } from "./groups";
import { type ContextSums, mapSums, withoutNoise } from "./sums";

/** With fewer feeds in a set that recurs, sets are accidents and cannot stand for a query. */
const MIN_RECURRING_SHARE = 1 / 3;
/** Clicks that vary less than this are too far from normal for Pearson's statistic. */
const MIN_VARIANCE = 2;

/** A key for the set of items that each feed served, in whatever order, as its low and high words in turn. */
function hashSets({ feedOffsets, items }: ComparedRows): Int32Array {
  const { ofRow } = items;
  const words = new Int32Array(2 * feedOffsets.length - 2);
  for (let feed = 0; 2 * feed < words.length; feed++) {
    let low = 0;
    let high = 0;
    for (let row = feedOffsets[feed], end = feedOffsets[feed + 1]; row < end; row++) {
      const hash = mix(ofRow[row] + 1) | 0;
      low = (low + hash) | 0;
      high = (high + (mix(~hash) | 0)) | 0;
    }
    words[2 * feed] = low;
    words[2 * feed + 1] = high;
  }
  return words;
}

/** The number of the set of items that each row's feed served. Undefined where few sets recur. */
export function recurringSets(rows: ComparedRows): Uint32Array | undefined {
  const index = new KeyIndex();
  const sets = index.indexAll(hashSets(rows));
  // Each set that recurs has two feeds or more.
  if (2 * (sets.length - index.size) < MIN_RECURRING_SHARE * sets.length) return undefined;
  const feeds = totals({ ofRow: sets, count: index.size });
  const recurring = feeds.reduce((total, count) => total + (count > 1 ? count : 0), 0);
  if (recurring < MIN_RECURRING_SHARE * sets.length) return undefined;
  return spreadOverRows(rows.feedOffsets, new Uint32Array(rows.ranks.length), (_, __, feed) => sets[feed]);
}

/** Whether an item at one rank is clicked at different rates in different sets, as under a query that was not logged. */
export function sumContext(rows: ComparedRows, sets: Uint32Array | undefined): ContextSums {
  const sums = { statistic: 0, mean: 0, variance: 0, sensitivity: 0 };
  if (!sets) return sums;
  const { members, ofMember, sizes: cellRows, clicks: cellClicks, weights: cellWeights } = rows.cells;
  const { ofRow: partOf, count } = groupBy(ofMember, (member) => sets[members.rows[member]]);
  const { clicks: partClicks, weights: partWeights } = describeCells(rows, members, partOf, count);
  const cellOfPart = new Uint32Array(count);
  for (let member = 0; member < partOf.length; member++) cellOfPart[partOf[member]] = ofMember[member];
  cellOfPart.forEach((cell, part) => {
    const share = partWeights[part] / cellWeights[cell];
    const expected = share * cellClicks[cell];
    const variance = (expected * (1 - share) * (cellRows[cell] - cellClicks[cell])) / (cellRows[cell] - 1);
    if (!(variance > MIN_VARIANCE + 1e-9)) return;
    sums.statistic += ((1 - share) * (partClicks[part] - expected) ** 2) / variance;
    sums.mean += 1 - share;
    sums.variance += (1 - share) * (2 + 1 / variance);
    sums.sensitivity += (expected * (1 - share)) ** 2 / variance;
  });
  return mapSums(sums, withoutNoise);
}
