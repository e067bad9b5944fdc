import { sumOf } from "../statistics/algebra";
import type { ItemEvidence } from "./item-evidence";
/** A gamma prior on each item's appeal. The posterior mean is `(clicks + shape) / (looks + shape / mean)`. */
export interface AppealPrior {
  means: Float64Array;
  shape: number;
}

/** The prior mean is linear in mean log rank, between knots this far apart. */
const SPACING = 0.15;
const KNOTS = Math.ceil(Math.log(2 ** 16) / SPACING) + 2;
/** A knot's mean is pulled toward the overall one as if by this many more clicks. */
const PRIOR_CLICKS = 2;
const SHAPE = { least: 0.5, most: 6 };

/** Past a few clicks an item's own rate is known, and more of them should not let it speak for the rest. */
function weightOf(looks: number, overall: number): number {
  return 1 / (1 + (looks * overall) / 2);
}

function ratesAtKnots({ clicks, looks, places }: ItemEvidence, overall: number): Float64Array {
  const knotClicks = new Float64Array(KNOTS).fill(PRIOR_CLICKS);
  const knotLooks = new Float64Array(KNOTS).fill(PRIOR_CLICKS / overall);
  for (let item = 0; item < clicks.length; item++) {
    const knot = Math.floor(places[item] / SPACING);
    const weight = weightOf(looks[item], overall);
    const beyond = weight * (places[item] / SPACING - knot);
    knotClicks[knot] += (weight - beyond) * clicks[item];
    knotLooks[knot] += (weight - beyond) * looks[item];
    knotClicks[knot + 1] += beyond * clicks[item];
    knotLooks[knot + 1] += beyond * looks[item];
  }
  return knotClicks.map((count, knot) => count / knotLooks[knot]);
}

/** The ranker knows something, so an item's prior mean is that of the items that it puts in the same place. */
export function fitAppealPrior(evidence: ItemEvidence): AppealPrior {
  const { clicks, looks, places } = evidence;
  const overall = sumOf(clicks) / sumOf(looks);
  const rates = ratesAtKnots(evidence, overall);
  const means = new Float64Array(places.length);
  let excess = 0;
  let scale = 0;
  for (let item = 0; item < clicks.length; item++) {
    const knot = Math.floor(places[item] / SPACING);
    means[item] = rates[knot] + (places[item] / SPACING - knot) * (rates[knot + 1] - rates[knot]);
    const weight = weightOf(looks[item], overall);
    const expected = means[item] * looks[item];
    const residual = clicks[item] - expected;
    excess += weight * weight * (residual * residual - clicks[item]);
    scale += weight * weight * expected * expected;
  }
  return { means, shape: Math.max(SHAPE.least, scale / Math.max(excess, scale / SHAPE.most)) };
}
