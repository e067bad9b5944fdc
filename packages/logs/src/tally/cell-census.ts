import type { Log } from "../log";
import { mix } from "../mix";
import { requireCellsWithinLimit } from "./cell-index";
import { KeyIndex } from "./key-index";

/** One cell in this many is remembered. At `MAX_CELLS`, the estimate then has a standard error of 0.3%. */
const THINNING = 256;
/** Six standard errors, so that no log within the limit is refused. */
const MARGIN = 1.02;

/** Estimates a log's cells in a few megabytes, and so refuses one that has too many before memory is spent on them. */
export class CellCensus {
  private readonly sampled = new KeyIndex();

  get cells(): number {
    return THINNING * this.sampled.size;
  }

  /** `items` may be any 32-bit hashes. It throws a `LimitError` once the cells are surely past `MAX_CELLS`. */
  add({ feedOffsets, items, ranks }: Log): void {
    if (!feedOffsets) this.addRows(items, ranks, 0, items.length, 0);
    else
      for (let feed = 1, start = 0; feed < feedOffsets.length; start = feedOffsets[feed++])
        this.addRows(items, ranks, start, feedOffsets[feed], feedOffsets[feed] - start);
    requireCellsWithinLimit(this.cells / MARGIN);
  }

  private addRows(items: Uint32Array, ranks: Uint16Array, start: number, end: number, length: number): void {
    for (let row = start; row < end; row++) {
      const place = (length << 16) | ranks[row];
      if ((mix(items[row] ^ Math.imul(place, 0x9e3779b1)) & (THINNING - 1)) === 0)
        this.sampled.indexOf(items[row], place);
    }
  }
}
