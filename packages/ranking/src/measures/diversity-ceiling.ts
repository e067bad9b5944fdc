import { sum } from "../algebra/vectors";
import type { Measure } from "./measure";

const ROUNDING_MARGIN = 1e-12;

/** A measure, and what each slot adds to its viewpoint's share. */
interface Measured {
  measure: Measure;
  weights: Float64Array;
  viewpoints: number;
  diversityOf(shares: Float64Array): number;
}

/** A bound on the diversity of any feed that needs no search. */
export function diversityCeiling({ measure, weights, viewpoints, diversityOf }: Measured): number {
  if (measure.kind === "quadratic")
    return (
      measure.constant - measure.matrix.reduce((least, entry) => Math.min(least, entry)) + ROUNDING_MARGIN
    );
  return (measure.symmetric ? diversityOf(evenestShares(weights, viewpoints)) : 1) + ROUNDING_MARGIN;
}

/**
 * For a symmetric measure, a bound on the diversity of a partly filled feed whose `open` slots may go only to
 * the `eligible` viewpoints. What each of those already holds is treated as one more indivisible piece.
 */
export function completionCeiling(
  { diversityOf }: Measured,
  shares: Float64Array,
  open: Float64Array,
  eligible: Int32Array,
): number {
  const pieces = Float64Array.of(...open, ...Array.from(eligible, (viewpoint) => shares[viewpoint]));
  const completed = shares.slice();
  for (const [place, share] of evenestShares(pieces, eligible.length).entries())
    completed[eligible[place]] = share;
  return diversityOf(completed) + ROUNDING_MARGIN;
}

/**
 * Each oversized piece gets a viewpoint of its own, and the rest is spread equally over the others. For every
 * `j`, the `j` largest of these shares add up to no more than those of any real division of the pieces. A
 * symmetric concave measure is therefore at least as high here as on any of them.
 */
function evenestShares(pieces: Float64Array, viewpoints: number): Float64Array {
  const largestFirst = pieces.toSorted().reverse();
  let left = sum(pieces);
  return new Float64Array(viewpoints).map((_, place) => {
    const share = Math.max(largestFirst[place] ?? 0, left / (viewpoints - place));
    left -= share;
    return share;
  });
}
