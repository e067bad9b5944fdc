import { InputError, LimitError, MAX_RANK } from "@feedaudit/contract";
import { requireLength, requireWhole } from "../arguments";
import type { Log } from "../log";
import { CellCounter } from "./cell-counter";
import { sumCells } from "./sum-cells";
import type { Cells, Tally } from "./tally";
import { totalsOf } from "./totals";

/** Counters are 32 bits wide while counting; merged tallies have no such limit. */
const MAX_ROWS = 2 ** 32 - 1;

function requireFlags(argument: string, flags: Uint8Array): void {
  for (let row = 0; row < flags.length; row++) {
    if ((flags[row] & 1) !== flags[row]) requireWhole(argument, flags[row], 0, 1, row);
  }
}

function requireOffsets(feedOffsets: Uint32Array, rows: number): void {
  const last = feedOffsets.length - 1;
  requireWhole("feedOffsets", feedOffsets[0], 0, 0, 0);
  requireWhole("feedOffsets", feedOffsets[last], rows, rows, last);
  for (let feed = 1; feed <= last; feed++) {
    if (feedOffsets[feed] <= feedOffsets[feed - 1] || feedOffsets[feed] > rows)
      requireWhole("feedOffsets", feedOffsets[feed], feedOffsets[feed - 1] + 1, rows, feed);
  }
}

/** Reduces batches of whole feeds to a tally, in memory that grows with cells and not with rows. */
export class TallyBuilder {
  private cells: CellCounter | undefined;
  /** From batches with `counts`, which may pass the width of a counter. */
  private totals: Cells[] = [];
  private rows = 0;
  private has: { feedOffsets: boolean; displayed: boolean } | undefined;

  /** Counts one batch. After it throws, the builder holds part of that batch and must be dropped. */
  add(log: Log): void {
    const cells = this.admit(log);
    const { feedOffsets, ranks, clicks, displayed } = log;
    if (!feedOffsets) requireFlags("clicks", clicks);
    if (displayed) requireFlags("displayed", displayed);
    if (!feedOffsets && ranks.includes(0)) requireWhole("ranks", 0, 1, MAX_RANK, ranks.indexOf(0));
    if (log.counts) this.addTotals(log, log.counts);
    else cells.add(log);
  }

  /** At least this many cells are held. It lags behind the rows, and stays 0 while cells are few. */
  get knownCells(): number {
    return this.cells?.knownCells ?? 0;
  }

  /** The counts so far. More batches may follow. */
  finish(): Tally {
    const counter = this.cells ?? new CellCounter({ feedOffsets: true, displayed: false });
    const ofRows = counter.finish();
    const cells = this.totals.length > 0 ? sumCells([ofRows, ...this.totals]) : ofRows;
    const profiles = cells.feedLengths && { profiles: counter.profiles() };
    return { totals: totalsOf(cells), cells, ...profiles, minImpressions: 1 };
  }

  private addTotals({ feedOffsets, items, ranks, clicks, displayed }: Log, counts: Float64Array): void {
    if (feedOffsets)
      throw new InputError({ argument: "counts", value: "present", expected: "none where rows have feeds" });
    requireLength(items.length, { counts });
    for (const [row, count] of counts.entries())
      requireWhole("counts", count, 1, Number.MAX_SAFE_INTEGER, row);
    const among = (flags: Uint8Array): Float64Array => counts.map((count, row) => count * flags[row]);
    this.totals.push({
      items: items.slice(),
      ranks: ranks.slice(),
      impressions: counts.slice(),
      clicks: among(clicks),
      ...(displayed && { displayed: among(displayed) }),
    });
    // Summing only when the parts outweigh the sum keeps the work in proportion to the rows.
    if ((this.totals.length - 1) * items.length > 2 * this.totals[0].items.length)
      this.totals = [sumCells(this.totals)];
  }

  private admit(log: Log): CellCounter {
    const { feedOffsets, items, ranks, clicks, displayed } = log;
    requireLength(items.length, { ranks, clicks, displayed });
    if (feedOffsets) requireOffsets(feedOffsets, items.length);
    this.has ??= { feedOffsets: feedOffsets !== undefined, displayed: displayed !== undefined };
    for (const argument of ["feedOffsets", "displayed"] as const) {
      if (this.has[argument] === (log[argument] !== undefined)) continue;
      const value = this.has[argument] ? "absent" : "present";
      throw new InputError({ argument, value, expected: "the same columns in every batch" });
    }
    this.rows += items.length;
    if (this.rows > MAX_ROWS) {
      throw new LimitError(
        "One pass counts at most 4,294,967,295 rows. Tally the log in parts and merge them.",
      );
    }
    this.cells ??= new CellCounter(this.has);
    return this.cells;
  }
}

/** The tally of a log held in memory. */
export function tallyLog(log: Log): Tally {
  const builder = new TallyBuilder();
  builder.add(log);
  return builder.finish();
}
