import type { Interval } from "@feedaudit/contract";
import type { SamplingError } from "./clusters";
import { studentCritical } from "./student";

/** A figure, its two sources of error, and the values that it can take. */
export interface Measured extends SamplingError {
  estimate: number;
  /** The standard error that the attention curve adds. */
  curveError?: number;
  range: readonly [lowest: number, highest: number];
  /** The feeds behind it, where they may be so few that a rare extreme has not shown yet. */
  feeds?: number;
  /** The extremes that one feed can give, if narrower than `range`. */
  extremes?: Measured["range"];
}

/** Makes every interval of served feeds, at one level. The sampling error takes Student's value, and the curve's error the normal one. */
export function intervalsAt(level: number): (measured: Measured) => Interval {
  const criticals = new Map<number, number>();
  const critical = (degrees: number): number => {
    if (!criticals.has(degrees)) criticals.set(degrees, studentCritical(degrees, level));
    return criticals.get(degrees) as number;
  };
  return ({ estimate, error, degrees, curveError = 0, range, extremes = range, feeds = Infinity }) => {
    const [lowest, highest] = range;
    if (degrees < 1) return { low: lowest, high: highest, level };
    const margin = Math.hypot(critical(degrees) * error, curveError && critical(Infinity) * curveError);
    // The rule of three: an outcome as common as this could have been missed in every feed.
    const unseen = -Math.log((1 - level) / 2) / feeds;
    return {
      low: Math.max(lowest, estimate - Math.hypot(margin, unseen * (estimate - extremes[0]))),
      high: Math.min(highest, estimate + Math.hypot(margin, unseen * (extremes[1] - estimate))),
      level,
    };
  };
}
