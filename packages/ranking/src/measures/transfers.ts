import type { Measure } from "./measure";
import type { QuadraticMeasure } from "./quadratic";
import type { SeparableMeasure } from "./separable";

/** Follows diversity as share moves from one viewpoint to another, without computing it afresh. */
export interface Transfers {
  /** The change in diversity that the transfer would make. */
  change(from: number, to: number, amount: number): number;
  apply(from: number, to: number, amount: number): void;
}

export function trackTransfers(measure: Measure, shares: Float64Array): Transfers {
  return measure.kind === "separable"
    ? new TermTransfers(measure, shares)
    : new QuadraticTransfers(measure, shares);
}

class TermTransfers implements Transfers {
  private readonly terms: Float64Array;

  constructor(
    private readonly measure: SeparableMeasure,
    private readonly shares: Float64Array,
  ) {
    this.terms = shares.map((share, viewpoint) => measure.term(viewpoint, share));
  }

  change(from: number, to: number, amount: number): number {
    const { measure, shares, terms } = this;
    return (
      measure.term(from, shares[from] - amount) +
      measure.term(to, shares[to] + amount) -
      terms[from] -
      terms[to]
    );
  }

  apply(from: number, to: number, amount: number): void {
    const { measure, shares, terms } = this;
    shares[from] -= amount;
    shares[to] += amount;
    terms[from] = measure.term(from, shares[from]);
    terms[to] = measure.term(to, shares[to]);
  }
}

class QuadraticTransfers implements Transfers {
  private readonly product: Float64Array;

  constructor(
    private readonly measure: QuadraticMeasure,
    shares: Float64Array,
  ) {
    this.product = measure.product(shares);
  }

  change(from: number, to: number, amount: number): number {
    return -amount * (2 * (this.product[to] - this.product[from]) + amount * this.measure.bend(from, to));
  }

  apply(from: number, to: number, amount: number): void {
    this.measure.shiftProduct(this.product, from, to, amount);
  }
}
