import { sum } from "../../algebra/vectors";
import type { ConcaveTerms } from "../../measures/separable";

/** The multipliers of the Lagrangian bound. Any values give a valid bound, provided `floor` is not negative. */
export interface Prices {
  /** Per slot, heaviest first: for the rule that it is filled exactly once. */
  slots: Float64Array;
  /** For the rule that shares sum to 1. */
  share: number;
  /** λ, for the floor. */
  floor: number;
}

/**
 * Slot weights rounded to whole cells, so that tables can be indexed by a viewpoint's share.
 *
 * Rounding loses nothing from a bound. For each cell we record the least and greatest true weight of the sets of slots
 * that land on it, and value the cell by the tangent at the middle of that range, taken at its better end. A concave
 * term lies under its tangent, so no set is worth more than its cell.
 */
export class ShareGrid {
  /** Each slot's weight, in cells. */
  readonly steps: Int32Array;
  readonly cells: number;
  /** NaN where no set of slots lands. */
  readonly middle: Float64Array;
  readonly radius: Float64Array;

  constructor(weights: Float64Array, resolution: number) {
    this.steps = Int32Array.from(weights, (weight) => Math.round(weight * resolution));
    this.cells = sum(this.steps) + 1;
    const least = this.cheapestSets(weights);
    const greatest = this.cheapestSets(weights.map((weight) => -weight));
    this.middle = least.map((low, cell) => (Number.isFinite(low) ? (low - greatest[cell]) / 2 : Number.NaN));
    this.radius = least.map((low, cell) => (-greatest[cell] - low) / 2);
  }

  /** The knapsack table: the least total cost of a set of slots on each cell. `taken` records how it was reached. */
  cheapestSets(costs: Float64Array, taken?: Uint8Array): Float64Array {
    const { steps, cells } = this;
    const cheapest = new Float64Array(cells).fill(Number.POSITIVE_INFINITY);
    cheapest[0] = 0;
    taken?.fill(0);
    // Lightest first, which keeps the reached part of the table short for longest.
    for (let slot = steps.length - 1, reached = 0; slot >= 0; reached += steps[slot--]) {
      const step = steps[slot];
      const cost = costs[slot];
      for (let cell = reached; cell >= 0; cell--) {
        const total = cheapest[cell] + cost;
        if (total >= cheapest[cell + step]) continue;
        cheapest[cell + step] = total;
        if (taken) taken[slot * cells + cell + step] = 1;
      }
    }
    return cheapest;
  }

  /** The slots of the cheapest set on a cell. */
  setAt(cell: number, taken: Uint8Array): number[] {
    const slots: number[] = [];
    for (let slot = 0, left = cell; slot < this.steps.length; slot++) {
      if (taken[slot * this.cells + left] === 0) continue;
      slots.push(slot);
      left -= this.steps[slot];
    }
    return slots;
  }
}

/** What one viewpoint is worth on each cell of the grid: `(gain − share price) × share + λ × term(share)`, at most. */
export class CellValues {
  private readonly terms: Float64Array;
  private readonly slopes: Float64Array;

  constructor(
    private readonly grid: ShareGrid,
    /** Engagement per unit of share. */
    private readonly gain: number,
    terms: ConcaveTerms,
    viewpoint: number,
  ) {
    const { middle, radius, cells } = grid;
    this.terms = new Float64Array(cells);
    this.slopes = new Float64Array(cells);
    for (let cell = 0; cell < cells; cell++) {
      if (Number.isNaN(middle[cell])) continue;
      this.terms[cell] = terms.term(viewpoint, middle[cell]);
      if (radius[cell] > 0) this.slopes[cell] = terms.slope(viewpoint, middle[cell]);
    }
  }

  /** NaN on a cell that no set lands on. */
  at(cell: number, prices: Prices): number {
    const rate = this.gain - prices.share;
    const atMiddle = rate * this.grid.middle[cell] + prices.floor * this.terms[cell];
    return atMiddle + Math.abs(rate + prices.floor * this.slopes[cell]) * this.grid.radius[cell];
  }

  /** The share and the term at the better end of a cell. */
  betterEnd(cell: number, prices: Prices): { share: number; term: number } {
    const slope = this.slopes[cell];
    const offset = Math.sign(this.gain - prices.share + prices.floor * slope) * this.grid.radius[cell];
    return { share: this.grid.middle[cell] + offset, term: this.terms[cell] + slope * offset };
  }

  /** The cell whose cheapest set leaves this viewpoint the most profit. */
  bestCell(cheapest: Float64Array, prices: Prices): number {
    let best = 0;
    let highest = Number.NEGATIVE_INFINITY;
    for (let cell = 0; cell < cheapest.length; cell++) {
      const profit = this.at(cell, prices) - cheapest[cell];
      if (profit > highest) {
        highest = profit;
        best = cell;
      }
    }
    return best;
  }
}
