import type { Log } from "../log";
import { withRoom } from "../typed-arrays";
import { CellChains } from "./cell-chains";
import { CellGrid } from "./cell-grid";
import { CellWriter } from "./cell-writer";
import { countersPerCell } from "./coded-rows";
import { RowCoder } from "./row-coder";
import type { Cells, FeedProfiles } from "./tally";
import { span } from "./totals";

const ROWS_AT_A_TIME = 2 ** 14;
/** The grid may have this many cells for each row so far. Empty ones cost time, unless more rows will fill them. */
const CELLS_PER_ROW = { early: 16, last: 1 };

/** Counts rows by (item, rank, feed length): in a grid for as long as that is small, and then in chains. */
export class CellCounter {
  private readonly coder = new RowCoder();
  private itemCount = 0;

  private waiting = 0;
  private mostWaiting = 2 ** 17;
  private items: Uint32Array = new Uint32Array(0);
  private codes: Int32Array = new Int32Array(0);

  private grid: CellGrid | undefined;
  private readonly chains: CellChains;

  constructor(private readonly has: { feedOffsets: boolean; displayed: boolean }) {
    this.grid = new CellGrid(countersPerCell(has.displayed));
    this.chains = new CellChains(countersPerCell(has.displayed));
  }

  /** Takes a batch whose columns fit together. */
  add(log: Log): void {
    const { feedOffsets, items } = log;
    for (let start = 0, feed = 0; start < items.length; ) {
      if (this.waiting >= this.mostWaiting) this.countWaiting(CELLS_PER_ROW.early);
      const first = feed;
      let end = Math.min(start + ROWS_AT_A_TIME, items.length);
      if (feedOffsets) {
        if (end === items.length) feed = feedOffsets.length - 1;
        while (feedOffsets[feed] < end) feed++;
        end = feedOffsets[feed];
      }
      const shift = this.waiting - start;
      this.waiting += end - start;
      this.items = withRoom(this.items, this.waiting);
      this.codes = withRoom(this.codes, this.waiting);
      const added = items.subarray(start, end);
      this.items.set(added, start + shift);
      this.itemCount = Math.max(this.itemCount, span(added));
      if (feedOffsets) this.coder.codeFeeds(log, feedOffsets, first, feed, this.codes, shift);
      else this.coder.codeRows(log, start, end, this.codes, shift);
      start = end;
    }
  }

  /** How many cells there are, less any that only the latest rows have. It is 0 while they fit the grid. */
  get knownCells(): number {
    return this.chains.size;
  }

  /** The counts so far, in order of item. */
  finish(): Cells {
    this.countWaiting(CELLS_PER_ROW.last);
    const store = this.grid ?? this.chains;
    const writer = new CellWriter(store.size, this.coder, this.has);
    store.copyTo(writer);
    return writer.cells();
  }

  profiles(): FeedProfiles {
    return this.coder.profiles.finish();
  }

  private countWaiting(cellsPerRow: number): void {
    const { itemCount, waiting, chains } = this;
    const [items, codes] = [this.items.subarray(0, waiting), this.codes.subarray(0, waiting)];
    const rows = { items, codes, itemCount, placeCount: this.coder.placeRanks.length };
    this.waiting = 0;
    if (this.grid?.tryToCount(rows, cellsPerRow)) return;
    this.grid?.copyTo(chains);
    this.grid = undefined;
    chains.count(rows);
    this.mostWaiting = Math.max(this.mostWaiting, itemCount, chains.size, Math.min(3 * chains.size, 2 ** 21));
  }
}
