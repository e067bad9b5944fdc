import { tailSums } from "../../algebra/vectors";
import type { Steps } from "../budget";
import type { Pricing } from "./price-slots";

/**
 * The pricing bound for a partly filled feed, as look-ups. For each viewpoint, level and cell, a table holds the most
 * profit that the viewpoint can still make from that cell with the slots from that level on:
 *
 *     best[level][cell] = max(best[level + 1][cell], best[level + 1][cell + step] − price).
 *
 * A node's bound is the sum of those entries and of the prices of the open slots. Near the leaves few sets are left, so
 * the tables also know which shares can no longer be hit.
 */
export class CompletionTables {
  private readonly tables: Float64Array[] = [];
  private readonly widths: Int32Array;
  private readonly cells: Int32Array;
  private readonly steps: Int32Array;
  private readonly openPrices: Float64Array;

  private constructor({ grid, values, prices, constant }: Pricing) {
    this.widths = new Int32Array(values.length);
    this.cells = new Int32Array(values.length);
    this.steps = grid.steps;
    this.openPrices = tailSums(prices.slots).map((total) => total + constant);
  }

  /** Tables that are valid for feeds worth `lowest` or more. */
  static *build(pricing: Pricing, lowest: number): Steps<CompletionTables> {
    const { grid, values, prices } = pricing;
    const built = new CompletionTables(pricing);
    const cheapest = grid.cheapestSets(prices.slots);
    for (const [viewpoint, value] of values.entries()) {
      // A viewpoint that gives up more profit than the whole gap rules a feed out, so its table can stop short.
      const bestCell = value.bestCell(cheapest, prices);
      const needed = value.at(bestCell, prices) - cheapest[bestCell] - (pricing.bound - lowest);
      let width = grid.cells;
      while (width > bestCell + 1 && !(value.at(width - 1, prices) - cheapest[width - 1] >= needed)) width--;
      const last = new Float64Array(width).map((_, cell) => value.at(cell, prices));
      built.widths[viewpoint] = width;
      built.tables.push(fillTable(last, grid.steps, prices.slots));
      yield (width * grid.steps.length + 2 * grid.cells) / 10;
    }
    return built;
  }

  /** Writes the bound of each way to fill the slot at this level. */
  boundChoices(level: number, bounds: Float64Array): void {
    const { tables, widths, cells } = this;
    const step = this.steps[level];
    let total = this.openPrices[level + 1];
    for (let viewpoint = 0; viewpoint < widths.length; viewpoint++) {
      const table = tables[viewpoint];
      const entry = (level + 1) * widths[viewpoint] + cells[viewpoint];
      const fits = cells[viewpoint] + step < widths[viewpoint];
      total += table[entry];
      bounds[viewpoint] = fits ? table[entry + step] - table[entry] : Number.NEGATIVE_INFINITY;
    }
    for (let viewpoint = 0; viewpoint < widths.length; viewpoint++) bounds[viewpoint] += total;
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
