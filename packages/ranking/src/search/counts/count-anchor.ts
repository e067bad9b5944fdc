import { dot } from "../../algebra/vectors";
import { fillShares } from "../../feeds/problem";
import type { QuadraticMeasure } from "../../measures/quadratic";
import type { Steps } from "../budget";
import type { Incumbent } from "../incumbent";

const BISECTIONS = 16;

/**
 * The shares at which to take the tangent of a quadratic measure: about the best ones when slots may be split
 * between viewpoints. Frank-Wolfe steps find them for a given λ, and λ is bisected until they sit on the
 * floor. Any anchor gives a valid bound; a good one gives a tight bound.
 */
export function* findAnchor(
  incumbent: Incumbent,
  measure: QuadraticMeasure,
  steps: number,
): Steps<Float64Array> {
  const { problem, relevance, goal, scale } = incumbent;
  const { attention, weights, viewpoints, slots } = problem;
  const shares = fillShares(new Float64Array(viewpoints), incumbent.feed, weights);
  const product = measure.product(shares);
  let engagement = goal === "engagement" ? incumbent.value : 0;

  /** Moves toward the feed that is best under the present tangent, as far as it pays. */
  function step(multiplier: number): void {
    const direction = shares.map((share) => -share);
    let gain = -engagement;
    for (let slot = 0; slot < slots; slot++) {
      let best = 0;
      let highest = -Infinity;
      for (let viewpoint = 0; viewpoint < viewpoints; viewpoint++) {
        const score = attention[slot] * relevance[viewpoint] - (2 * multiplier * product[viewpoint]) / slots;
        if (score <= highest) continue;
        highest = score;
        best = viewpoint;
      }
      direction[best] += weights[slot];
      gain += attention[slot] * relevance[best];
    }
    const turn = measure.product(direction);
    const slope = gain - 2 * multiplier * dot(product, direction);
    if (!(slope > 0)) return;
    const length = Math.min(1, slope / Math.max(0, 2 * multiplier * dot(direction, turn)));
    engagement += length * gain;
    for (let viewpoint = 0; viewpoint < viewpoints; viewpoint++) {
      shares[viewpoint] += length * direction[viewpoint];
      product[viewpoint] += length * turn[viewpoint];
    }
  }

  let [low, high] = goal === "engagement" ? [1e-4 * scale, 1e4 * scale] : [1, 1];
  for (let round = 0; round < BISECTIONS; round++) {
    const multiplier = Math.sqrt(low * high);
    for (let taken = 0; taken < steps; taken++) {
      step(multiplier);
      yield 10 + (viewpoints * (slots + viewpoints)) / 16;
    }
    if (measure.constant - dot(shares, product) < incumbent.floor) low = multiplier;
    else high = multiplier;
  }
  return shares;
}
