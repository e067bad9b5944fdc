import { sum } from "../tally/totals";
import { type Cells, describeCells } from "./cells";
import type { ComparedRows } from "./compared-rows";
import { sumCovariate } from "./covariate-sums";
import { removeFeedTotal } from "./feed-total";
import { itemColumn, RANK_SUM } from "./item-table";
import type { CovariateSums } from "./sums";

/** A rare item's appeal is pulled toward the mean as if by this many more clicks. */
const PRIOR_CLICKS = 1.5;
/** Scrambles the sum that assigns a feed to a half. */
const PRIME = 1009;

/** The half of each feed, and each item's looks and clicks in the first half and the second, in turn. */
interface Halves {
  ofFeed: Uint8Array;
  looks: Float64Array;
  clicks: Float64Array;
}

/** Parts feeds in two by what they served, so that neither ids nor the order of the log matter. */
function halve({ feedOffsets, items, ranks, clicks, weights, byItem }: ComparedRows): Halves {
  const labels = new Uint16Array(itemColumn(byItem, RANK_SUM).map((rankSum) => rankSum % PRIME));
  const { ofRow, count } = items;
  const ofFeed = new Uint8Array(feedOffsets.length - 1);
  const [looks, clicked] = [new Float64Array(2 * count), new Float64Array(2 * count)];
  const halves = { ofFeed, looks, clicks: clicked };
  for (let feed = 0; feed < ofFeed.length; feed++) {
    const start = feedOffsets[feed];
    const end = feedOffsets[feed + 1];
    let total = 0;
    for (let row = start; row < end; row++) total += ranks[row] * labels[ofRow[row]];
    const half = (total % PRIME) & 1;
    ofFeed[feed] = half;
    for (let row = start; row < end; row++) {
      looks[2 * ofRow[row] + half] += (weights ? weights[row] : 1) / ranks[row];
      if (clicks[row] === 1) clicked[2 * ofRow[row] + half]++;
    }
  }
  return halves;
}

/** Each item's appeal for use in each half, as the other half shows it. */
function appealsOf({ looks, clicks }: Halves): Float64Array {
  const priorLooks = (PRIOR_CLICKS * sum(looks)) / Math.max(1, sum(clicks));
  const appeals = new Float64Array(looks.length);
  for (let own = 0; own < appeals.length; own++)
    appeals[own] = (clicks[own ^ 1] + PRIOR_CLICKS) / (looks[own ^ 1] + priorLooks);
  return appeals;
}

/** Fills `scratch` with each row's expected clicks above, and `strengths`, if given, with its own appeal. */
function fillAbove(rows: ComparedRows, halves: Halves, strengths: Float64Array | undefined): Float64Array {
  const { feedOffsets, ranks, scratch } = rows;
  const [items, appeals, { ofFeed }] = [rows.items.ofRow, appealsOf(halves), halves];
  for (let feed = 0; feed < ofFeed.length; feed++) {
    let expected = 0;
    for (let row = feedOffsets[feed], end = feedOffsets[feed + 1]; row < end; row++) {
      const appeal = appeals[2 * items[row] + ofFeed[feed]];
      if (strengths) strengths[row] = appeal;
      scratch[row] = expected;
      expected += appeal / ranks[row];
    }
  }
  return scratch;
}

/** Rows are compared only within their half, since the two halves use different appeals. */
function splitCells({ members, ofMember }: Cells, { ofFeed }: Halves): Uint32Array {
  const split = new Uint32Array(ofMember.length);
  for (let member = 0; member < split.length; member++)
    split[member] = 2 * ofMember[member] + ofFeed[members.feeds[member]];
  return split;
}

/**
 * The clicks that the rows above would be expected to draw. Unlike their actual clicks, these say nothing of how keen
 * the reader is, provided that appeal is learnt on the other half of the feeds.
 */
export function sumAppealAbove(rows: ComparedRows): CovariateSums {
  const halves = halve(rows);
  const strengths = rows.lacksClickFreeFeeds ? new Float64Array(rows.ranks.length) : undefined;
  const above = fillAbove(rows, halves, strengths);
  const cells = describeCells(rows, rows.cells.members, splitCells(rows.cells, halves), 2 * rows.cells.count);
  if (strengths) removeFeedTotal(rows, cells, above, strengths);
  return sumCovariate(rows, above, cells);
}
