import type { Assumption, Interval } from "@feedaudit/contract";

/** What the error of a measured curve leaves open about one feed. */
export interface FeedIntervals {
  cost: Interval;
  exposed: Interval;
  assumptions: Assumption[];
}
