import { Paths } from "../readers/paths";
import type { Reader } from "../readers/reader";
import type { Reordered } from "./targets";

/** Feeds as served and under each target. */
export interface RerankedFeeds {
  ranks: Uint16Array;
  appeals: Float64Array;
  targets: Pick<Reordered, "ranks" | "sources">[];
}

export function discountAt(rank: number): number {
  return rank === 0 ? 0 : 1 / Math.log2(1 + rank);
}

/**
 * What one feed would earn in another order, from its own clicks: the model's value for that order, plus each click's
 * surprise times a weight. The weights are those at which an error in any appeal cancels, so the clicks decide and the
 * model only carries them across. Under the position model, this is each click times the ratio of its two exposures.
 */
export class FeedValuer {
  private readonly served: Paths;
  private readonly target: Paths;
  private readonly ones: Float64Array;
  private readonly appeals: Float64Array;
  private readonly targetSlopes: Float64Array;
  private readonly slopes: Float64Array;
  private readonly weights: Float64Array;

  constructor(reader: Reader, longest: number) {
    this.served = new Paths(reader, longest);
    this.target = new Paths(reader, longest);
    this.ones = new Float64Array(longest).fill(1);
    this.appeals = new Float64Array(longest);
    this.targetSlopes = new Float64Array(longest);
    this.slopes = new Float64Array(longest);
    this.weights = new Float64Array(longest);
  }

  /** The clicks that this model expects on a logged feed, as served. */
  expect({ ranks, appeals }: RerankedFeeds): Float64Array {
    this.served.descend(ranks, appeals, 0, ranks.length);
    return this.served.chances.slice(0, ranks.length);
  }

  /**
   * Writes the logged clicks of the feed at the places `start` to `end`, then its value under each target, and then
   * the discounted cumulative gain of each of those orders.
   */
  value(
    feeds: RerankedFeeds,
    clicks: ArrayLike<number>,
    start: number,
    end: number,
    into: Float64Array,
  ): void {
    const { served, target, appeals, targetSlopes, slopes } = this;
    const orders = feeds.targets.length + 1;
    served.descend(feeds.ranks, feeds.appeals, start, end);
    into[0] = 0;
    for (let place = start; place < end; place++) into[0] += clicks[place];
    for (let row = 0; row < end - start; row++) slopes[row] = discountAt(feeds.ranks[start + row]);
    into[orders] = this.gain(feeds, clicks, start, end);
    for (let at = 0; at < feeds.targets.length; at++) {
      const { sources } = feeds.targets[at];
      const ranks = feeds.targets[at].ranks.subarray(start, end);
      let shown = 0;
      for (; shown < ranks.length && ranks[shown] > 0; shown++)
        appeals[shown] = feeds.appeals[start + sources[start + shown]];
      const expected = target.descend(ranks, appeals, 0, shown);
      target.ascend(ranks, appeals, 0, shown, this.ones, targetSlopes, "slopes");
      for (let row = 0; row < ranks.length; row++)
        slopes[sources[start + row]] = row < shown ? targetSlopes[row] : 0;
      into[at + 1] = expected + this.surprise(feeds, clicks, start, end);
      for (let row = 0; row < ranks.length; row++) slopes[sources[start + row]] = discountAt(ranks[row]);
      into[orders + at + 1] = this.gain(feeds, clicks, start, end);
    }
  }

  /** The appeals times `slopes`, which hold their discounts, as the clicks correct them. */
  private gain(feeds: RerankedFeeds, clicks: ArrayLike<number>, start: number, end: number): number {
    let expected = 0;
    for (let row = 0; row < end - start; row++) expected += this.slopes[row] * feeds.appeals[start + row];
    return expected + this.surprise(feeds, clicks, start, end);
  }

  /** What the clicks add to a value that grows with each appeal at the rate in `slopes`. */
  private surprise(feeds: RerankedFeeds, clicks: ArrayLike<number>, start: number, end: number): number {
    const { served, weights, slopes } = this;
    served.ascend(feeds.ranks, feeds.appeals, start, end, weights, slopes, "rewards");
    let total = 0;
    for (let row = 0; row < end - start; row++)
      total += weights[row] * (clicks[start + row] - served.chances[row]);
    return total;
  }
}
