import type { Cells, FeedProfiles } from "../tally/tally";
import { span, sum } from "../tally/totals";
import { areRowsThinned } from "./thinned-rows";

/** Whether click-free feeds, or unclicked rows, were removed from the log. */
export interface ClickFilter {
  status: "ok";
  verdict: "unfiltered" | "filtered-on-clicks";
  clickFreeFeeds: number;
  /** `feeds × exp(−mean clicks per feed)`: what independent clicks would leave. */
  expectedClickFreeFeeds: number;
  /** The clicks that a feed needed to be kept: 1, or 2 for two or more. It is 0 where feeds were kept, whole or not. */
  minClicks: 0 | 1 | 2;
  /** A number of clicks, 2 or more, that many feeds reach and hardly any pass, as under a budget. */
  clickLimit?: number;
  message: string;
}

const THINNED =
  "Feeds skip ranks just as if every clicked row had been kept and the others sampled, which distorts click rates. Export every served row. If rows were chosen by their item and not their click, pass `force`.";

/** Finding none when this many are expected has a chance of exp(−10), or 1 in 22,000. */
const SUSPICIOUS = 10;
/** A filter can let strays through, up to this share of the feeds expected. */
const STRAYS = 0.05;
/** Readers who stop at their first click nearly always find one, so with no second click the share must be smaller. */
const STRAYS_WITH_ONE_CLICK = 0.01;

/** A limit shows when it holds back this many feeds and this share of all, and lets under this share of them through. */
const LIMIT = { feeds: 30, share: 0.01, passing: 0.2 };

/** Independent clicks thin out about as a Poisson count does, and more slowly if readers differ. */
function findClickLimit({ lengths, clickCounts, feeds }: FeedProfiles): number | undefined {
  const fewest = Math.max(LIMIT.feeds, LIMIT.share * sum(feeds));
  // By limit: the feeds with one click fewer, as many, and one more.
  const near = Array.from({ length: span(clickCounts) }, () => [0, 0, 0]);
  clickCounts.forEach((clicks, profile) => {
    // A short feed runs out of rows, whatever its reader would do.
    const last = Math.min(clicks + 1, lengths[profile] / 2, near.length - 1);
    for (let limit = Math.max(2, clicks - 1); limit <= last; limit++)
      near[limit][clicks - limit + 1] += feeds[profile];
  });
  for (const [limit, [under, at, over]] of near.entries()) {
    const expected = under > 0 ? (at * at * limit) / (under * (limit + 1)) : 0;
    if (expected >= fewest && over < LIMIT.passing * Math.min(at, expected)) return limit;
  }
  return undefined;
}

/** A feed's click count is a collider: selecting on it makes independent clicks look like a cascade. */
export function checkClickFilter(profiles: FeedProfiles, cells: Cells): ClickFilter {
  const { clickCounts, feeds } = profiles;
  const feedsWith = (clicks: number): number =>
    sum(feeds.filter((_, profile) => clickCounts[profile] === clicks));
  const [allFeeds, clickFreeFeeds, oneClickFeeds] = [sum(feeds), feedsWith(0), feedsWith(1)];
  const meanClicks = sum(feeds.map((count, profile) => count * clickCounts[profile])) / Math.max(1, allFeeds);
  const expectedClickFreeFeeds = allFeeds * Math.exp(-meanClicks);
  const clickLimit = findClickLimit(profiles);
  const counts = { clickFreeFeeds, expectedClickFreeFeeds, ...(clickLimit && { clickLimit }) };
  if (areRowsThinned(cells, profiles))
    return { status: "ok", verdict: "filtered-on-clicks", ...counts, minClicks: 0, message: THINNED };
  const strays = clickFreeFeeds + oneClickFeeds === allFeeds ? STRAYS_WITH_ONE_CLICK : STRAYS;
  if (
    expectedClickFreeFeeds < SUSPICIOUS ||
    clickFreeFeeds > strays * (expectedClickFreeFeeds - SUSPICIOUS)
  ) {
    const message = "Nothing shows that click-free feeds were removed.";
    return { status: "ok", verdict: "unfiltered", ...counts, minClicks: 0, message };
  }
  const minClicks = oneClickFeeds <= STRAYS * meanClicks * expectedClickFreeFeeds ? 2 : 1;
  const [found, expected] = [clickFreeFeeds, expectedClickFreeFeeds].map((count) =>
    Math.round(count).toLocaleString("en"),
  );
  const seen = clickFreeFeeds === 0 ? "Every feed has a click" : `Every feed but ${found} has a click`;
  const message = `${seen}, where about ${expected} without one would be expected. Keeping only clicked feeds imitates a cascade.`;
  return { status: "ok", verdict: "filtered-on-clicks", ...counts, minClicks, message };
}
