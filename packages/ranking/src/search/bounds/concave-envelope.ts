import { cholesky } from "../../algebra/cholesky";
import { dot } from "../../algebra/vectors";
import { QuadraticMeasure } from "../../measures/quadratic";
import type { ConcaveTerms } from "../../measures/separable";

/** A concave quadratic measure that is nowhere below the real one. */
export interface ConcaveEnvelope {
  measure: QuadraticMeasure;
  /** An α ≥ 0 with `dᵀ M d ≥ α |d|²` for every change of shares `d`, that is, every `d` that sums to 0. */
  curvature: number;
}

/** Changes of shares sum to 0, so adding a constant to all of `M` alters nothing for them; it hides other directions. */
const SUM_PENALTY = 100;
/** Far more than a Cholesky factorisation of these matrices can be wrong by. */
const CURVATURE_MARGIN = 1e-8;

/** The factor `L` of `M − α I` on changes of shares, so that `dᵀ M d = α |d|² + |Lᵀ d|²`; null if α is too large. */
export function factorBeyond(
  { matrix, viewpoints }: QuadraticMeasure,
  curvature: number,
): Float64Array | null {
  return cholesky(
    addToDiagonal(matrix, viewpoints, -curvature).map((entry) => entry + SUM_PENALTY),
    viewpoints,
  );
}

/** The largest α for which that factor exists, by bisection. Below 0, the measure may not be concave. */
export function leastCurvature(measure: QuadraticMeasure): number {
  // No entry exceeds 2 in size, which confines the eigenvalues.
  let low = -2 * measure.viewpoints - 1;
  let high = -low;
  while (high - low > Math.max(CURVATURE_MARGIN, 0.01 * Math.abs(low))) {
    const middle = (low + high) / 2;
    if (factorBeyond(measure, middle) === null) high = middle;
    else low = middle;
  }
  return low - CURVATURE_MARGIN;
}

/**
 * Viewpoints on a line always give a concave measure; a custom distance matrix may not. Adding `β (1 − |q|²)`,
 * which is never negative for shares, makes it concave, so bounds stay valid at the price of being looser.
 */
export function concaveEnvelope(measure: QuadraticMeasure): ConcaveEnvelope {
  const curvature = leastCurvature(measure);
  if (curvature >= 0) return { measure, curvature };
  const { viewpoints, constant, matrix } = measure;
  const lifted = addToDiagonal(matrix, viewpoints, -curvature);
  return { measure: new QuadraticMeasure(viewpoints, constant - curvature, lifted), curvature: 0 };
}

/**
 * One term per viewpoint, whose sum is at least the envelope and touches it at `anchor`. With `d = q − anchor`,
 * `D(q) = D(anchor) + ∇D · d − dᵀ M d`, and the last part is at least `α |d|²`.
 */
export class TangentTerms implements ConcaveTerms {
  private readonly gradient: Float64Array;
  private readonly base: number;

  constructor(
    measure: QuadraticMeasure,
    private readonly curvature: number,
    private readonly anchor: Float64Array,
  ) {
    const product = measure.product(anchor);
    this.gradient = product.map((entry) => -2 * entry);
    this.base = (measure.constant - dot(anchor, product)) / measure.viewpoints;
  }

  term(viewpoint: number, share: number): number {
    const offset = share - this.anchor[viewpoint];
    return this.base + offset * (this.gradient[viewpoint] - this.curvature * offset);
  }

  slope(viewpoint: number, share: number): number {
    return this.gradient[viewpoint] - 2 * this.curvature * (share - this.anchor[viewpoint]);
  }
}

function addToDiagonal(matrix: Float64Array, size: number, amount: number): Float64Array {
  return matrix.map((entry, cell) => (cell % (size + 1) === 0 ? entry + amount : entry));
}
