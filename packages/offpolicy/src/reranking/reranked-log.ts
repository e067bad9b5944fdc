import { MAX_RANK } from "@feedaudit/contract";
import { scramble } from "../statistics/hashes";
import { addToReader, emptyReaderSums, mergeReaderSums, type ReaderSums } from "../statistics/reader-sums";
import { FeedSample, type SampledFeeds } from "./feed-sample";
import { PairSums } from "./pair-sums";
import { TargetMoves } from "./target-moves";
import { type CheckedRows, type CheckedTarget, NOT_SHOWN } from "./target-ranks";

const SUMS = [
  "units",
  "rewardedUnits",
  "uncoveredUnits",
  "rows",
  "absoluteRewards",
  "rewardSquares",
] as const;

/** About 25 MB and 12 MB with one target. */
const REWARDS_KEPT = 2 ** 19;
const ROWS_KEPT = 2 ** 18;

/** Sampled rows. `ranks` has the served ones, and then each target's. */
export interface SampledRows extends SampledFeeds {
  ranks: Uint16Array[];
  rewards: Float64Array;
}

/** A log and its re-rankings, reduced to what can be valued under any exposure. */
export class RerankedLog {
  readonly targets: TargetMoves[];
  /** Feeds, or rows where there are no feeds. */
  units = 0;
  rewardedUnits = 0;
  /** Those that some target does not cover. They count towards nothing else, so that all targets meet the same feeds. */
  uncoveredUnits = 0;
  rows = 0;
  /** The lowest rank that was served. No target gets a slot below it. */
  depth = 0;
  /** These two include 0, which an unseen row earns. */
  lowestReward = 0;
  highestReward = 0;
  absoluteRewards = 0;
  rewardSquares = 0;
  readonly feedsByLength = new PairSums();
  readonly feedsByQuery = new PairSums();
  /** Only the number of feeds. Their values, which depend on exposure, come from the sample. */
  feedsByReader: ReaderSums | undefined;
  /** Rows with a reward, for how a feed's rewards vary together. Large rewards are the last to be thinned out. */
  private readonly rewarded: FeedSample;
  /** All the rows of some feeds: a click, the ranks, an item, and each target's score. */
  private readonly whole: FeedSample;

  constructor(
    targets: number,
    private readonly endsAreServed: boolean,
  ) {
    this.targets = Array.from({ length: targets }, () => new TargetMoves(endsAreServed));
    this.rewarded = new FeedSample(2 + targets);
    this.whole = new FeedSample(3 + 2 * targets);
  }

  add(served: CheckedRows, targets: CheckedTarget[], memoryShare: number): void {
    const { ranks, offsets } = served;
    if (served.readers) this.feedsByReader ??= emptyReaderSums(1);
    const feeds = offsets ? offsets.length - 1 : ranks.length;
    for (let feed = 0; feed < feeds; feed++) {
      const start = offsets ? offsets[feed] : feed;
      const end = offsets ? offsets[feed + 1] : feed + 1;
      if (end > start) this.addFeed(served, targets, feed, start, end);
      this.fitSamples(memoryShare);
    }
    for (const [index, target] of targets.entries()) this.targets[index].endBatch(target);
  }

  merge(other: RerankedLog): void {
    for (const [index, target] of this.targets.entries()) target.merge(other.targets[index]);
    for (const name of SUMS) this[name] += other[name];
    this.feedsByLength.merge(other.feedsByLength);
    this.feedsByQuery.merge(other.feedsByQuery);
    this.feedsByReader = mergeReaderSums(this.feedsByReader, other.feedsByReader);
    this.rewarded.merge(other.rewarded);
    this.whole.merge(other.whole);
    this.fitSamples(1);
    this.depth = Math.max(this.depth, other.depth);
    this.lowestReward = Math.min(this.lowestReward, other.lowestReward);
    this.highestReward = Math.max(this.highestReward, other.highestReward);
  }

