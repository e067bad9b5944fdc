import type { Log } from "../log";
import { requireCellsWithinLimit } from "./cell-index";
import type { Cells } from "./tally";
import { span } from "./totals";

/** The low bits of a waiting row. The rest is its place: a number for its (feed length, rank). */
const PRECEDED = 1;
const CLICKED = 2;
const DISPLAYED = 4;
const PLACE_SHIFT = 3;
const NO_PLACES = new Uint32Array(0);

/** `values`, or a longer copy if it has no room for `length` entries. */
function withRoom(values: Uint32Array, length: number): Uint32Array {
  if (length <= values.length) return values;
  const longer = new Uint32Array(Math.max(length, 2 * values.length));
  longer.set(values);
  return longer;
}

/**
 * Counts rows by (item, rank, feed length). Looking each row up in a table of cells would miss the processor's
 * cache nearly every time. So rows wait, are sorted by item, and are counted one item's cells at a time.
 */
export class CellCounter {
  /** By feed length and then rank: the place, from 1. */
  private readonly placesByLength: Uint32Array[] = [];
  private readonly placeRanks = [0];
  private readonly placeLengths = [0];

  private waiting = 0;
  private waitingItems: Uint32Array = new Uint32Array(0);
  private waitingRows: Uint32Array = new Uint32Array(0);
  private sortedRows: Uint32Array = new Uint32Array(0);
  private mostWaiting = 2 ** 16;

  /** Cells are numbered from 1. Each item's form a chain from its latest, which ends at 0. */
  private cells = 0;
  private latestCell: Uint32Array = new Uint32Array(0);
  private earlierCell: Uint32Array = new Uint32Array(0);
  private cellPlaces: Uint32Array = new Uint32Array(0);
  /** Four counters a cell, at its rows' `CLICKED` and `PRECEDED` bits, so that a row is one increment. */
  private outcomes: Uint32Array = new Uint32Array(0);
  /** Two counters a cell, at the `PRECEDED` bit. */
  private displays: Uint32Array = new Uint32Array(0);

  constructor(private readonly has: { feedOffsets: boolean; displayed: boolean }) {}

  /** Takes rows `start` up to `end`, which are valid and share a feed length (0 if unknown) and a first click. */
  add(log: Log, start: number, end: number, feedLength: number, firstClick: number): void {
    if (this.waiting + end - start > this.waitingRows.length) this.makeRoom(end - start);
    const { items, ranks, clicks, displayed } = log;
    const { waitingItems, waitingRows } = this;
    const places = this.placesByLength[feedLength] ?? NO_PLACES;
    let at = this.waiting;
    for (let row = start; row < end; row++, at++) {
      const rank = ranks[row];
      const place = (rank < places.length && places[rank]) || this.placeOf(feedLength, rank);
      const preceded = (firstClick - rank) >>> 31;
      waitingItems[at] = items[row];
      waitingRows[at] =
        (place << PLACE_SHIFT) |
        (displayed ? DISPLAYED * displayed[row] : 0) |
        (CLICKED * clicks[row]) |
        preceded;
    }
    this.waiting = at;
  }

  /** The counts so far, in order of item. */
  finish(): Cells {
    this.countWaiting();
    const { has, latestCell, earlierCell, cellPlaces, placeRanks, placeLengths } = this;
    const order = new Uint32Array(this.cells);
    const items = new Uint32Array(this.cells);
    const ranks = new Uint16Array(this.cells);
    const feedLengths = new Uint16Array(this.cells);
    for (let item = 0, at = 0; item < latestCell.length; item++) {
      for (let cell = latestCell[item]; cell !== 0; cell = earlierCell[cell], at++) {
        order[at] = cell;
        items[at] = item;
        ranks[at] = placeRanks[cellPlaces[cell]];
        feedLengths[at] = placeLengths[cellPlaces[cell]];
      }
    }
    const cells: Cells = {
      items,
      ranks,
      impressions: sumCounters(this.outcomes, 4, order, 0),
      clicks: sumCounters(this.outcomes, 4, order, CLICKED),
    };
    if (has.displayed) cells.displayed = sumCounters(this.displays, 2, order, 0);
    if (!has.feedOffsets) return cells;
    cells.feedLengths = feedLengths;
    cells.preceded = sumCounters(this.outcomes, 4, order, PRECEDED);
    cells.clicksPreceded = sumCounters(this.outcomes, 4, order, CLICKED | PRECEDED);
    if (has.displayed) cells.displayedPreceded = sumCounters(this.displays, 2, order, PRECEDED);
    return cells;
  }

