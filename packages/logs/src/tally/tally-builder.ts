import { requireLength, requireWhole } from "../arguments";
import { InputError, LimitError } from "../errors";
import { type Log, MAX_RANK } from "../log";
import { CellIndex } from "./cell-index";
import { ProfileCounter } from "./profile-counter";
import type { Cells, Tally } from "./tally";
import { totalsOf } from "./totals";

/** Counters are 32 bits wide while counting; merged tallies have no such limit. */
const MAX_ROWS = 2 ** 32 - 1;

/** Reduces batches of whole feeds to a tally, in memory that grows with cells and not with rows. */
export class TallyBuilder {
  private readonly cells = new CellIndex();
  private readonly profiles = new ProfileCounter();
  /** Four counters a cell, at `2 × click + preceded`, so that a row is one increment. */
  private outcomes: Uint32Array = new Uint32Array(0);
  /** Two counters a cell, at `preceded`. */
  private displays: Uint32Array = new Uint32Array(0);
  /** The last feed that served each rank, which finds a repeat without sorting or clearing. */
  private readonly lastFeedAt = new Uint32Array(MAX_RANK + 1);
  private feeds = 0;
  private rows = 0;
  private has: { feedOffsets: boolean; displayed: boolean } | undefined;

  /** Counts one batch. After it throws, the builder holds part of that batch and must be dropped. */
  add(log: Log): void {
    this.admit(log);
    const { feedOffsets, ranks, clicks } = log;
    if (feedOffsets === undefined) {
      for (let row = 0; row < ranks.length; row++) {
        requireWhole("ranks", ranks[row], 1, MAX_RANK, row);
        requireWhole("clicks", clicks[row], 0, 1, row);
      }
      this.countRows(log, 0, ranks.length, 0, MAX_RANK);
      return;
    }
    for (let feed = 1; feed < feedOffsets.length; feed++) {
      const start = feedOffsets[feed - 1];
      const end = feedOffsets[feed];
      if (end <= start || end > ranks.length) requireWhole("feedOffsets", end, start + 1, ranks.length, feed);
      this.countRows(log, start, end, end - start, this.countFeed(log, start, end));
    }
  }

  /** The counts so far. More batches may follow. */
  finish(): Tally {
    const hasFeeds = this.has?.feedOffsets ?? true;
    const column = (counters: Uint32Array, stride: number, first: number, step: number): Float64Array => {
      const counts = new Float64Array(this.cells.size);
      for (let cell = 0; cell < counts.length; cell++) {
        for (let at = first; at < stride; at += step) counts[cell] += counters[stride * cell + at];
      }
      return counts;
    };
    const cells: Cells = {
      ...this.cells.columns(hasFeeds),
      impressions: column(this.outcomes, 4, 0, 1),
      clicks: column(this.outcomes, 4, 2, 1),
    };
    if (hasFeeds) cells.preceded = column(this.outcomes, 4, 1, 2);
    if (hasFeeds) cells.clicksPreceded = column(this.outcomes, 4, 3, 1);
    if (this.has?.displayed) cells.displayed = column(this.displays, 2, 0, 1);
    if (this.has?.displayed && hasFeeds) cells.displayedPreceded = column(this.displays, 2, 1, 1);
    const profiles = hasFeeds && { profiles: this.profiles.finish() };
    return { totals: totalsOf(cells), cells, ...profiles, minImpressions: 1 };
  }

  private admit(log: Log): void {
    const { feedOffsets, items, ranks, clicks, displayed } = log;
    requireLength(items.length, { ranks, clicks, displayed });
    if (feedOffsets) {
      const last = feedOffsets.length - 1;
      requireWhole("feedOffsets", feedOffsets[0], 0, 0, 0);
      requireWhole("feedOffsets", feedOffsets[last], items.length, items.length, last);
    }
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
  }

  /** Counts the feed's profile, and returns its smallest clicked rank. */
  private countFeed({ ranks, clicks }: Log, start: number, end: number): number {
    const { lastFeedAt } = this;
    const feed = ++this.feeds;
    let firstClick = MAX_RANK;
    let clickCount = 0;
    let clickedRankSum = 0;
    let rankSum = 0;
    let squareSum = 0;
    for (let row = start; row < end; row++) {
      const rank = ranks[row];
      if (rank === 0 || lastFeedAt[rank] === feed) {
        const expected = "a rank from 1 that its feed serves only once";
        throw new InputError({ argument: "ranks", index: row, value: rank, expected });
      }
      lastFeedAt[rank] = feed;
      rankSum += rank;
      squareSum += rank * rank;
      if (clicks[row] === 0) continue;
      clickCount += requireWhole("clicks", clicks[row], 0, 1, row);
      clickedRankSum += rank;
      if (rank < firstClick) firstClick = rank;
    }
    this.profiles.add(end - start, clickCount, rankSum, squareSum, 1, clickedRankSum);
    return firstClick;
  }

  private countRows(log: Log, start: number, end: number, feedLength: number, firstClick: number): void {
    const { items, ranks, clicks, displayed } = log;
    for (let row = start; row < end; row++) {
      const cell = this.cells.indexOf(items[row], ranks[row], feedLength);
      if (4 * cell === this.outcomes.length) this.grow();
      const preceded = (firstClick - ranks[row]) >>> 31;
      this.outcomes[4 * cell + 2 * clicks[row] + preceded]++;
      if (displayed === undefined) continue;
      if (displayed[row] > 1) requireWhole("displayed", displayed[row], 0, 1, row);
      this.displays[2 * cell + preceded] += displayed[row];
    }
  }

  private grow(): void {
    const widen = (counters: Uint32Array, stride: number): Uint32Array => {
      const wider = new Uint32Array(Math.max(1024 * stride, 2 * counters.length));
      wider.set(counters);
      return wider;
    };
    this.outcomes = widen(this.outcomes, 4);
    if (this.has?.displayed) this.displays = widen(this.displays, 2);
  }
}

/** The tally of a log held in memory. */
export function tallyLog(log: Log): Tally {
  const builder = new TallyBuilder();
  builder.add(log);
  return builder.finish();
}
