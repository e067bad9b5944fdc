import { dot } from "../algebra/vectors";
import type { QuadraticMeasure } from "./quadratic";
import type { ConcaveTerms } from "./separable";

/**
 * One term per viewpoint, whose sum is at least a concave quadratic measure and touches it at `anchor`. With
 * `d = q − anchor`, `D(q) = D(anchor) + ∇D · d − dᵀ M d`, and the last part is at least `α |d|²`.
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
