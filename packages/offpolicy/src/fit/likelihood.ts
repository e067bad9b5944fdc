import { dot } from "../statistics/algebra";
import { inBlocks } from "../statistics/blocks";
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
  lengthExpected: Float64Array;
  rankExpected: Float64Array;
  /** Σ clicks × (mean rank value)² over items: the information on a slope that item effects absorb. */
  absorbed: number;
}

/** Sets the factors of some items to their best values, which have a closed form, and adds them to the totals. */
function profileItems(design: Design, values: Float64Array, point: Point, first: number, last: number): void {
  const { offsets, ranks, impressions, itemClicks, itemEffects } = design.cells;
  const { lengthSlots, scratch } = design;
  const { itemFactors, lengthFactors, rankFactors, rankExpected, lengthExpected } = point;
  const hasLengths = lengthFactors.length > 1;
  const onlyLength = lengthFactors[0];
  for (let item = first; item < last; item++) {
    const clicks = itemClicks[item];
    if (itemEffects && clicks === 0) continue;
    const start = offsets[item];
    const size = offsets[item + 1] - start;
    let total = 0;
    let moment = 0;
    for (let place = 0; place < size; place++) {
      const rank = ranks[start + place];
      const lengthFactor = hasLengths ? lengthFactors[lengthSlots[start + place]] : onlyLength;
      const weight = impressions[start + place] * rankFactors[rank] * lengthFactor;
      scratch[place] = weight;
      total += weight;
      moment += weight * values[rank];
    }
    const factor = itemEffects ? clicks / total : 1;
    itemFactors[item] = factor;
    point.logLikelihood += itemEffects ? clicks * Math.log(factor) : -total;
    if (itemEffects) point.absorbed += (factor * moment * moment) / total;
    for (let place = 0; place < size; place++) rankExpected[ranks[start + place]] += factor * scratch[place];
    if (!hasLengths) lengthExpected[0] += factor * total;
    else {
      for (let place = 0; place < size; place++)
        lengthExpected[lengthSlots[start + place]] += factor * scratch[place];
    }
  }
}

/** One pass over the cells. */
export function evaluatePoint(design: Design, model: RankModel, parameters: Float64Array): Point {
  const { reach, lengthClicks, rankClicks, cells } = design;
  const point: Point = {
    parameters,
    itemFactors: new Float64Array(cells.itemClicks.length),
    lengthFactors: parameters.subarray(0, lengthClicks.length).map(Math.exp),
    rankFactors: model.values.map(
      (value, rank) =>
        Math.exp(model.baseline[rank] + parameters[model.slots[rank]] * value) *
        (reach ? reach[1] / reach[rank] : 1),
    ),
    // A level without clicks sits at −Infinity, and adds nothing.
    logLikelihood: sumByParameter(model, lengthClicks, rankClicks).reduce(
      (sum, observed, slot) => (observed === 0 ? sum : sum + observed * parameters[slot]),
      dot(rankClicks, model.baseline),
    ),
    lengthExpected: new Float64Array(lengthClicks.length),
    rankExpected: new Float64Array(model.values.length),
    absorbed: 0,
  };
  inBlocks(cells.itemClicks.length, (first, last) => profileItems(design, model.values, point, first, last));
  return point;
}
