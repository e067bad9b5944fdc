import { withRoom } from "../typed-arrays";
import { requireCellsWithinLimit } from "./cell-index";
import { type CellSink, type CodedRows, PLACE_SHIFT } from "./coded-rows";

/**
 * Counters for only the cells that have rows. Looking each row up in a hash table would miss the processor's cache
 * nearly every time, so rows are sorted by item and counted one item's cells at a time.
 */
export class CellChains implements CellSink {
  /** Cells are numbered from 1. Each item's form a chain from its latest, which ends at 0. */
  size = 0;
  private latest: Int32Array = new Int32Array(0);
  private earlier: Int32Array = new Int32Array(0);
  private places: Int32Array = new Int32Array(0);
  private counters: Int32Array = new Int32Array(0);
  private sortedCodes: Int32Array = new Int32Array(0);

  constructor(private readonly width: number) {}

  /** Starts a cell with these counts. */
  take(item: number, place: number, counters: Int32Array, first: number): void {
    if (item >= this.latest.length || this.size + 1 >= this.places.length) this.reserve(item + 1, 1);
    const to = this.width * this.addCell(item, place);
    for (let at = 0; at < this.width; at++) this.counters[to + at] = counters[first + at];
  }

  copyTo(sink: CellSink): void {
    const { latest, earlier, places, counters, width } = this;
    for (let item = 0; item < latest.length; item++)
      for (let cell = latest[item]; cell !== 0; cell = earlier[cell])
        sink.take(item, places[cell], counters, width * cell);
  }

  /** Makes room for `itemCount` items, and `cells` more cells. */
  private reserve(itemCount: number, cells: number): void {
    this.latest = withRoom(this.latest, itemCount);
    this.places = withRoom(this.places, this.size + cells + 1);
    this.earlier = withRoom(this.earlier, this.places.length);
    this.counters = withRoom(this.counters, this.width * this.places.length);
  }

  /** Starts a cell that there is room for, and returns its number. */
  private addCell(item: number, place: number): number {
    const cell = ++this.size;
    this.earlier[cell] = this.latest[item];
    this.latest[item] = cell;
    this.places[cell] = place;
    return cell;
  }

  /** Visits every cell of the items that have rows, so time is linear if there are more rows than cells. */
  count(rows: CodedRows): void {
    const ends = this.sortByItem(rows);
    const cellAt = new Int32Array(rows.placeCount);
    const itemAt = new Int32Array(rows.placeCount).fill(-1);
    // The first rows are mostly new cells, and room made at once need not be copied.
    this.reserve(rows.itemCount, this.size === 0 ? rows.items.length : 0);
    for (let item = 0, start = 0; item < ends.length; start = ends[item++]) {
      if (ends[item] === start) continue;
      const mostNew = Math.min(ends[item] - start, rows.placeCount);
      if (this.size + mostNew >= this.places.length) this.reserve(0, mostNew);
      this.countItem(item, start, ends[item], cellAt, itemAt);
      requireCellsWithinLimit(this.size);
    }
  }

  /** Fills `sortedCodes`, and returns where each item's end. */
  private sortByItem({ items, codes, itemCount }: CodedRows): Int32Array {
    const ends = new Int32Array(itemCount);
    for (let row = 0; row < items.length; row++) ends[items[row]]++;
    for (let item = 0, start = 0; item < ends.length; item++) {
      const rows = ends[item];
      ends[item] = start;
      start += rows;
    }
    this.sortedCodes = withRoom(this.sortedCodes, items.length);
    const { sortedCodes } = this;
    for (let row = 0; row < items.length; row++) sortedCodes[ends[items[row]]++] = codes[row];
    return ends;
  }

  /** `cellAt` gives the cell at a place, where `itemAt` says that it is this item's. */
  private countItem(item: number, start: number, end: number, cellAt: Int32Array, itemAt: Int32Array): void {
    const { sortedCodes, latest, earlier, places, counters, width } = this;
    for (let cell = latest[item]; cell !== 0; cell = earlier[cell]) {
      cellAt[places[cell]] = cell;
      itemAt[places[cell]] = item;
    }
    for (let row = start; row < end; row++) {
      const code = sortedCodes[row];
      const place = code >> PLACE_SHIFT;
      if (itemAt[place] !== item) {
        cellAt[place] = this.addCell(item, place);
        itemAt[place] = item;
      }
      const at = Math.imul(cellAt[place], width) | (code & (width - 1));
      counters[at] = (counters[at] + 1) | 0;
    }
  }
}
