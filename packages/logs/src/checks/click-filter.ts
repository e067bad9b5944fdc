import type { FeedProfiles } from "../tally/tally";

/** Whether click-free feeds were removed from the log. */
export interface ClickFilter {
  status: "ok";
  verdict: "unfiltered" | "filtered-on-clicks";
  clickFreeFeeds: number;
  /** `feeds × exp(−mean clicks per feed)`: what independent clicks would leave. */
  expectedClickFreeFeeds: number;
  message: string;
}

/** Finding none when this many are expected has a chance of exp(−10), or 1 in 22,000. */
const SUSPICIOUS = 10;

/** A feed's click count is a collider: selecting on it makes independent clicks look like a cascade. */
export function checkClickFilter({ clickCounts, feeds }: FeedProfiles): ClickFilter {
  let allFeeds = 0;
  let clicks = 0;
  let clickFreeFeeds = 0;
  clickCounts.forEach((clickCount, profile) => {
    allFeeds += feeds[profile];
    clicks += feeds[profile] * clickCount;
    if (clickCount === 0) clickFreeFeeds += feeds[profile];
  });
  const expectedClickFreeFeeds = allFeeds * Math.exp(-clicks / Math.max(1, allFeeds));
  const counts = { clickFreeFeeds, expectedClickFreeFeeds };
  if (clickFreeFeeds > 0 || expectedClickFreeFeeds < SUSPICIOUS) {
    return {
      status: "ok",
      verdict: "unfiltered",
      ...counts,
      message: "Nothing shows that click-free feeds were removed.",
    };
  }
  const message =
    `Every feed has a click, where about ${Math.round(expectedClickFreeFeeds).toLocaleString("en")} without one ` +
    "would be expected. Keeping only clicked feeds imitates a cascade and biases severity: " +
    "export the log again with its click-free feeds.";
  return { status: "ok", verdict: "filtered-on-clicks", ...counts, message };
}
