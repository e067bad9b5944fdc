import { FEW_REWARDED } from "./margins";
import { totalOf } from "./metric";
import { type ChangedQueries, changedQueries, emptyQuery, type QuerySums } from "./query-changes";
import type { SampledRows } from "./reranked-log";
import { type Moves, SERVED, type Side } from "./summary";
import type { Valuation } from "./valuation";

/** The sampled feeds of each query, by index. */
function feedsByQuery({ queries }: SampledRows, wanted: Map<number, unknown>): Map<number, number[]> {
  const feeds = new Map([...wanted.keys()].map((query): [number, number[]] => [query, []]));
  for (let feed = 0; feed < queries.length; feed++) feeds.get(queries[feed])?.push(feed);
  return feeds;
}

/** The rows of some sampled feeds, as moves that each sum what `worth` gives. */
function movesIn(
  { offsets, ranks }: SampledRows,
  feeds: number[],
  side: number,
  worth: (feed: number, row: number) => number,
): Moves {
  const size = feeds.reduce((sum, feed) => sum + offsets[feed + 1] - offsets[feed], 0);
  const moves = { from: new Uint16Array(size), to: new Uint16Array(size), sums: new Float64Array(size) };
  let at = 0;
  for (const feed of feeds) {
    for (let row = offsets[feed]; row < offsets[feed + 1]; row++, at++) {
      moves.from[at] = ranks[SERVED][row];
      moves.to[at] = ranks[side][row];
      moves.sums[at] = worth(feed, row);
    }
  }
  return moves;
}

/** The queries that gain and lose most under one side, if the log has queries. */
export function valueByQuery(valuation: Valuation, side: number, level: number): ChangedQueries | undefined {
  const { log, rewarded, whole, sides } = valuation.summary;
  if (log.feedsByQuery.size === 0) return undefined;
  const queries = new Map<number, QuerySums>();
  const counted = log.feedsByQuery.pairs();
  counted.firsts.forEach((query, at) => {
    if (counted.sums[at] >= FEW_REWARDED) queries.set(query, emptyQuery(query, counted.sums[at]));
  });
  const contrast = { a: side, b: SERVED, multiple: 1 };
  const changes = valuation.byFeed(contrast);
  const logged = valuation.byFeed({ a: SERVED, b: SERVED, multiple: 0 });
  const rewardedFeeds = feedsByQuery(rewarded, queries);
  const { trust } = valuation.metric;
  const wholeFeeds = trust && feedsByQuery(whole(), queries);
  const sideOf = ({ query, feeds }: QuerySums, index: number): Side => {
    const sampled = wholeFeeds?.get(query) ?? [];
    const { weights, rewards } = rewarded;
    return {
      ...sides[SERVED],
      rewards: movesIn(
        rewarded,
        rewardedFeeds.get(query) ?? [],
        index,
        (feed, row) => weights[feed] * rewards[row],
      ),
      ...(trust && { rows: movesIn(whole(), sampled, index, () => feeds / sampled.length) }),
    };
  };
  for (const sums of queries.values()) {
    for (const feed of rewardedFeeds.get(sums.query) ?? []) {
      const weight = rewarded.weights[feed];
      sums.rewardedFeeds++;
      sums.logged += weight * logged[feed];
      sums.change += weight * changes[feed];
      sums.squares += (weight * changes[feed]) ** 2;
    }
    if (!wholeFeeds || sums.rewardedFeeds < FEW_REWARDED) continue;
    // Under trust, rows without a click count too, and only the sample has those.
    if (wholeFeeds.get(sums.query)?.length === 0) queries.delete(sums.query);
    else
      sums.change =
        totalOf(sideOf(sums, side), valuation.metric) - totalOf(sideOf(sums, SERVED), valuation.metric);
  }
  const ceilings = valuation.ceilings();
  const unserved = log.targets[side - 1].unservedByQuery.pairs();
  unserved.firsts.forEach((query, at) => {
    const sums = queries.get(query);
    if (!sums) return;
    const looks = unserved.sums[at] * (ceilings[unserved.seconds[at]] ?? 0);
    sums.below -= looks * log.lowestReward;
    sums.above += looks * log.highestReward;
  });
  const widening = log.feedsByReader ? valuation.scatter(contrast, level).widening : 1;
  return changedQueries(
    queries.values(),
    level,
    { ...valuation.spread(contrast), widening },
    (sums, critical) => valuation.exposureError(sideOf(sums, side), sideOf(sums, SERVED), 1, critical),
  );
}
