import { MAX_RANK } from "@feedaudit/contract";
import type { FeedProfiles } from "@feedaudit/logs";
import { sum } from "@feedaudit/logs";
import { checkWhole, inconsistent } from "../counts/laws";

/** What a published digest says about each feed, an entry per feed in each array. */
type Feeds = Record<
  "lengths" | "clickCounts" | "rankSums" | "rankSquareSums" | "clickedRankSums",
  Float64Array
>;

function emptyFeeds(lengths: Float64Array): Feeds {
  const zeros = (): Float64Array => new Float64Array(lengths.length);
  checkWhole("feed_lengths", lengths, 1, MAX_RANK);
  return {
    lengths,
    clickCounts: zeros(),
    rankSums: zeros(),
    rankSquareSums: zeros(),
    clickedRankSums: zeros(),
  };
}

/** Profiles of feeds that list the rank of every row, so may skip ranks. Rows count from 0 across feeds. */
export function profilesFromRows(
  lengths: Float64Array,
  ranks: Float64Array,
  clickedRows: Float64Array,
): FeedProfiles {
  const feeds = emptyFeeds(lengths);
  if (sum(lengths) !== ranks.length) inconsistent("feed_lengths does not add up to the size of served_ranks");
  checkWhole("served_ranks", ranks, 1, MAX_RANK);
  const clicks = new Uint8Array(ranks.length);
  for (const row of checkWhole("clicked_rows", clickedRows, 0, ranks.length - 1)) clicks[row] = 1;
  if (sum(clicks) !== clickedRows.length) inconsistent("clicked_rows lists a row twice");

  for (let feed = 0, row = 0; feed < lengths.length; feed++) {
    for (const end = row + lengths[feed]; row < end; row++) {
      feeds.rankSums[feed] += ranks[row];
      feeds.rankSquareSums[feed] += ranks[row] ** 2;
      feeds.clickCounts[feed] += clicks[row];
      feeds.clickedRankSums[feed] += clicks[row] * ranks[row];
    }
  }
  return pool(feeds);
}

/** Profiles of feeds that serve every rank from 1 to their length. Feeds count from 0. */
export function profilesFromClicks(
  lengths: Float64Array,
  clickedFeeds: Float64Array,
  clickedRanks: Float64Array,
): FeedProfiles {
  const feeds = emptyFeeds(lengths);
  lengths.forEach((length, feed) => {
    feeds.rankSums[feed] = (length * (length + 1)) / 2;
    feeds.rankSquareSums[feed] = (length * (length + 1) * (2 * length + 1)) / 6;
  });
  checkWhole("clicked_ranks", clickedRanks, 1, MAX_RANK);
  checkWhole("clicked_feeds", clickedFeeds, 0, lengths.length - 1).forEach((feed, click) => {
    const rank = clickedRanks[click];
    if (rank > lengths[feed]) inconsistent(`a click at rank ${rank} in a feed of ${lengths[feed]} rows`);
    feeds.clickCounts[feed] += 1;
    feeds.clickedRankSums[feed] += rank;
  });
  return pool(feeds);
}

function pool({ lengths, clickCounts, rankSums, rankSquareSums, clickedRankSums }: Feeds): FeedProfiles {
  const profiles = new Map<string, { feed: number; feeds: number; clickedRankSum: number }>();
  lengths.forEach((length, feed) => {
    const key = `${length} ${clickCounts[feed]} ${rankSums[feed]} ${rankSquareSums[feed]}`;
    const profile = profiles.get(key) ?? { feed, feeds: 0, clickedRankSum: 0 };
    profile.feeds += 1;
    profile.clickedRankSum += clickedRankSums[feed];
    profiles.set(key, profile);
  });
  const pooled = [...profiles.values()];
  const shared = (column: Float64Array): Float64Array =>
    Float64Array.from(pooled, ({ feed }) => column[feed]);
  return {
    lengths: shared(lengths),
    clickCounts: shared(clickCounts),
    rankSums: shared(rankSums),
    rankSquareSums: shared(rankSquareSums),
    feeds: Float64Array.from(pooled, (profile) => profile.feeds),
    clickedRankSums: Float64Array.from(pooled, (profile) => profile.clickedRankSum),
  };
}