  private placeOf(feedLength: number, rank: number): number {
    const places = withRoom(this.placesByLength[feedLength] ?? NO_PLACES, rank + 1);
    this.placesByLength[feedLength] = places;
    if (places[rank] === 0) {
      places[rank] = this.placeRanks.push(rank) - 1;
      this.placeLengths.push(feedLength);
    }
    return places[rank];
  }

  private makeRoom(rows: number): void {
    if (this.waiting + rows > this.mostWaiting) this.countWaiting();
    this.waitingItems = withRoom(this.waitingItems, this.waiting + rows);
    this.waitingRows = withRoom(this.waitingRows, this.waiting + rows);
  }

  /** Sorts the waiting rows by item into `sortedRows`, and returns where each item's rows end. */
  private sortWaiting(): Uint32Array {
    const { waiting, waitingItems, waitingRows } = this;
    const ends = new Uint32Array(span(waitingItems.subarray(0, waiting)));
    for (let row = 0; row < waiting; row++) ends[waitingItems[row]]++;
    for (let item = 0, start = 0; item < ends.length; item++) {
      const rows = ends[item];
      ends[item] = start;
      start += rows;
    }
    this.sortedRows = withRoom(this.sortedRows, waiting);
    const { sortedRows } = this;
    for (let row = 0; row < waiting; row++) sortedRows[ends[waitingItems[row]]++] = waitingRows[row];
    return ends;
  }

  private countWaiting(): void {
    const ends = this.sortWaiting();
    const mostCells = this.cells + this.waiting + 1;
    this.latestCell = withRoom(this.latestCell, ends.length);
    this.earlierCell = withRoom(this.earlierCell, mostCells);
    this.cellPlaces = withRoom(this.cellPlaces, mostCells);
    this.outcomes = withRoom(this.outcomes, 4 * mostCells);
    if (this.has.displayed) this.displays = withRoom(this.displays, 2 * mostCells);
    const cellAt = new Uint32Array(this.placeRanks.length);
    const itemAt = new Int32Array(this.placeRanks.length).fill(-1);
    for (let item = 0, start = 0; item < ends.length; start = ends[item++]) {
      if (ends[item] > start) this.countItem(item, start, ends[item], cellAt, itemAt);
    }
    requireCellsWithinLimit(this.cells);
    this.waiting = 0;
    // Each round visits every cell, so it must count at least as many rows for time to stay linear.
    this.mostWaiting = Math.max(this.mostWaiting, ends.length, this.cells, Math.min(3 * this.cells, 2 ** 21));
  }

  /** `cellAt` gives the cell at a place, where `itemAt` says that it is this item's. */
  private countItem(item: number, start: number, end: number, cellAt: Uint32Array, itemAt: Int32Array): void {
    const { sortedRows, latestCell, earlierCell, cellPlaces, outcomes, displays } = this;
    for (let cell = latestCell[item]; cell !== 0; cell = earlierCell[cell]) {
      cellAt[cellPlaces[cell]] = cell;
      itemAt[cellPlaces[cell]] = item;
    }
    for (let at = start; at < end; at++) {
      const row = sortedRows[at];
      const place = row >>> PLACE_SHIFT;
      if (itemAt[place] !== item) {
        const cell = ++this.cells;
        earlierCell[cell] = latestCell[item];
        latestCell[item] = cell;
        cellPlaces[cell] = place;
        cellAt[place] = cell;
        itemAt[place] = item;
      }
      outcomes[4 * cellAt[place] + (row & (CLICKED | PRECEDED))]++;
      if (row & DISPLAYED) displays[2 * cellAt[place] + (row & PRECEDED)]++;
    }
  }
}

/** For each cell in `order`, the sum of those of its `stride` counters whose index has all of `bits`. */
function sumCounters(counters: Uint32Array, stride: number, order: Uint32Array, bits: number): Float64Array {
  const sums = new Float64Array(order.length);
  for (let at = 0; at < order.length; at++) {
    let sum = 0;
    for (let index = bits; index < stride; index = (index + 1) | bits)
      sum += counters[stride * order[at] + index];
    sums[at] = sum;
  }
  return sums;
}
