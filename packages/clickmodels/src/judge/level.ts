import { clamp, sumOf } from "../algebra";
import { checkLength, checkWhole } from "../input/checks";

/** What every relevance is multiplied by, and the least and the most that this could be. */
export interface Level {
  estimate: number;
  low: number;
  high: number;
}

/**
 * Feeds that differ in appeal, or readers in keenness, hide more unclicked feeds than like ones would.
 * This many times the odds covers a keenness whose log has a standard deviation of 1.
 */
const UNEVENNESS = 4;
/** With fewer spare clicks for each feed, readers pick a fixed number, and the counts say nothing of the level. */
const LEAST_SPARE_CLICKS = 0.01;

/** The mean of a binomial count, given that it is `least` or more. `tries` need not be whole. */
function truncatedMean(chance: number, tries: number, least: number): number {
  let [share, total, clicks] = [1, 0, 0];
  for (let count = least; share > 1e-12 * total; count++) {
    total += share;
    clicks += share * count;
    share *= ((tries - count) * chance) / ((count + 1) * (1 - chance));
  }
  return clicks / total;
}

/**
 * For a log of only the feeds with a click, or with several: the click rate of all feeds over that of those kept.
 * Feeds with more clicks than the least show how many had fewer, if rows are clicked independently. Readers who stop
 * leave fewer such feeds with none missing, so the ratio may always be 1.
 * `squaredChances` is the sum over the kept rows, which says among how many rows a feed's clicks are shared.
 */
export function levelOfKept(feedsByClicks: ArrayLike<number>, squaredChances: number): Level {
  checkLength("feedsByClicks", feedsByClicks);
  checkWhole("feedsByClicks", feedsByClicks, 0, Number.MAX_SAFE_INTEGER);
  const counts = Array.from(feedsByClicks);
  const least = counts.findIndex((count) => count > 0);
  const feeds = sumOf(counts);
  const mean = counts.reduce((sum, count, clicks) => sum + count * clicks, 0) / feeds;
  if (least < 1 || mean > 30) return { estimate: 1, low: 1, high: 1 };
  if (mean < least + LEAST_SPARE_CLICKS) return { estimate: 1, low: LEAST_SPARE_CLICKS ** 2, high: 1 };
  const tries = clamp((feeds * mean * mean) / squaredChances, mean + 1, 1000);
  let [below, above] = [0, mean];
  while (above - below > 1e-9) {
    const rate = (below + above) / 2;
    if (truncatedMean(rate / tries, tries, least) < mean) below = rate;
    else above = rate;
  }
  const estimate = above / mean;
  return { estimate, low: estimate / (estimate + UNEVENNESS * (1 - estimate)), high: 1 };
}
