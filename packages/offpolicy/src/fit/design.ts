import type { ItemCells } from "./item-cells";
import { numberLevels, totalsBy } from "./levels";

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
  /** Room for a number per cell of one item. */
  scratch: Float64Array;
}

/** How rank enters a model: log exposure is `parameters[slots[rank]] * values[rank]`. */
export interface RankModel {
  slots: Uint16Array;
  values: Float64Array;
  /** Parameters in all, length effects included. */
  size: number;
  /** A parameter held at 0, which sets the scale of a free curve. */
  reference?: number;
}

function lengthTerm(
  { feedLengths, impressions, clicks }: ItemCells,
  rankClicks: Float64Array,
  served: boolean,
): Pick<Design, "lengthSlots" | "lengthClicks"> {
  const lengthSlots = new Uint16Array(clicks.length);
  const levels = served && feedLengths && numberLevels(totalsBy(feedLengths, impressions));
  if (!levels || levels.count < 2) {
    return { lengthSlots, lengthClicks: Float64Array.of(rankClicks.reduce((sum, each) => sum + each, 0)) };
  }
  const lengthClicks = new Float64Array(levels.count);
  for (let cell = 0; cell < clicks.length; cell++) {
    lengthSlots[cell] = levels.numbers[feedLengths[cell]];
    lengthClicks[lengthSlots[cell]] += clicks[cell];
  }
  return { lengthSlots, lengthClicks };
}

/** With `reach`, lengths are scroll depths; without it, the platform set them and each has an effect. */
export function createDesign(cells: ItemCells, reach: Float64Array | undefined): Design {
  const rankClicks = totalsBy(cells.ranks, cells.clicks);
  const rankImpressions = totalsBy(cells.ranks, cells.impressions);
  const { lengthSlots, lengthClicks } = lengthTerm(cells, rankClicks, !reach);
  const scratch = new Float64Array(cells.ranks.length);
  return { cells, lengthSlots, lengthClicks, rankClicks, rankImpressions, reach, scratch };
}

function slopeModel({ lengthClicks, rankClicks }: Design, valueAt: (rank: number) => number): RankModel {
  return {
    slots: new Uint16Array(rankClicks.length).fill(lengthClicks.length),
    values: rankClicks.map((_, rank) => valueAt(Math.max(1, rank))),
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

/** One value per rank, relative to the top rank. */
export function freeModel({ lengthClicks, rankImpressions }: Design): RankModel {
  const first = lengthClicks.length;
  const { numbers, count } = numberLevels(rankImpressions);
  return {
    slots: numbers.map((number) => first + number),
    values: new Float64Array(numbers.length).fill(1),
    size: first + count,
    reference: first,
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
