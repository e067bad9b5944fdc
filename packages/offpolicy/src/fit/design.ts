import { sumOf } from "../statistics/algebra";
import type { ItemCells } from "./item-cells";
import { exactLevelLimit, MAX_CURVE_RANK, numberLevels, totalsBy } from "./levels";

/** Cells under one meaning of feed length. Length effects are the first parameters of every model. */
export interface Design {
  cells: ItemCells;
  /** The parameter of each cell's feed length. */
  lengthSlots: Uint16Array;
  lengthClicks: Float64Array;
  /** Indexed by rank. */
  rankClicks: Float64Array;
  rankImpressions: Float64Array;
  /** Feeds that reach each rank, when the log stops where the reader stopped. */
  reach: Float64Array | undefined;
  /** The largest rank or length with a level of its own. */
  exactLimit: number;
  /** Room for a number per cell of one item. */
  scratch: Float64Array;
}

/** How rank enters a model: log exposure is `baseline[rank] + parameters[slots[rank]] * values[rank]`. */
export interface RankModel {
  slots: Uint16Array;
  values: Float64Array;
  baseline: Float64Array;
  /** Parameters in all, length effects included. */
  size: number;
  /** A parameter held at 0, which sets the scale of a free curve. */
  reference?: number;
}

function slotLengths(
  feedLengths: Uint16Array,
  clicks: Float64Array,
  numbers: Uint16Array,
  design: Design,
): void {
  for (let cell = 0; cell < clicks.length; cell++) {
    const slot = numbers[feedLengths[cell]];
    design.lengthSlots[cell] = slot;
    design.lengthClicks[slot] += clicks[cell];
  }
}

/** With `reach`, lengths are scroll depths; without it, the platform set them and each has an effect. */
export function createDesign(cells: ItemCells, reach: Float64Array | undefined): Design {
  const { ranks, clicks, impressions, itemImpressions } = cells;
  const feedLengths = reach ? undefined : cells.feedLengths;
  const rankClicks = totalsBy(ranks, clicks);
  const rankImpressions = totalsBy(ranks, impressions);
  const lengthImpressions = feedLengths ? totalsBy(feedLengths, impressions) : Float64Array.of(1);
  const levels =
    numberLevels(rankImpressions, MAX_CURVE_RANK).count +
    numberLevels(lengthImpressions, MAX_CURVE_RANK).count;
  const exactLimit = exactLevelLimit(itemImpressions, levels);
  const lengths = numberLevels(lengthImpressions, exactLimit);
  const design = {
    cells,
    lengthSlots: new Uint16Array(ranks.length),
    lengthClicks: new Float64Array(lengths.count),
    rankClicks,
    rankImpressions,
    reach,
    exactLimit,
    scratch: new Float64Array(ranks.length),
  };
  if (feedLengths) slotLengths(feedLengths, clicks, lengths.numbers, design);
  else design.lengthClicks[0] = sumOf(rankClicks);
  return design;
}

function slopeModel({ lengthClicks, rankClicks }: Design, valueAt: (rank: number) => number): RankModel {
  return {
    slots: new Uint16Array(rankClicks.length).fill(lengthClicks.length),
    values: rankClicks.map((_, rank) => valueAt(Math.max(1, rank))),
    baseline: new Float64Array(rankClicks.length),
    size: lengthClicks.length + 1,
  };
}

/** Exposure `rank^−η`; the last parameter is η. */
export function powerLawModel(design: Design): RankModel {
  return slopeModel(design, (rank) => -Math.log(rank));
}

/** Exposure `exp(−λ (rank − 1))`; the last parameter is λ. */
export function geometricModel(design: Design): RankModel {
  return slopeModel(design, (rank) => 1 - rank);
}

/** One free factor per rank on a power law, which then only shapes the ranks that share a level. */
export function freeModel(
  { lengthClicks, rankClicks, rankImpressions, exactLimit }: Design,
  severity: number,
): RankModel {
  const first = lengthClicks.length;
  const { numbers, count } = numberLevels(rankImpressions, exactLimit);
  return {
    slots: numbers.map((number) => first + number),
    values: new Float64Array(numbers.length).fill(1),
    baseline: rankImpressions.map((_, rank) => -severity * Math.log(Math.max(1, rank))),
    size: first + count,
    // A rank without a click cannot set the scale.
    reference: first + numbers[rankClicks.findIndex((clicks) => clicks > 0)],
  };
}

/** Sums amounts by length and by rank into one per parameter, the latter times the model's values. */
export function sumByParameter(model: RankModel, byLength: Float64Array, byRank: Float64Array): Float64Array {
  const sums = new Float64Array(model.size);
  sums.set(byLength);
  byRank.forEach((amount, rank) => {
    if (amount !== 0) sums[model.slots[rank]] += amount * model.values[rank];
  });
  return sums;
}
