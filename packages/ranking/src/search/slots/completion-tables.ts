import { sum, tailSums } from "../../algebra/vectors";
import type { Region } from "./region";

const OUT_OF_RANGE = -Infinity;

/**
 * The pricing bound for a partly filled feed, as look-ups. For each viewpoint, level and cell, a table holds
 * the most profit that the viewpoint can still make from that cell with the slots from that level on:
 *
 *     best[level][cell] = max(best[level + 1][cell], best[level + 1][cell + step] − price).
 *
 * A node's bound is the sum of those entries and of the prices of the open slots. Near the leaves few sets
 * are left, so the tables also know which shares can no longer be hit.
 */
export class CompletionTables {
  /** The work of building the tables. */
  readonly work: number;
  private readonly tables: Float64Array[];
  private readonly widths: Int32Array;
  private readonly cells: Int32Array;
  private readonly steps: Int32Array;
  private readonly openPrices: Float64Array;

  constructor({ market, prices, constant, low, high }: Region) {
    const { grid, values } = market;
    this.tables = values.map((value, viewpoint) => {
      const [first, last] = grid.span(low[viewpoint], high[viewpoint]);
      const finals = new Float64Array(last + 1).fill(OUT_OF_RANGE);
      for (let cell = first; cell <= last; cell++) finals[cell] = value.at(cell, prices);
      return fillTable(finals, grid.steps, prices.slots);
    });
    this.widths = Int32Array.from(this.tables, (table) => table.length / (grid.steps.length + 1));
    this.cells = new Int32Array(values.length);
    this.steps = grid.steps;
    this.openPrices = tailSums(prices.slots).map((total) => total + constant);
    this.work = (sum(this.widths) * grid.steps.length) / 10;
  }

  /** Writes the bound of each way to fill the slot at this level. */
  boundChoices(level: number, bounds: Float64Array): void {
    const { tables, widths, cells } = this;
    const step = this.steps[level];
    let total = this.openPrices[level + 1];
    // A viewpoint that cannot reach its range without this slot must take it.
    let needy = -1;
    for (let viewpoint = 0; viewpoint < widths.length; viewpoint++) {
      const table = tables[viewpoint];
      const entry = (level + 1) * widths[viewpoint] + cells[viewpoint];
      let without = table[entry];
      if (without === OUT_OF_RANGE) {
        if (needy >= 0) total = OUT_OF_RANGE;
        needy = viewpoint;
        without = 0;
      }
      total += without;
      bounds[viewpoint] =
        cells[viewpoint] + step < widths[viewpoint] ? table[entry + step] - without : OUT_OF_RANGE;
    }
    for (let viewpoint = 0; viewpoint < widths.length; viewpoint++) {
      bounds[viewpoint] += needy < 0 || needy === viewpoint ? total : OUT_OF_RANGE;
    }
  }

  assign(level: number, viewpoint: number): void {
    this.cells[viewpoint] += this.steps[level];
  }

  release(level: number, viewpoint: number): void {
    this.cells[viewpoint] -= this.steps[level];
  }
}

function fillTable(last: Float64Array, steps: Int32Array, prices: Float64Array): Float64Array {
  const width = last.length;
  const table = new Float64Array((steps.length + 1) * width);
  table.set(last, steps.length * width);
  for (let level = steps.length - 1; level >= 0; level--) {
    const next = (level + 1) * width;
    const step = steps[level];
    table.copyWithin(level * width, next, next + width);
    for (let cell = 0; cell + step < width; cell++) {
      const taking = table[next + cell + step] - prices[level];
      if (taking > table[next + cell]) table[level * width + cell] = taking;
    }
  }
  return table;
}
