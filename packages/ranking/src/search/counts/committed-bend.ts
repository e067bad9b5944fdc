import { factorBeyond } from "../../measures/concavity";
import { QuadraticMeasure } from "../../measures/quadratic";

/**
 * How far below its tangent terms a quadratic measure must lie, given the counts chosen so far.
 *
 * With `d = shares − anchor`, the terms leave out `dᵀ (M − α I) d`. A Cholesky factor, taken from the last
 * level to the first, writes that as a sum of squares of which the `j`-th depends only on the levels up to
 * `j`. So each choice settles one square, and the squares still open can only lower diversity further.
 */
export class CommittedBend {
  private readonly factor: Float64Array;
  private readonly offsets: Float64Array;
  private readonly anchor: Float64Array;

  constructor(measure: QuadraticMeasure, curvature: number, anchor: Float64Array, order: Int32Array) {
    const { viewpoints, matrix, constant } = measure;
    const reversed = order.toReversed();
    const permuted = matrix.map(
      (_, cell) => matrix[reversed[Math.floor(cell / viewpoints)] * viewpoints + reversed[cell % viewpoints]],
    );
    // Reversing the factor's entries puts its rows and columns back in the order of the levels.
    // Should rounding leave no factor, zeros claim nothing.
    this.factor =
      factorBeyond(new QuadraticMeasure(viewpoints, constant, permuted), curvature)?.reverse() ??
      new Float64Array(matrix.length);
    this.anchor = Float64Array.from(order, (viewpoint) => anchor[viewpoint]);
    this.offsets = new Float64Array(viewpoints);
  }

  /** The part of this level's square root that earlier levels have fixed. */
  inherited(level: number): number {
    const { factor, offsets } = this;
    let total = 0;
    for (let earlier = 0; earlier < level; earlier++)
      total += factor[earlier * offsets.length + level] * offsets[earlier];
    return total;
  }

  /** The square that giving this level `share` would settle. */
  square(level: number, inherited: number, share: number): number {
    return (inherited + this.factor[level * (this.offsets.length + 1)] * (share - this.anchor[level])) ** 2;
  }

  choose(level: number, share: number): void {
    this.offsets[level] = share - this.anchor[level];
  }
}
