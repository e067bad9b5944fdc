import { times } from "../algebra";
import type { Placings } from "./evidence";

export const FEATURES = 9;

/** What the prior follows: columns with an entry for each item. */
export interface Features {
  columns: Float64Array[];
  /** The first so many entries each stand for many items, whose mean appeal is exactly the prior's. */
  pools: number;
}

/**
 * `FEATURES` columns with an entry for each item. A ranker puts better items higher, so the prior follows an item's standing,
 * its mean log rank. Standing says more the more often it was measured, hence the products with impressions.
 * They are many so that nothing of the ranker's skill is left to pass for position bias.
 * The first `lastRank` entries are those of an item served once at each rank, whatever the placings say.
 */
export function featuresOf({ impressions, logRanks, inverseRanks }: Placings, lastRank: number): Features {
  const features = Array.from({ length: FEATURES }, () => new Float64Array(impressions.length));
  const middle = Math.log(lastRank) / 2;
  for (let item = 0; item < impressions.length; item++) {
    const isPool = item < lastRank;
    const served = isPool ? 1 : impressions[item];
    const standing = (isPool ? Math.log(item + 1) : logRanks[item] / served) - middle;
    const thin = 1 / Math.sqrt(served);
    const popularity = Math.log(served) / 4;
    features[0][item] = 1;
    features[1][item] = standing;
    features[2][item] = standing * standing;
    features[3][item] = thin;
    features[4][item] = thin * standing;
    features[5][item] = thin * standing * standing;
    features[6][item] = popularity;
    features[7][item] = popularity * standing;
    features[8][item] = isPool ? 0 : Math.log(inverseRanks[item] / served) + standing + middle;
  }
  return { columns: features, pools: lastRank };
}

/**
 * Two numbers for each item: 1, and its standing, drawn toward the mean as far as few impressions leave it in doubt.
 * Judgments use these, so that of two items without clicks to go by, the one served higher is judged better.
 * With queries, two more follow how steadily it is served, since a ranker drops a doubtful result off the page.
 */
export function standingsOf(
  { impressions, logRanks, inverseRanks }: Placings,
  queries?: Int32Array,
): Features {
  const items = impressions.length;
  let [sum, squares, inverses, within, repeats] = [0, 0, 0, 0, 0];
  for (let item = 0; item < items; item++) {
    const standing = logRanks[item] / impressions[item];
    sum += standing;
    squares += standing * standing;
    inverses += 1 / impressions[item];
    // The gap between a geometric and a harmonic mean is about half the variance of the logs.
    within += 2 * impressions[item] * (Math.log(inverseRanks[item] / impressions[item]) + standing);
    repeats += impressions[item] - 1;
  }
  const noise = repeats > 0 ? Math.max(0, within) / repeats : 0;
  const spread = squares / items - (sum / items) ** 2;
  const doubt = noise / Math.max(spread - (noise * inverses) / items, 0.1 * spread, 1e-9);
  const standings = new Float64Array(items);
  for (let item = 0; item < items; item++)
    standings[item] = (logRanks[item] - (impressions[item] * sum) / items) / (impressions[item] + doubt);
  const columns = [new Float64Array(items).fill(1), standings];
  if (!queries) return { columns, pools: 0 };
  const steadiness = sharesOfMost(impressions, queries);
  return {
    columns: [...columns, steadiness, times(steadiness, standings, new Float64Array(items))],
    pools: 0,
  };
}

/** Each item's impressions over those of its query's most served item, less 1. */
function sharesOfMost(impressions: Float64Array, queries: Int32Array): Float64Array {
  const most = new Float64Array(queries.reduce((last, query) => Math.max(last, query), 0) + 1);
  for (let item = 0; item < queries.length; item++)
    most[queries[item]] = Math.max(most[queries[item]], impressions[item]);
  const shares = new Float64Array(queries.length);
  for (let item = 0; item < queries.length; item++)
    shares[item] = impressions[item] / most[queries[item]] - 1;
  return shares;
}
