import { factorise, inverseRow } from "../statistics/cholesky";
import { crossProducts, squaredResiduals } from "./cross-products";
import type { Design, RankModel } from "./design";
import { type Fit, maximise } from "./newton";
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
export function fitSlope(design: Design, model: RankModel, guess: number): Fit {
  const initial = new Float64Array(model.size);
  initial[model.size - 1] = guess;
  return maximise(design, model, initial);
}

export function slopeOf({ point, model }: Fit): number {
  return point.parameters[model.size - 1];
}

interface Influence {
  itemScores: Float64Array;
  itemInformation: Float64Array;
  rankPull: Float64Array;
  binomial: number;
}

/** How each item's clicks, and each rank's impressions, move the estimate along `direction`. */
function influenceOn({ design, model, point }: Fit, direction: Float64Array): Influence {
  const { offsets, ranks, impressions, clicks, itemClicks, itemEffects } = design.cells;
  const { lengthSlots } = design;
  const { itemFactors, lengthFactors, rankFactors } = point;
  const byRank = model.values.map((value) => value * direction[model.size - 1]);
  const itemScores = new Float64Array(itemClicks.length);
  const itemInformation = new Float64Array(itemClicks.length);
  const rankPull = new Float64Array(byRank.length);
  let binomial = 0;
  for (let item = 0; item < itemClicks.length; item++) {
    const factor = itemFactors[item];
    if (factor === 0) continue;
    let centre = 0;
    for (let cell = offsets[item]; itemEffects && cell < offsets[item + 1]; cell++) {
      const expected =
        factor * impressions[cell] * rankFactors[ranks[cell]] * lengthFactors[lengthSlots[cell]];
      centre += expected * (byRank[ranks[cell]] + direction[lengthSlots[cell]]);
    }
    if (itemEffects) centre /= itemClicks[item];
    for (let cell = offsets[item]; cell < offsets[item + 1]; cell++) {
      const expected =
        factor * impressions[cell] * rankFactors[ranks[cell]] * lengthFactors[lengthSlots[cell]];
      const pull = byRank[ranks[cell]] + direction[lengthSlots[cell]] - centre;
      itemScores[item] += (clicks[cell] - expected) * pull;
      itemInformation[item] += expected * pull * pull;
      rankPull[ranks[cell]] += expected * pull;
      binomial += squaredResiduals(clicks[cell], impressions[cell], expected) * pull * pull;
    }
  }
  return { itemScores, itemInformation, rankPull, binomial };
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
  const { design, model, point, ridge } = fit;
  const direction = inverseRow(
    factorise(crossProducts(design, model, point).information, ridge),
    model.size - 1,
  );
  const { itemScores, itemInformation, rankPull, binomial } = influenceOn(fit, direction);
  const information = itemInformation.reduce((sum, each) => sum + each, 0);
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
