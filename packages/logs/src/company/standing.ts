import type { ComparedRows } from "./compared-rows";
import { type Groups, groupBy, spreadOverRows } from "./groups";
import { HEIGHTS, heightOf, ITEM_FIELDS, RANK_SUM, ROWS } from "./item-table";
import { InstrumentCounter, type InstrumentSums } from "./sums";

/** A rare item's standing is pulled toward the middle as if by this many more rows. */
const PRIOR_ROWS = 2;
const CLUSTERS = 32;

/**
 * How high each row's item is served elsewhere, from ½ (always on top) to −½. It uses no clicks, and leaves out the
 * row itself.
 */
export function standingOf({ feedOffsets, items, byItem }: ComparedRows): Float64Array {
  const { ofRow } = items;
  const standing = new Float64Array(ofRow.length);
  for (let feed = 0, feeds = feedOffsets.length - 1; feed < feeds; feed++) {
    for (let start = feedOffsets[feed], end = feedOffsets[feed + 1], row = start; row < end; row++) {
      const at = ITEM_FIELDS * ofRow[row];
      const elsewhere = byItem[at + HEIGHTS] - heightOf(row - start, end - start);
      standing[row] = elsewhere / (byItem[at + ROWS] - 1 + PRIOR_ROWS);
    }
  }
  return standing;
}

/**
 * To hold its place among strong neighbours, an item must have scored well this time. The three on each side count,
 * each as 1 / distance. It fills `scratch`.
 */
export function neighbourStanding(
  { feedOffsets, scratch }: ComparedRows,
  standing: Float64Array,
): Float64Array {
  for (let feed = 0, feeds = feedOffsets.length - 1; feed < feeds; feed++) {
    const start = feedOffsets[feed];
    const end = feedOffsets[feed + 1];
    for (let row = start, near = 0, further = 0, furthest = 0; row < end; row++) {
      scratch[row] = near + further / 2 + furthest / 3;
      furthest = further;
      further = near;
      near = standing[row];
    }
    for (let row = end - 1, near = 0, further = 0, furthest = 0; row >= start; row--) {
      scratch[row] += near + further / 2 + furthest / 3;
      furthest = further;
      further = near;
      near = standing[row];
    }
  }
  return scratch;
}

/** Rivals count less and less down to this depth. Those near the cut-off also decide who is served at all. */
function rivalDepth(length: number): number {
  return Math.min(12, 0.6 * length);
}

/**
 * Fills `scratch` with the standing of each row's rivals: the rest of its feed, weighted by their places with that row
 * taken out. Those places owe nothing to the row's own score. Returns each group's sum and number of rows, in turn.
 */
function fillRivals(
  { feedOffsets, scratch }: ComparedRows,
  standing: Float64Array,
  groups: Groups,
): Float64Array {
  const { ofRow } = groups;
  const sums = new Float64Array(2 * groups.count);
  for (let feed = 0, feeds = feedOffsets.length - 1; feed < feeds; feed++) {
    const start = feedOffsets[feed];
    const end = feedOffsets[feed + 1];
    const fall = 1 / rivalDepth(end - start);
    let rivals = 0;
    for (let row = start + 1, weight = 1; row < end && weight > 0; row++, weight -= fall)
      rivals += standing[row] * weight;
    for (let row = start, weight = 1; row < end; row++, weight -= fall) {
      scratch[row] = rivals;
      sums[2 * ofRow[row]] += rivals;
      sums[2 * ofRow[row] + 1]++;
      if (weight > 0 && row + 1 < end) rivals += (standing[row] - standing[row + 1]) * weight;
    }
  }
  return sums;
}

function byItemAndLength({ feedOffsets, items, ranks }: ComparedRows): Groups {
  let feed = 1;
  while (feed < feedOffsets.length && feedOffsets[feed] === feed * feedOffsets[1]) feed++;
  if (feed === feedOffsets.length) return items;
  const lengths = spreadOverRows(feedOffsets, new Uint16Array(ranks.length), (start, end) => end - start);
  return groupBy(items.ofRow, (row) => lengths[row]);
}

/** The rivals' standing, centred within item and feed length. Items are clustered by their counts, not their ids. */
export function sumRivals(rows: ComparedRows, standing: Float64Array): InstrumentSums {
  const { items, ranks, clicks, byItem, scratch } = rows;
  const groups = byItemAndLength(rows);
  const sums = fillRivals(rows, standing, groups);
  const counter = new InstrumentCounter();
  for (let row = clicks.indexOf(1); row >= 0; row = clicks.indexOf(1, row + 1)) {
    const centred = scratch[row] - sums[2 * groups.ofRow[row]] / sums[2 * groups.ofRow[row] + 1];
    const cluster = byItem[ITEM_FIELDS * items.ofRow[row] + RANK_SUM] % CLUSTERS;
    counter.add(cluster, ranks[row], centred, centred * centred);
  }
  return counter.finish();
}
