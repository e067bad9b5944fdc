import { descendingOrder } from "../algebra/vectors";
import type { Problem } from "../feeds/problem";

/**
 * A bound on the diversity of any feed that needs no search.
 *
 * A symmetric concave measure is highest on the most even shares. No feed is more even than the one that gives each
 * oversized slot a viewpoint of its own and spreads the other slots' weight equally over the other viewpoints:
 * its `j` largest shares add up to no more than those of any feed, for every `j`.
 */
export function diversityCeiling({ measure, weights, viewpoints, diversityOf }: Problem): number {
  if (measure.kind === "quadratic") return measure.constant - Math.min(...measure.matrix) + 1e-12;
  if (!measure.symmetric) return 1 + 1e-12;
  const heaviestFirst = descendingOrder(weights);
  let left = 1;
  const shares = new Float64Array(viewpoints).map((_, viewpoint) => {
    const slotWeight = viewpoint < weights.length ? weights[heaviestFirst[viewpoint]] : 0;
    const share = Math.max(slotWeight, left / (viewpoints - viewpoint));
    left -= share;
    return share;
  });
  return diversityOf(shares) + 1e-12;
}
