import { LimitError, MAX_RANK } from "@feedaudit/contract";
import { emptyMarks } from "../input/rank-marks";
import { PairSums } from "./pair-sums";
import { type CheckedRows, type CheckedTarget, NOT_SHOWN } from "./target-ranks";

/** Every permutation of 1,400 ranks fits, in about 70 MB. */
const MAX_MOVES = 2_000_000;

const TABLES = ["rows", "rewards", "pastEnd", "unserved", "unservedByQuery"] as const;

/** What one target does with a log's rows, summed by served rank and target rank, which is all that a value needs. */
export class TargetMoves {
  readonly rows = new PairSums();
  readonly rewards = new PairSums();
  /** The rewards that go below the end of their own feed, where a reader's scrolling may have set that end. */
  readonly pastEnd = new PairSums();
  /** Runs of slots that hold items their feed never served, by first and last rank. */
  readonly unserved = new PairSums();
  /** The same slots, by query and the first rank of their run. */
  readonly unservedByQuery = new PairSums();
  /** Feeds where the target has no rank at all, and those of them that have one row. */
  blankFeeds = 0;
  blankSingles = 0;
  /** Rows that the target gives no rank. */
  unrankedRows = 0;
  /** Whether the target's slots were given, so that nothing is inferred from its ranks. */
  hasSlots = false;
  usedScores = false;

  /** With `endsAreServed`, the target gets no slot below the last of each feed. */
  constructor(private readonly endsAreServed: boolean) {}

  /** Adds the rows from `start` to `end`, which are one feed that was served down to `depth`. */
  addFeed(served: CheckedRows, target: CheckedTarget, start: number, end: number, depth: number): void {
    const { ranks, rewards, offsets } = served;
    const targets = target.ranks;
    const cut = this.endsAreServed ? depth : MAX_RANK;
    let ranked = 0;
    let last = 0;
    for (let row = start; row < end; row++) {
      const rank = targets[row];
      const to = rank > cut ? NOT_SHOWN : rank;
      if (rank !== NOT_SHOWN) ranked++;
      if (rank > last) last = rank;
      this.rows.add(ranks[row], to, 1);
      if (rewards[row] === 0) continue;
      this.rewards.add(ranks[row], to, rewards[row]);
      if (to > depth) this.pastEnd.add(ranks[row], to, Math.abs(rewards[row]));
    }
    this.unrankedRows += end - start - ranked;
    const slots = target.slots?.[start];
    if (!offsets) {
      if (slots !== undefined) this.addLoneRow(ranks[start], last, slots);
    } else if (slots !== undefined && slots > ranked)
      this.addUnserved(served, target, start, end, depth, slots - ranked);
    else if (slots === undefined && !target.scores && last > ranked)
      this.addGaps(served, target, start, end, depth, last);
    if (offsets && ranked === 0 && !slots) {
      this.blankFeeds++;
      if (end - start === 1) this.blankSingles++;
    }
  }

  endBatch({ slots, scores }: CheckedTarget): void {
    this.hasSlots ||= slots !== undefined;
    this.usedScores ||= scores !== undefined;
    if (this.rows.size <= MAX_MOVES) return;
    throw new LimitError(
      "A re-ranking may hold 2,000,000 different pairs of served and target rank. Keep only the top 1,400 ranks of each feed.",
    );
  }

  merge(other: TargetMoves): void {
    for (const name of TABLES) this[name].merge(other[name]);
    for (const name of ["blankFeeds", "blankSingles", "unrankedRows"] as const) this[name] += other[name];
    this.hasSlots ||= other.hasSlots;
    this.usedScores ||= other.usedScores;
  }

  /** By rank, down to `depth`: the slots that hold an item their feed never served. */
  unservedByRank(depth: number): Float64Array {
    const { firsts, seconds, sums } = this.unserved.pairs();
    const slots = new Float64Array(depth + 2);
    sums.forEach((runs, at) => {
      slots[Math.min(firsts[at], depth + 1)] += runs;
      slots[Math.min(seconds[at], depth) + 1] -= runs;
    });
    for (let rank = 1; rank <= depth; rank++) slots[rank] += slots[rank - 1];
    return slots.subarray(0, -1).map((count) => Math.max(0, count));
  }

  private addRun(query: number | undefined, first: number, length: number): void {
    this.unserved.add(first, Math.min(first + length - 1, MAX_RANK), 1);
    if (query) this.unservedByQuery.add(query, Math.min(first, MAX_RANK), length);
  }

  /** Without feed ids, each row at the top stands for one feed, and each row with a target rank fills a slot. */
  private addLoneRow(rank: number, target: number, slots: number): void {
    if (rank === 1 && slots > 0) this.addRun(undefined, 1, slots);
    if (target !== NOT_SHOWN) this.unserved.add(target, target, -1);
  }

  /** The target has `missing` more items than the feed served. They take the highest ranks that are free. */
  private addUnserved(
    { queries }: CheckedRows,
    { ranks }: CheckedTarget,
    start: number,
    end: number,
    depth: number,
    missing: number,
  ): void {
    const filled = emptyMarks();
    for (let row = start; row < end; row++) filled.add(ranks[row]);
    let left = missing;
    for (let rank = 1; rank <= depth && left > 0; rank++) {
      if (filled.has(rank)) continue;
      this.addRun(queries?.[start], rank, 1);
      left--;
    }
    if (left > 0 && !this.endsAreServed) this.addRun(queries?.[start], depth + 1, left);
  }

  /** Ranks above its `last` that the target skips although the log does not. */
  private addGaps(
    { ranks, queries }: CheckedRows,
    target: CheckedTarget,
    start: number,
    end: number,
    depth: number,
    last: number,
  ): void {
    const filled = emptyMarks();
    let below = last - depth;
    for (let row = start; row < end; row++) {
      filled.add(target.ranks[row]);
      if (target.ranks[row] > depth) below--;
    }
    for (let row = start; row < end; row++)
      if (ranks[row] < last && !filled.has(ranks[row])) this.addRun(queries?.[start], ranks[row], 1);
    if (below > 0 && !this.endsAreServed) this.addRun(queries?.[start], depth + 1, below);
  }
}
