import type { ConcaveTerms } from "../../measures/separable";
import type { ShareGrid } from "./share-grid";

/** The multipliers of the pricing bound. Any values give a valid bound, provided `floor` is not negative. */
export interface Prices {
  /** π, per slot, heaviest first: for the rule that it is filled exactly once. */
  slots: Float64Array;
  /** μ, for the rule that shares sum to 1. */
  share: number;
  /** λ, for the floor. */
  floor: number;
}

/** The most that one viewpoint is worth on each cell of the grid: `(gain − μ) share + λ term(share)`. */
export class CellValues {
  private readonly terms: Float64Array;
  private readonly slopes: Float64Array;

  constructor(
    private readonly grid: ShareGrid,
    /** Engagement per unit of share. */
    private readonly gain: number,
    terms: ConcaveTerms,
    viewpoint: number,
    /** Cells past this share are never asked for. */
    highestShare: number,
  ) {
    const { middle, radius } = grid;
    const [, last] = grid.span(0, highestShare);
    this.terms = new Float64Array(last + 1);
    this.slopes = new Float64Array(last + 1);
    for (let cell = 0; cell <= last; cell++) {
      if (Number.isNaN(middle[cell])) continue;
      this.terms[cell] = terms.term(viewpoint, middle[cell]);
      if (radius[cell] > 0) this.slopes[cell] = terms.slope(viewpoint, middle[cell]);
    }
  }

  /** −∞ on a cell that no set lands on. */
  at(cell: number, prices: Prices): number {
    const middle = this.grid.middle[cell];
    if (Number.isNaN(middle)) return -Infinity;
    return (
      (this.gain - prices.share) * middle + prices.floor * this.terms[cell] + this.rounding(cell, prices)
    );
  }

  /** What the better end of a cell is worth over its middle. */
  rounding(cell: number, prices: Prices): number {
    return Math.abs(this.slope(cell, prices)) * this.grid.radius[cell];
  }

  /** The share, term and engagement at the better end of a cell. */
  betterEnd(cell: number, prices: Prices): { share: number; term: number; engagement: number } {
    const offset = Math.sign(this.slope(cell, prices)) * this.grid.radius[cell];
    const share = this.grid.middle[cell] + offset;
    return { share, term: this.terms[cell] + this.slopes[cell] * offset, engagement: this.gain * share };
  }

  /** The cell, within a span, whose cheapest set leaves this viewpoint the most profit. */
  bestCell(
    [first, last]: [number, number],
    cheapest: Float64Array,
    prices: Prices,
  ): { cell: number; profit: number } {
    let best = first;
    let highest = -Infinity;
    for (let cell = first; cell <= last; cell++) {
      const profit = this.at(cell, prices) - cheapest[cell];
      if (profit <= highest) continue;
      highest = profit;
      best = cell;
    }
    return { cell: best, profit: highest };
  }

  /** The least and greatest share, within a span, at which the viewpoint can make the `needed` profit. */
  sharesEarning(
    needed: number,
    [first, last]: [number, number],
    cheapest: Float64Array,
    prices: Prices,
  ): [number, number] {
    const { middle, radius } = this.grid;
    let least = Infinity;
    let greatest = -Infinity;
    for (let cell = first; cell <= last; cell++) {
      if (this.at(cell, prices) - cheapest[cell] < needed) continue;
      least = Math.min(least, middle[cell] - radius[cell]);
      greatest = Math.max(greatest, middle[cell] + radius[cell]);
    }
    return [least, greatest];
  }

  private slope(cell: number, prices: Prices): number {
    return this.gain - prices.share + prices.floor * this.slopes[cell];
  }
}
