import type { Assumption } from "@feedaudit/contract";
import { estimateSeverity } from "@feedaudit/offpolicy";
import type { GateOptions } from "./options";

/** Rows, or with `impressions`, counts of them. */
interface RankedClicks {
  ranks: Uint16Array;
  clicks: ArrayLike<number>;
  impressions?: ArrayLike<number>;
}

/**
 * Checks a severity that was given against how fast raw clicks fall with rank. A ranker that puts better items first
 * only steepens that fall, so a severity above it says that the lower items are the better ones.
 */
export class ClickFall {
  private readonly severity: number | undefined;
  private readonly impressions: number[] = [];
  private readonly clicks: number[] = [];

  /** With no severity there is nothing to check, and nothing is counted. */
  constructor({ severity, length }: Pick<GateOptions, "length"> & { severity?: number }) {
    // Only those who scroll reach the lower ranks of a scrolled log, so its raw clicks hardly fall.
    this.severity = length === "scrolled" ? undefined : severity;
  }

  add({ ranks, clicks, impressions }: RankedClicks): this {
    if (this.severity === undefined) return this;
    for (let at = 0; at < ranks.length; at++) {
      const rank = ranks[at];
      this.impressions[rank] = (this.impressions[rank] ?? 0) + (impressions ? impressions[at] : 1);
      this.clicks[rank] = (this.clicks[rank] ?? 0) + clicks[at];
    }
    return this;
  }

  /** What to tell the user, if the severity is clearly the steeper. */
  doubts(): Assumption[] {
    const { severity } = this;
    const ranks = Object.keys(this.impressions).map(Number);
    if (severity === undefined || ranks.length === 0) return [];
    const fall = estimateSeverity({
      items: ranks.map(() => 0),
      ranks,
      impressions: Object.values(this.impressions),
      clicks: Object.values(this.clicks),
    });
    if (fall.status === "refused" || fall.interval.high >= severity) return [];
    const seen = Math.max(0, fall.estimate).toFixed(2);
    const message =
      `Clicks fall with rank only as fast as a severity of ${seen} would make them. A severity of ${severity} then says that ` +
      `the lower items are the better ones, which overstates what a low rank costs and flatters any reordering. Unless that is so, try \`severity: ${seen}\`.`;
    return [{ code: "steeper-than-clicks", message }];
  }
}
