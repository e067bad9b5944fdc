import { factorise, inverseRow } from "../statistics/algebra";
import { inBlocks } from "../statistics/blocks";
import { hasFreeInformation, informationAt } from "./cross-products";
import type { Design, RankModel } from "./design";
import { type Dispersion, errorsFrom, type ItemScores, measureDispersion } from "./dispersion";
import { evaluatePoint } from "./likelihood";
import { type Fit, matchClicks, maximise } from "./newton";
import { logReachVariance } from "./reach";

/** What is known of the last parameter of a fit: the slope of a power law or of geometric decay. */
export interface SlopeVariance {
  /** What the Poisson model implies. Huge when the slope is infinite or undetermined. */
  model: number;
  /** How many equally telling clicks would be worth as much. */
  effectiveClicks: number;
  standardError: number;
  margin: number;
  dispersion: Dispersion;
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
interface Influence extends ItemScores {
  /** The row of the inverse information for the slope, and the same by rank. */
  direction: Float64Array;
  byRank: Float64Array;
  rankPull: Float64Array;
  /** Σ expected × pull⁴, which is large when a few clicks decide the slope. */
  fourthPowers: number;
}

/** The squared residuals of a cell's impressions, summed. */
function squaredResiduals(clicks: number, impressions: number, expected: number): number {
  return impressions > 0 ? clicks + expected * ((expected - 2 * clicks) / impressions) : 0;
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
    let fourthPowers = 0;
    for (let cell = start; cell < end; cell++) {
      const expected = scratch[cell - start];
      const pull = byRank[ranks[cell]] + direction[lengthSlots[cell]] - centre;
      score += (clicks[cell] - expected) * pull;
      information += expected * pull * pull;
      fourthPowers += expected * pull * pull * pull * pull;
      binomial += squaredResiduals(clicks[cell], impressions[cell], expected) * pull * pull;
      if (reach !== undefined) rankPull[ranks[cell]] += expected * pull;
    }
    influence.scores[item] = score;
    influence.information[item] = information;
    influence.binomials[item] = binomial;
    influence.fourthPowers += fourthPowers;
  }
}

function influenceOnSlope(fit: Fit): Influence {
  const { design, model, point, ridge } = fit;
  const direction = inverseRow(factorise(informationAt(design, model, point), ridge), model.size - 1);
  const items = point.itemFactors.length;
  const influence = {
    direction,
    byRank: model.values.map((value) => value * direction[model.size - 1]),
    scores: new Float64Array(items),
    information: new Float64Array(items),
    binomials: new Float64Array(items),
    rankPull: new Float64Array(model.values.length),
    fourthPowers: 0,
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

export function slopeVariance(fit: Fit, level: number): SlopeVariance {
  const { reach } = fit.design;
  const influence = influenceOnSlope(fit);
  const dispersion = measureDispersion(fit, influence, level);
  const fromReach = reach ? varianceFromReach(reach, influence.rankPull) : 0;
  const poisson = influence.direction[fit.model.size - 1];
  const effectiveClicks = poisson ** 2 / influence.fourthPowers;
  const [binomial, clustered] = [dispersion.binomial + fromReach, dispersion.clustered + fromReach];
  return {
    model: poisson,
    effectiveClicks,
    dispersion,
    ...errorsFrom(dispersion, { poisson, binomial, clustered, effectiveClicks }),
  };
}
