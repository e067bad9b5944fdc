import type { Assumption } from "@feedaudit/contract";
import { estimateSeverity } from "@feedaudit/offpolicy";

/**
 * How fast raw clicks fall with rank. A ranker that puts better items first only steepens that, so a severity above it
 * says that the lower items are the better ones, and then lifting any of them looks like a gain.
 */
export class ClickFall {
  private readonly impressions: number[] = [];
  private readonly clicks: number[] = [];

  add({ ranks, clicks }: { ranks: Uint16Array; clicks: Uint8Array }): void {
    for (let row = 0; row < ranks.length; row++) {
      const rank = ranks[row];
      this.impressions[rank] = (this.impressions[rank] ?? 0) + 1;
      this.clicks[rank] = (this.clicks[rank] ?? 0) + clicks[row];
    }
  }

  /** What to tell someone who assumed a severity that is clearly steeper. */
  doubtsAbout(severity: number): Assumption[] {
    const ranks = Object.keys(this.impressions).map(Number);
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
      `the lower items are the better ones, which flatters any reordering. Unless that is so, try \`severity: ${seen}\`.`;
    return [{ code: "steeper-than-clicks", message }];
  }
}
