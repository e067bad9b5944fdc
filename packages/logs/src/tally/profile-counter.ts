import { KeyIndex } from "./key-index";
import type { FeedProfiles } from "./tally";

const WORD = 2 ** 32;
const COLUMNS = ["lengths", "clickCounts", "rankSums", "rankSquareSums", "feeds", "clickedRankSums"] as const;
const FEEDS = COLUMNS.indexOf("feeds");
const CLICKED_RANK_SUM = COLUMNS.indexOf("clickedRankSums");

/** Counts feeds by profile: (length, click count, sum of ranks, sum of squared ranks). */
export class ProfileCounter {
  // A profile is wider than 64 bits, so each index numbers a part of it for the next.
  private readonly squares = new KeyIndex();
  private readonly sums = new KeyIndex();
  private readonly profiles = new KeyIndex();
  private readonly values: number[] = [];
  /** Most feeds serve the same ranks as the one before. */
  private readonly last = { rankSum: -1, squareSum: -1, sums: 0 };

  add(
    length: number,
    clicks: number,
    rankSum: number,
    squareSum: number,
    feeds: number,
    clickedSum: number,
  ): void {
    const { last } = this;
    if (rankSum !== last.rankSum || squareSum !== last.squareSum) {
      const squares = this.squares.indexOf(squareSum >>> 0, Math.floor(squareSum / WORD));
      last.sums = this.sums.indexOf(rankSum, squares);
      last.rankSum = rankSum;
      last.squareSum = squareSum;
    }
    const at = COLUMNS.length * this.profiles.indexOf(last.sums, (length << 16) | clicks);
    if (at === this.values.length) this.values.push(length, clicks, rankSum, squareSum, 0, 0);
    this.values[at + FEEDS] += feeds;
    this.values[at + CLICKED_RANK_SUM] += clickedSum;
  }

  addAll({ lengths, clickCounts, rankSums, rankSquareSums, feeds, clickedRankSums }: FeedProfiles): void {
    lengths.forEach((length, at) => {
      this.add(length, clickCounts[at], rankSums[at], rankSquareSums[at], feeds[at], clickedRankSums[at]);
    });
  }

  /** Sorted by profile, so that sums over them do not depend on the order of the log. */
  finish(): FeedProfiles {
    const { values } = this;
    const starts = Float64Array.from(
      { length: this.profiles.size },
      (_, profile) => COLUMNS.length * profile,
    );
    starts.sort((first, second) => {
      let column = 0;
      while (column < FEEDS - 1 && values[first + column] === values[second + column]) column++;
      return values[first + column] - values[second + column];
    });
    const [lengths, clickCounts, rankSums, rankSquareSums, feeds, clickedRankSums] = COLUMNS.map(
      (_, column) => starts.map((start) => values[start + column]),
    );
    return { lengths, clickCounts, rankSums, rankSquareSums, feeds, clickedRankSums };
  }
}
