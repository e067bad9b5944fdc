import { warm } from "../typed-arrays";
import { type CellSink, type CodedRows, PLACE_SHIFT } from "./coded-rows";

const MOST_CELLS = 2 ** 21;

/**
 * Counters for every item at every place: the fastest way to count, while there are few enough of both. A counter
 * is one byte, so that the grid stays in the processor's cache, and the rare carries are kept apart.
 */
export class CellGrid {
  private counters = new Uint8Array(0);
  private carries = new Int32Array(0);
  private itemRoom = 0;
  private itemCount = 0;
  private placeCount = 0;
  private rows = 0;

  private readonly cell: Int32Array;

  constructor(private readonly width: number) {
    this.cell = new Int32Array(width);
  }

  /** Counts the rows and uses up their codes, unless the grid would grow too large for them. */
  tryToCount({ items, codes, itemCount, placeCount }: CodedRows, cellsPerRow: number): boolean {
    this.rows += items.length;
    const room = Math.max(this.itemRoom * this.placeCount, cellsPerRow * this.rows);
    if (itemCount * placeCount > Math.min(MOST_CELLS, room)) return false;
    if (itemCount > this.itemRoom || placeCount > this.placeCount) this.resize(itemCount, placeCount);
    this.itemCount = itemCount;
    locate(items, codes, placeCount * this.width, this.width);
    warm(this.counters, codes.length);
    increment(codes, this.counters, this.carries);
    return true;
  }

  /** How many cells have any rows. */
  get size(): number {
    let size = 0;
    for (let item = 0; item < this.itemCount; item++) size += this.copyItem(item);
    return size;
  }

  copyTo(sink: CellSink): void {
    for (let item = 0; item < this.itemCount; item++) this.copyItem(item, sink);
  }

  /** Returns how many cells the item has. */
  private copyItem(item: number, sink?: CellSink): number {
    const { counters, carries, width, placeCount, cell } = this;
    let cells = 0;
    for (let place = 0, from = item * placeCount * width; place < placeCount; place++, from += width) {
      let bits = 0;
      for (let at = 0; at < width; at++) bits |= cell[at] = carries[from + at] | counters[from + at];
      if (bits === 0) continue;
      cells++;
      sink?.take(item, place, cell, 0);
    }
    return cells;
  }

  private resize(itemCount: number, placeCount: number): void {
    const itemRoom = itemCount > this.itemRoom ? Math.ceil(1.5 * itemCount) : this.itemRoom;
    const [from, to] = [this.placeCount * this.width, placeCount * this.width];
    const widen = <Values extends Uint8Array | Int32Array>(values: Values, wider: Values): Values => {
      const [blocks, size] = from === to ? [1, this.itemCount * from] : [this.itemCount, from];
      for (let block = 0; block < blocks; block++)
        wider.set(values.subarray(block * size, (block + 1) * size), block * to);
      return wider;
    };
    this.counters = widen(this.counters, new Uint8Array(itemRoom * to));
    this.carries = widen(this.carries, new Int32Array(itemRoom * to));
    this.itemRoom = itemRoom;
    this.placeCount = placeCount;
  }
}

/** Replaces each code with the place of its counter. */
function locate(items: Uint32Array, codes: Int32Array, perItem: number, width: number): void {
  for (let row = 0; row < items.length; row++) {
    const code = codes[row];
    codes[row] =
      (Math.imul(items[row], perItem) + Math.imul(code >> PLACE_SHIFT, width)) | (code & (width - 1));
  }
}

/** A loop this short lets the processor fetch many counters at once. */
function increment(places: Int32Array, counters: Uint8Array, carries: Int32Array): void {
  for (let row = 0; row < places.length; row++)
    if (counters[places[row]]++ === 255) carries[places[row]] += 256;
}
