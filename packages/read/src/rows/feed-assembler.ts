import { MAX_RANK } from "@feedaudit/contract";
import { FaultFound, StartOver } from "./interruptions";
import { RowBuffer } from "./row-buffer";
import { gather, type Rows } from "./rows";
import { SeenFeeds } from "./seen-feeds";

/** The bounds on the memory that assembling feeds may take. */
export interface FeedLimits {
  /** A feed at the edge of a chunk waits for its other part while this many more such feeds, or rows, come in. */
  waitingFeeds: number;
  waitingRows: number;
  /** How many ids are remembered, besides small whole numbers. */
  rememberedIds: number;
}

/** Sixteen million ids take 128 MB. */
const FEED_LIMITS: FeedLimits = { waitingFeeds: 2 ** 15, waitingRows: 2 ** 21, rememberedIds: 16_000_000 };

/**
 * Writes where each run of equal keys ends, from `ends[1]` on, and returns how many runs there are. `ends[0]` gets the
 * number of rows whose rank is not above that of the row before in their run.
 */
function findRuns(
  words: Int32Array,
  ranks: Uint16Array,
  start: number,
  end: number,
  ends: Uint32Array,
): number {
  let runs = 0;
  let falls = 0;
  let low = words[2 * start];
  let high = words[2 * start + 1];
  let previous = -1;
  for (let row = start; row < end; row++) {
    if (words[2 * row] !== low || words[2 * row + 1] !== high) {
      low = words[2 * row];
      high = words[2 * row + 1];
      ends[++runs] = row;
      previous = -1;
    }
    const rank = ranks[row];
    falls = (falls + ((rank - previous - 1) >>> 31)) | 0;
    previous = rank;
  }
  ends[0] = falls;
  ends[runs + 1] = end;
  return runs + 1;
}

function wordsOf(rows: Rows): Int32Array {
  const keys = rows.feedKeys as BigInt64Array;
  return new Int32Array(keys.buffer, keys.byteOffset, 2 * keys.length);
}

/**
 * Turns chunks that come in any order into whole feeds. A run of rows with other feeds on both sides is
 * taken as whole, and the runs at a chunk's edges wait for their other parts. That is a guess, so every feed that
 * is passed on is remembered: meeting one again proves that the log is scattered, and must be sorted.
 */
export class FeedAssembler {
  /** How many feeds were passed on. */
  feeds = 0;
  private seen: SeenFeeds | undefined;
  /** Each waiting feed's rows in `edges`. */
  private readonly waiting = new Map<bigint, number[]>();
  private readonly edges = new RowBuffer();
  private runEnds = new Uint32Array(0);
  private readonly lastFeedAt = new Float64Array(MAX_RANK + 1);
  private feedsChecked = 0;

  /** `emit` gets the feeds between some offsets into rows, and must copy what it keeps. */
  constructor(
    private readonly settings: { isSorted: boolean; hasRanks: boolean },
    private readonly emit: (rows: Rows, offsets: Uint32Array) => void,
    private readonly limits = FEED_LIMITS,
  ) {
    if (!settings.isSorted) this.seen = new SeenFeeds();
  }

  /** False once there were too many feeds to remember. The caller must then count the distinct ids itself. */
  get isProven(): boolean {
    return this.settings.isSorted || this.seen !== undefined;
  }

  /** Takes chunks of adjacent rows that end at `ends`, and keeps no reference to them. */
  add(rows: Rows, ends: readonly number[] = [rows.ranks.length]): void {
    if (this.runEnds.length <= rows.ranks.length) this.runEnds = new Uint32Array(rows.ranks.length + 1);
    const { runEnds, waiting, limits } = this;
    const words = wordsOf(rows);
    for (let chunk = 0, start = 0; chunk < ends.length; start = ends[chunk++]) {
      const runs = findRuns(words, rows.ranks, start, ends[chunk], runEnds);
      this.hold(rows, start, runEnds[1]);
      if (runs > 1) this.hold(rows, runEnds[runs - 1], runEnds[runs]);
      if (runs > 2) this.pass(rows, runEnds.subarray(1, runs), runEnds[0] === 0);
    }
    while (waiting.size > limits.waitingFeeds || this.edges.size > limits.waitingRows)
      this.release(Math.ceil(waiting.size / 4));
  }

  /** Passes on the feeds that still wait. */
  finish(): void {
    this.release(this.waiting.size);
    if (this.seen?.areAllDistinct() === false) throw new StartOver({ sortByFeed: true });
  }

  private hold(rows: Rows, start: number, end: number): void {
    const { edges } = this;
    const feedKey = (rows.feedKeys as BigInt64Array)[start];
    const held = this.waiting.get(feedKey) ?? [];
    this.waiting.set(feedKey, held);
    for (let row = start; row < end; row++) held.push(edges.size + row - start);
    edges.append(rows, start, end);
    if (held.length <= MAX_RANK) return;
    if (this.settings.hasRanks) this.checkRanks(gather(edges.rows(), Uint32Array.from(held)), 0, held.length);
    throw new FaultFound({ kind: "long-feed", feedKey });
  }

  /** Passes on the `count` feeds that have waited longest. */
  private release(count: number): void {
    if (count === 0) return;
    const { edges, waiting } = this;
    const order = new Uint32Array(edges.size);
    const offsets = new Uint32Array(count + 1);
    let [filled, released] = [0, 0];
    for (const [feedKey, held] of waiting) {
      for (let at = 0; at < held.length; at++) {
        order[filled] = held[at];
        held[at] = filled++ - offsets[released];
      }
      if (released === count) continue;
      offsets[++released] = filled;
      waiting.delete(feedKey);
    }
    const rows = gather(edges.rows(), order);
    edges.empty();
    edges.append(rows, offsets[count], filled);
    this.pass(rows, offsets, false);
  }

  private pass(rows: Rows, offsets: Uint32Array, areRanksRising: boolean): void {
    const { seen } = this;
    const feeds = offsets.length - 1;
    if (seen?.addAll(wordsOf(rows), offsets) === false) throw new StartOver({ sortByFeed: true });
    if (seen && seen.otherCount > this.limits.rememberedIds) this.seen = undefined;
    if (this.settings.hasRanks && !areRanksRising)
      for (let feed = 0; feed < feeds; feed++) this.checkRanks(rows, offsets[feed], offsets[feed + 1]);
    this.feeds += feeds;
    this.emit(rows, offsets);
  }

  private checkRanks({ ranks, feedKeys }: Rows, start: number, end: number): void {
    const feed = ++this.feedsChecked;
    for (let row = start; row < end; row++) {
      if (this.lastFeedAt[ranks[row]] === feed) {
        throw new FaultFound({
          kind: "rank-twice",
          feedKey: (feedKeys as BigInt64Array)[start],
          rank: ranks[row],
        });
      }
      this.lastFeedAt[ranks[row]] = feed;
    }
  }
}
