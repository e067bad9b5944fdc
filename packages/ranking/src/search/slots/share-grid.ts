import { sum } from "../../algebra/vectors";

/** More than adding the same weights in another order can change their sum. */
const SUM_ERROR = 1e-13;

/**
 * Slot weights rounded to whole cells, so that tables can be indexed by a viewpoint's share.
 *
 * Rounding loses nothing from a bound. For each cell we record the least and greatest true weight of the sets
 * of slots that land on it, and value the cell by the tangent at the middle of that range, taken at its
 * better end. A concave term lies under its tangent, so no set is worth more than its cell.
 */
export class ShareGrid {
  /** Each slot's weight, in cells. */
  readonly steps: Int32Array;
  readonly cells: number;
  /** NaN where no set of slots lands. */
  readonly middle: Float64Array;
  readonly radius: Float64Array;
  /** The furthest, in cells, that any set lands from its true weight. */
  private readonly drift: number;

  constructor(
    weights: Float64Array,
    readonly resolution: number,
  ) {
    this.steps = Int32Array.from(weights, (weight) => Math.round(weight * resolution));
    this.cells = sum(this.steps) + 1;
    this.drift = sum(weights.map((weight, slot) => Math.abs(weight * resolution - this.steps[slot])));
    const least = this.cheapestSets(weights);
    const greatest = this.cheapestSets(weights.map((weight) => -weight));
    this.middle = least.map((low, cell) => (Number.isFinite(low) ? (low - greatest[cell]) / 2 : Number.NaN));
    this.radius = least.map((low, cell) => (-greatest[cell] - low) / 2);
  }

  cellOf(slots: readonly number[]): number {
    return sum(slots.map((slot) => this.steps[slot]));
  }

  /** The first and last cell on which a set weighing from `low` to `high` can land. */
  span(low: number, high: number): [first: number, last: number] {
    const { middle, radius, resolution, drift } = this;
    let first = Math.max(0, Math.floor(low * resolution - drift));
    let last = Math.min(this.cells - 1, Math.ceil(high * resolution + drift));
    while (first <= last && !(middle[first] + radius[first] >= low - SUM_ERROR)) first++;
    while (last >= first && !(middle[last] - radius[last] <= high + SUM_ERROR)) last--;
    return [first, last];
  }

  /** The knapsack table: the least cost of a set of slots on each cell. `taken` records which slots. */
  cheapestSets(costs: Float64Array, taken?: Uint8Array): Float64Array {
    const { steps, cells } = this;
    const cheapest = new Float64Array(cells).fill(Infinity);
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
