/** The low bits of a row's code. The rest is its place: a number from 0 for its (feed length, rank). */
export const PRECEDED = 1;
export const CLICKED = 2;
export const DISPLAYED = 4;
export const PLACE_SHIFT = 3;

/** Rows ready to count. A cell is an item at a place. */
export interface CodedRows {
  items: Uint32Array;
  codes: Int32Array;
  /** Every item number so far is below this, as every place is below `placeCount`. */
  itemCount: number;
  placeCount: number;
}

/** Takes cells in order of item. A cell's counters start at `first`. */
export interface CellSink {
  take(item: number, place: number, counters: Int32Array, first: number): void;
}

/**
 * How many counters a cell has. A row adds one to the counter at its low bits, so that counting is one increment.
 * They are signed, which JavaScript engines handle fastest, and are read back as unsigned.
 */
export function countersPerCell(hasDisplay: boolean): number {
  return hasDisplay ? 8 : 4;
}
