import type { FeedSample } from "../sample/feed-sampler";
import { span } from "../tally/totals";
import { type Cells, findCells } from "./cells";
import { groupBy, spreadOverRows } from "./groups";
import { CLICKS, ITEM_FIELDS, LOOKS, MOMENTS, type SampleRows, sumByItem } from "./item-table";
import { withoutNoise } from "./sums";

/** A sample's rows, ready to be compared within item, rank and feed length. */
export interface ComparedRows extends SampleRows {
  /** Whether click-free feeds are missing. */
  isWeighted: boolean;
  byItem: Float64Array;
  cells: Cells;
  /** A column times these adds up to Σ clicks × its covariance with log rank, within item. */
  pulls: Float64Array;
  /** That sum for log rank itself, against which another becomes a slope. */
  rankSpread: number;
  /** Room for one covariate at a time. Fresh memory would cost more than filling it. */
  scratch: Float64Array;
}

/** Fills `pulls`, and returns the spread of log rank. */
function findPulls(rows: SampleRows, byItem: Float64Array, pulls: Float64Array): number {
  const { ranks, weights, logRanks } = rows;
  const items = rows.items.ofRow;
  let rankSpread = 0;
  for (let row = 0; row < ranks.length; row++) {
    const at = ITEM_FIELDS * items[row];
    const looks = byItem[at + LOOKS] || 1;
    const distance = logRanks[ranks[row]] - byItem[at + MOMENTS] / looks;
    pulls[row] = ((weights ? weights[row] : 1) * byItem[at + CLICKS] * distance) / (ranks[row] * looks);
    rankSpread += pulls[row] * distance;
  }
  return rankSpread;
}

interface Weighting {
  feedWeights?: ArrayLike<number>;
  chances?: ArrayLike<number>;
}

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
    isWeighted: weighting.feedWeights !== undefined,
    byItem,
    cells: findCells(rows),
    pulls,
    rankSpread: withoutNoise(findPulls(rows, byItem, pulls)),
    scratch: new Float64Array(ranks.length),
  };
}
