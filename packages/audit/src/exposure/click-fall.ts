import type { Assumption, Estimate, Refusal } from "@feedaudit/contract";
import type { Cells } from "@feedaudit/logs";
import { estimateSeverity, type GivenExposure } from "@feedaudit/offpolicy";
import type { GateOptions } from "./options";

/** Rows, or with `impressions`, counts of them. */
interface RankedClicks {
  ranks: Uint16Array;
  clicks: ArrayLike<number>;
  impressions?: ArrayLike<number>;
}

/** What a job was told of exposure. A log's own curve is not `shared`, and needs no check. */
interface Given extends Pick<GateOptions, "length"> {
  severity?: number;
  saved?: GivenExposure | Refusal;
}

/** A curve becomes whole clicks among this many times the impressions. */
const FINENESS = 1000;

/** A saved curve, if raw clicks should fall at least as fast as it does. */
function savedCurve(exposure: Given["saved"]): GivenExposure["curve"] | undefined {
  if (!exposure || "reason" in exposure || !exposure.shared) return undefined;
  const { curve, offsets, assumptions } = exposure.forClicks ?? exposure;
  return offsets || assumptions?.some(({ code }) => code === "length-scrolled") ? undefined : curve;
}

type Counts = Record<"items" | "ranks" | "impressions" | "clicks", ArrayLike<number>> &
  Pick<Cells, "feedLengths">;

function fallOf({ items, ranks, feedLengths, impressions, clicks }: Counts): Estimate | undefined {
  const fall = estimateSeverity({
    items,
    ranks,
    feedLengths,
    impressions,
    clicks,
    length: feedLengths && "served",
  });
  return fall.status === "ok" ? fall : undefined;
}

/**
 * Checks a given severity or a saved curve against how fast raw clicks fall with rank. A ranker that puts better items
 * first only steepens that fall, so a severity above it says that the lower items are the better ones.
 */
export class ClickFall {
  private readonly severity: number | undefined;
  /** By rank, the most exposure that a saved curve allows. */
  private readonly ceilings: Map<number, number> | undefined;
  private readonly impressions: number[] = [];
  private readonly clicks: number[] = [];

  /** With neither there is nothing to check, and nothing is counted. */
  constructor({ severity, saved, length }: Given) {
    // Only those who scroll reach the lower ranks of a scrolled log, so its raw clicks hardly fall.
    if (length === "scrolled") return;
    this.severity = severity;
    const curve = savedCurve(saved);
    this.ceilings =
      curve && new Map(curve.map((point) => [point.rank, point.interval?.high ?? point.exposure]));
  }

  add({ ranks, clicks, impressions }: RankedClicks): this {
    if (this.severity === undefined && !this.ceilings) return this;
    for (let at = 0; at < ranks.length; at++) {
      const rank = ranks[at];
      this.impressions[rank] = (this.impressions[rank] ?? 0) + (impressions ? impressions[at] : 1);
      this.clicks[rank] = (this.clicks[rank] ?? 0) + clicks[at];
    }
    return this;
  }

  /**
   * What to tell the user, if what was given is clearly the steeper. The log's `cells` hold a saved curve to a closer
   * bound: each item's own fall with rank, which a ranker's knowledge can also only steepen.
   */
  doubts(cells?: Cells): Assumption[] {
    const { ceilings } = this;
    const ranks = Object.keys(this.impressions)
      .map(Number)
      .filter((rank) => !ceilings || ceilings.get(rank));
    if (ranks.length === 0) return [];
    const raw = {
      items: ranks.map(() => 0),
      ranks,
      impressions: ranks.map((rank) => this.impressions[rank]),
      clicks: ranks.map((rank) => this.clicks[rank]),
    };
    const isOnCurve = cells?.ranks.every((rank) => ceilings?.get(rank));
    for (const counts of cells && isOnCurve ? [cells, raw] : [raw]) {
      const fall = fallOf(counts);
      if (!fall) continue;
      const severity = this.severity ?? this.gentlestSeverity(counts);
      if (severity !== undefined && fall.interval.high < severity) return [this.doubt(severity, fall)];
    }
    return [];
  }

  private doubt(severity: number, fall: Estimate): Assumption {
    const seen = Math.max(0, fall.estimate).toFixed(2);
    const [given, remedy] = this.ceilings
      ? [`The saved curve, of ${severity.toFixed(2)} or more,`, "measure the curve again on feeds like these"]
      : [`A severity of ${severity}`, `try \`severity: ${seen}\``];
    const message =
      `Clicks fall with rank only as fast as a severity of ${seen} would make them. ${given} then says that ` +
      `the lower items are the better ones, which overstates what a low rank costs and flatters any reordering. Unless that is so, ${remedy}.`;
    return { code: "steeper-than-clicks", message };
  }

  /** The same fit, on clicks that follow the ceilings exactly, so that a curve of any shape compares fairly. */
  private gentlestSeverity({ items, ranks, feedLengths, impressions: served }: Counts): number | undefined {
    const ceilings = Float64Array.from(ranks, (rank) => this.ceilings?.get(rank) ?? 0);
    const highest = ceilings.reduce((most, ceiling) => Math.max(most, ceiling));
    const impressions = Float64Array.from(served, (count) => FINENESS * count);
    const clicks = ceilings.map((ceiling, at) => Math.round((impressions[at] * ceiling) / (2 * highest)));
    return fallOf({ items, ranks, feedLengths, impressions, clicks })?.estimate;
  }
}
