import type { FeedSample } from "../sample/feed-sampler";
import { span } from "../tally/totals";
import { type Cells, findCells } from "./cells";
import { groupBy, spreadOverRows } from "./groups";
import { CLICKS, ITEM_FIELDS, LOOKS, MOMENTS, type SampleRows, sumByItem } from "./item-table";
import { withoutNoise } from "./sums";

/** A sample's rows, ready to be compared within item, rank and feed length. */
export interface ComparedRows extends SampleRows {
  lacksClickFreeFeeds: boolean;
  /** Whether a row's chance of a click depends on the clicks above it. */
  followsClicks: boolean;
  byItem: Float64Array;
  cells: Cells;
  /** Each row's expected clicks, times how far its log rank is from its item's mean. They give a column's slope on log rank. */
  pulls: Float64Array;
  /** Σ pulls × log rank. The same sum for another column, over this, is that slope. */
  rankSpread: number;
  /** Room for one covariate at a time. Fresh memory would cost more than filling it. */
  scratch: Float64Array;
}

/** Each item's clicks per look and its mean log rank, in turn. */
function ratesAndPlaces(byItem: Float64Array): Float64Array {
  const pairs = new Float64Array((2 * byItem.length) / ITEM_FIELDS);
  for (let at = 0, from = 0; at < pairs.length; at += 2, from += ITEM_FIELDS) {
    pairs[at] = byItem[from + CLICKS] / byItem[from + LOOKS] || 0;
    pairs[at + 1] = byItem[from + MOMENTS] / byItem[from + LOOKS] || 0;
  }
  return pairs;
}

/** Fills `pulls`, and returns the spread of log rank. */
function findPulls(rows: SampleRows, pairs: Float64Array, pulls: Float64Array): number {
  const { ranks, weights, logRanks } = rows;
  const items = rows.items.ofRow;
  let rankSpread = 0;
  for (let row = 0; row < ranks.length; row++) {
    const distance = logRanks[ranks[row]] - pairs[2 * items[row] + 1];
    const pull = ((weights ? weights[row] : 1) / ranks[row]) * pairs[2 * items[row]] * distance;
    pulls[row] = pull;
    rankSpread += pull * distance;
  }
  return rankSpread;
}

interface Weighting {
  feedWeights?: ArrayLike<number>;
  chances?: ArrayLike<number>;
}

/** A row's chance of a click is taken to be in proportion to `weight / rank`, among the rows of its item. */
function weightsOf(
  { feedOffsets, ranks }: FeedSample,
  { feedWeights, chances }: Weighting,
): Float64Array | undefined {
  if (!chances)
    return (
      feedWeights &&
      spreadOverRows(feedOffsets, new Float64Array(ranks.length), (_, __, feed) => feedWeights[feed])
    );
  const weights = new Float64Array(ranks.length);
  for (let row = 0; row < ranks.length; row++) weights[row] = chances[row] * ranks[row];
  return weights;
}

export function compareRows(sample: FeedSample, weighting: Weighting = {}): ComparedRows {
  const { feedOffsets, ranks, clicks } = sample;
  // A sample of a huge catalogue, or a small group's, holds few of its numbers.
  const count = span(sample.items);
  const items = count > ranks.length ? groupBy(sample.items, () => 0) : { ofRow: sample.items, count };
  const logRanks = new Float64Array(span(ranks)).map((_, rank) => Math.log(rank));
  const rows = { feedOffsets, ranks, clicks, items, weights: weightsOf(sample, weighting), logRanks };
  const byItem = sumByItem(rows);
  const pulls = new Float64Array(ranks.length);
  return {
    ...rows,
    lacksClickFreeFeeds: weighting.feedWeights !== undefined,
    followsClicks: weighting.chances !== undefined,
    byItem,
    cells: findCells(rows),
    pulls,
    rankSpread: withoutNoise(findPulls(rows, ratesAndPlaces(byItem), pulls)),
    scratch: new Float64Array(ranks.length),
  };
}