  /** The rows that have a reward, or all the rows of some feeds with their clicks as rewards. */
  sampled(kind: "rewarded" | "whole"): SampledRows {
    const sample = this[kind];
    const ranks = Array.from({ length: 1 + this.targets.length }, (_, side) => {
      const column = new Uint16Array(sample.column(1 + side));
      for (let row = 0; row < column.length; row++) if (column[row] > this.depth) column[row] = NOT_SHOWN;
      return column;
    });
    return { ...sample.sampled(), ranks, rewards: sample.column(0) };
  }

  /** For the rows of `sampled("whole")`. */
  sampledItems(): Float64Array {
    return this.whole.column(2 + this.targets.length);
  }

  /** The same, highest first. A target given as ranks scores a row by its rank alone. */
  sampledScores(target: number): Float64Array {
    return this.whole.column(3 + this.targets.length + target);
  }

  private fitSamples(memoryShare: number): void {
    this.rewarded.fitWithin(memoryShare * REWARDS_KEPT);
    this.whole.fitWithin(memoryShare * ROWS_KEPT);
  }

  private addFeed(
    served: CheckedRows,
    targets: CheckedTarget[],
    feed: number,
    start: number,
    end: number,
  ): void {
    const { ranks, rewards, offsets } = served;
    let depth = 0;
    let rewarded = 0;
    let squares = 0;
    for (let row = start; row < end; row++) {
      if (ranks[row] > depth) depth = ranks[row];
      if (rewards[row] === 0) continue;
      rewarded++;
      squares += rewards[row] * rewards[row];
    }
    if (depth > this.depth) this.depth = depth;
    for (let index = 0; index < targets.length; index++) {
      if (!Number.isNaN(targets[index].slots?.[start])) continue;
      this.uncoveredUnits++;
      return;
    }
    if (!offsets) depth = MAX_RANK;
    for (let index = 0; index < targets.length; index++)
      this.targets[index].addFeed(served, targets[index], start, end, depth);
    this.units++;
    this.rows += end - start;
    if (offsets) this.feedsByLength.add(end - start, 0, 1);
    const query = served.queries?.[start] ?? 0;
    if (query > 0) this.feedsByQuery.add(query, 0, 1);
    const reader = served.readers?.[start] ?? 0;
    if (this.feedsByReader) addToReader(this.feedsByReader, reader, [0]);

    const hash = served.feedHashes?.[feed] ?? scramble(this.units);
    const cut = this.endsAreServed ? depth : MAX_RANK;
    let at = this.whole.offer(hash, 1, query, end - start, reader);
    for (let row = start; at >= 0 && row < end; row++) {
      const { values } = this.whole;
      values[at++] = (served.clicks ?? rewards)[row] > 0 ? 1 : 0;
      at = writeRanks(values, at, ranks[row], targets, row, cut);
      values[at++] = served.items?.[row] ?? -1;
      for (const target of targets) values[at++] = target.scores?.[row] ?? -(target.ranks[row] || Infinity);
    }
    if (rewarded === 0) return;
    this.rewardedUnits++;
    this.rewardSquares += squares;
    at = this.rewarded.offer(hash, squares, query, rewarded, reader);
    for (let row = start; row < end; row++) {
      const reward = rewards[row];
      if (reward === 0) continue;
      this.absoluteRewards += Math.abs(reward);
      this.lowestReward = Math.min(this.lowestReward, reward);
      this.highestReward = Math.max(this.highestReward, reward);
      if (at < 0) continue;
      this.rewarded.values[at] = reward;
      at = writeRanks(this.rewarded.values, at + 1, ranks[row], targets, row, cut);
    }
  }
}

/** Writes a row's served rank and then each target's, and returns the place after them. */
function writeRanks(
  values: Float64Array,
  at: number,
  served: number,
  targets: CheckedTarget[],
  row: number,
  cut: number,
): number {
  values[at] = served;
  for (let index = 0; index < targets.length; index++) {
    const rank = targets[index].ranks[row];
    values[at + 1 + index] = rank > cut ? NOT_SHOWN : rank;
  }
  return at + 1 + targets.length;
}
