import { cholesky } from "../algebra/cholesky";
import { sum } from "../algebra/vectors";
import { QuadraticMeasure } from "./quadratic";

/** A concave quadratic measure that is nowhere below the real one. */
export interface ConcaveEnvelope {
  measure: QuadraticMeasure;
  /** An α ≥ 0 with `dᵀ M d ≥ α |d|²` for every change of shares `d`, that is, every `d` that sums to 0. */
  curvature: number;
}

/** Added to all of `M`, so that only directions that sum to 0, as changes of shares do, can fail to factor. */
const SUM_PENALTY = 100;
/** Far more than a Cholesky factorisation of these matrices can be wrong by. */
const CURVATURE_MARGIN = 1e-8;

/** A factor `L` with `dᵀ M d = α |d|² + |Lᵀ d|²` for every change of shares; null if α is too large for one. */
export function factorBeyond(
  { matrix, viewpoints }: QuadraticMeasure,
  curvature: number,
): Float64Array | null {
  // Taking out row and column means changes nothing for changes of shares, and frees them from other
  // directions.
  const means = Float64Array.from(
    { length: viewpoints },
    (_, row) => sum(matrix.subarray(row * viewpoints, (row + 1) * viewpoints)) / viewpoints,
  );
  const shifted = addToDiagonal(matrix, viewpoints, -curvature).map(
    (entry, cell) => entry - means[Math.floor(cell / viewpoints)] - means[cell % viewpoints] + SUM_PENALTY,
  );
  return cholesky(shifted, viewpoints);
}

/** Whether a blend of shares is always at least as diverse as its parts are on average, up to rounding. */
export function isConcave(measure: QuadraticMeasure): boolean {
  return factorBeyond(measure, -CURVATURE_MARGIN) !== null;
}

/**
 * Viewpoints on a line always give a concave measure; a custom distance matrix may not. Adding
 * `β (1 − |q|²)`, which is never negative for shares, makes it concave, so bounds stay valid at the price of
 * being looser.
 */
export function concaveEnvelope(measure: QuadraticMeasure): ConcaveEnvelope {
  const curvature = leastCurvature(measure);
  if (curvature >= 0) return { measure, curvature };
  const { viewpoints, constant, matrix } = measure;
  const lifted = addToDiagonal(matrix, viewpoints, -curvature);
  return { measure: new QuadraticMeasure(viewpoints, constant - curvature, lifted), curvature: 0 };
}

/** A little under the largest α that has a factor, by bisection. */
function leastCurvature(measure: QuadraticMeasure): number {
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

function addToDiagonal(matrix: Float64Array, size: number, amount: number): Float64Array {
  return matrix.map((entry, cell) => (cell % (size + 1) === 0 ? entry + amount : entry));
}
