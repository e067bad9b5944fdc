import { type Design, type RankModel, sumByParameter } from "./design";

/**
 * The Poisson model at one value of its parameters. A cell's expected clicks are
 * `impressions × itemFactors[item] × lengthFactors[length] × rankFactors[rank]`.
 */
export interface Point {
  parameters: Float64Array;
  itemFactors: Float64Array;
  lengthFactors: Float64Array;
  rankFactors: Float64Array;
  /** Up to a constant that all models of one design share. */
  logLikelihood: number;
  /** The sufficient statistics that the model expects. The score is the observed ones less these. */
  expected: Float64Array;
  rankExpected: Float64Array;
}

/** Sets each item's factor to its best value, which has a closed form. Returns their part of the likelihood. */
function profileItems(design: Design, point: Point, lengthExpected: Float64Array): number {
  const { offsets, ranks, impressions, itemClicks, itemEffects } = design.cells;
  const { lengthSlots } = design;
  const { itemFactors, lengthFactors, rankFactors, rankExpected } = point;
  const hasLengths = lengthFactors.length > 1;
  let logLikelihood = 0;
  for (let item = 0; item < itemClicks.length; item++) {
    if (itemEffects && itemClicks[item] === 0) continue;
    const start = offsets[item];
    const end = offsets[item + 1];
    let total = 0;
    for (let cell = start; cell < end; cell++) {
      total += impressions[cell] * rankFactors[ranks[cell]] * lengthFactors[lengthSlots[cell]];
    }
    const factor = itemEffects ? itemClicks[item] / total : 1;
    itemFactors[item] = factor;
    logLikelihood += itemEffects ? itemClicks[item] * Math.log(factor) : -total;
    if (!hasLengths) lengthExpected[0] += factor * total;
    for (let cell = start; cell < end; cell++) {
      const expected =
        factor * impressions[cell] * rankFactors[ranks[cell]] * lengthFactors[lengthSlots[cell]];
      rankExpected[ranks[cell]] += expected;
      if (hasLengths) lengthExpected[lengthSlots[cell]] += expected;
    }
  }
  return logLikelihood;
}

/** One pass over the cells. `observed` holds the sufficient statistics of the clicks. */
export function evaluatePoint(
  design: Design,
  model: RankModel,
  observed: Float64Array,
  parameters: Float64Array,
): Point {
  const { reach, lengthClicks, cells } = design;
  const point: Point = {
    parameters,
    itemFactors: new Float64Array(cells.itemClicks.length),
    lengthFactors: parameters.subarray(0, lengthClicks.length).map(Math.exp),
    rankFactors: model.values.map(
      (value, rank) => Math.exp(parameters[model.slots[rank]] * value) * (reach ? reach[1] / reach[rank] : 1),
    ),
    logLikelihood: 0,
    expected: observed,
    rankExpected: new Float64Array(model.values.length),
  };
  const lengthExpected = new Float64Array(lengthClicks.length);
  point.logLikelihood = profileItems(design, point, lengthExpected);
  point.expected = sumByParameter(model, lengthExpected, point.rankExpected);
  observed.forEach((statistic, slot) => {
    // A level without clicks sits at −Infinity, and adds nothing.
    if (statistic !== 0) point.logLikelihood += statistic * parameters[slot];
  });
  return point;
}
