import { inBlocks } from "../statistics/blocks";
import { factorise, inverseRow } from "../statistics/cholesky";
import { hasFreeInformation, informationAt, squaredResiduals } from "./cross-products";
import type { Design, RankModel } from "./design";
import { evaluatePoint } from "./likelihood";
import { type Fit, matchClicks, maximise } from "./newton";
import { logReachVariance } from "./reach";

/** What is known of the last parameter of a fit: the slope of a power law or of geometric decay. */
export interface SlopeVariance {
  /** What the Poisson model implies. Huge when the slope is infinite or undetermined. */
  model: number;
  binomial: number;
  clustered: number;
  /** Of the clustered variance: about the number of items that share the information, less one. */
  degreesOfFreedom: number;
  /** By item, `1 / (1 − h)²` where `h` is its share of the information. */
  inflations: Float64Array;
}

/** Fits a model with one rank parameter, from a first guess at it. */
export function fitSlope(design: Design, model: RankModel, guess: number, tolerance: number): Fit {
  const initial = new Float64Array(model.size);
  initial[model.size - 1] = guess;
  if (!hasFreeInformation(design, model)) {
    initial.set(
      matchClicks(initial, design.lengthClicks, evaluatePoint(design, model, initial).lengthExpected),
    );
  }
  return maximise(design, model, initial, tolerance);
}

export function slopeOf({ parameters }: Fit): number {
  return parameters[parameters.length - 1];
}

/** How each item's clicks, and each rank's impressions, move the slope. */
interface Influence {
  /** The row of the inverse information for the slope, and the same by rank. */
  direction: Float64Array;
  byRank: Float64Array;
  itemScores: Float64Array;
  itemInformation: Float64Array;
  rankPull: Float64Array;
  information: number;
  binomial: number;
}

function addInfluence({ design, point }: Fit, influence: Influence, first: number, last: number): void {
  const { offsets, ranks, impressions, clicks, itemClicks, itemEffects } = design.cells;
  const { lengthSlots, scratch, reach } = design;
  const { itemFactors, lengthFactors, rankFactors } = point;
  const { direction, byRank, rankPull } = influence;
  for (let item = first; item < last; item++) {
    const factor = itemFactors[item];
    if (factor === 0) continue;
    const start = offsets[item];
    const end = offsets[item + 1];
    let moment = 0;
    for (let cell = start; cell < end; cell++) {
      const expected =
        factor * impressions[cell] * rankFactors[ranks[cell]] * lengthFactors[lengthSlots[cell]];
      scratch[cell - start] = expected;
      moment += expected * (byRank[ranks[cell]] + direction[lengthSlots[cell]]);
    }
    const centre = itemEffects ? moment / itemClicks[item] : 0;
    let score = 0;
    let information = 0;
    let binomial = 0;
    for (let cell = start; cell < end; cell++) {
      const expected = scratch[cell - start];
      const pull = byRank[ranks[cell]] + direction[lengthSlots[cell]] - centre;
      score += (clicks[cell] - expected) * pull;
      information += expected * pull * pull;
      binomial += squaredResiduals(clicks[cell], impressions[cell], expected) * pull * pull;
      if (reach !== undefined) rankPull[ranks[cell]] += expected * pull;
    }
    influence.itemScores[item] = score;
    influence.itemInformation[item] = information;
    influence.information += information;
    influence.binomial += binomial;
  }
}

function influenceOnSlope(fit: Fit): Influence {
  const { design, model, point, ridge } = fit;
  const direction = inverseRow(factorise(informationAt(design, model, point), ridge), model.size - 1);
  const items = point.itemFactors.length;
  const influence = {
    direction,
    byRank: model.values.map((value) => value * direction[model.size - 1]),
    itemScores: new Float64Array(items),
    itemInformation: new Float64Array(items),
    rankPull: new Float64Array(model.values.length),
    information: 0,
    binomial: 0,
  };
  inBlocks(items, (first, last) => addInfluence(fit, influence, first, last));
  return influence;
}

/** Scroll depths are a sample too, and their noise is common to all items, so clustering cannot see it. */
function varianceFromReach(reach: Float64Array, rankPull: Float64Array): number {
  let variance = 0;
  let pullBelow = 0;
  for (let rank = rankPull.length - 1; rank > 1; rank--) {
    pullBelow += rankPull[rank];
    variance += pullBelow ** 2 * logReachVariance(reach, rank - 1, rank);
  }
  return variance;
}

export function slopeVariance(fit: Fit): SlopeVariance {
  const { design, model } = fit;
  const { direction, itemScores, itemInformation, rankPull, information, binomial } = influenceOnSlope(fit);
  const inflations = new Float64Array(itemScores.length);
  let clustered = 0;
  let concentration = 0;
  for (let item = 0; item < inflations.length; item++) {
    const share = itemInformation[item] / information;
    // An item that holds all the information has a score of 0, and nothing to be compared with.
    inflations[item] = share < 1 - 1e-6 ? 1 / ((1 - share) * (1 - share)) : 0;
    clustered += itemScores[item] * itemScores[item] * inflations[item];
    concentration += share * share;
  }
  const fromReach = design.reach ? varianceFromReach(design.reach, rankPull) : 0;
  return {
    model: direction[model.size - 1],
    binomial: binomial + fromReach,
    clustered: clustered + fromReach,
    degreesOfFreedom: Math.max(1, 1 / concentration - 1),
    inflations,
  };
}
