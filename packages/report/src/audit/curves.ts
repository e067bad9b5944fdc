import type { Attention, CurvePoint, Exposure } from "@feedaudit/audit";
import { type Block, table } from "../document";
import type { Axis, Series } from "../figures/chart";
import { significant } from "../format";

const LONG_FEED = 30;
const FEWEST_IMPRESSIONS_DRAWN = 100;

export const EXPOSURE_AXIS: Axis = { title: "Relative to the top rank", unit: "percent", include: [0] };

const SOURCES = {
  displayed: "measured by the display column",
  "power-law": "from the fitted power law",
  "free-curve": "fitted rank by rank, since a power law does not fit",
  "reader-model": "from a model of the readers",
};

const PERIODS = {
  shared: "; one curve for all periods, since the log does not show that it changed",
  changed: "; this period's own curve, since the log shows that it changed",
};

export function exposureSource({ source }: { source: keyof typeof SOURCES }): string {
  return SOURCES[source];
}

export function describeAttention(attention: Attention): string {
  if (attention.source === "posited") return `assumed to fall as rank^-${attention.severity}`;
  if (attention.source === "scrolled") return "equal for every row that the reader scrolled to";
  const { saved, periods } = attention;
  return exposureSource(attention) + (saved ? ", in a saved audit" : "") + (periods ? PERIODS[periods] : "");
}

export function isForced(attention: Attention | undefined): boolean {
  return attention !== undefined && "curve" in attention && attention.forced === true;
}

export function isDisplayRefuted({ assumptions }: Exposure): boolean {
  return assumptions.some(({ code }) => code === "display-refuted");
}

/** Ranks across and curves down, at a few ranks spread from the top to the last, so that it fits a terminal. */
export function curveTable(curves: Record<string, CurvePoint[]>): Block {
  const ranks = [...new Set(Object.values(curves).flatMap((curve) => curve.map(({ rank }) => rank)))];
  ranks.sort((first, second) => first - second);
  const shown = ranks.filter((_, index) => [0, 1, 2, 4, 9, 19, 49, ranks.length - 1].includes(index));
  const at = (curve: CurvePoint[], rank: number): string => {
    const point = curve.find((each) => each.rank === rank);
    return point ? significant(point.exposure, 2) : "-";
  };
  return table(
    ["Rank", ...shown.map(String)],
    Object.entries(curves).map(([name, curve]) => [name, ...shown.map((rank) => at(curve, rank))]),
  );
}

/** A long feed gets a log scale, or its top ranks would be squeezed against the axis. */
export function rankAxis(points: { rank: number }[]): Axis {
  const isLong = points.some(({ rank }) => rank > LONG_FEED);
  return isLong ? { title: "Rank, log scale", scale: "log" } : { title: "Rank", unit: "whole" };
}

/** Deep in a long feed a rate may rest on a handful of rows, and its spikes would hide the rest. */
export function wellObserved<Rate extends { rank: number }>(
  rates: Rate[],
  impressionsOf: (rate: Rate) => number,
): { drawn: Rate[]; note: string } {
  const drawn = rates.filter(
    (rate) => rate.rank <= LONG_FEED || impressionsOf(rate) >= FEWEST_IMPRESSIONS_DRAWN,
  );
  if (drawn.length === rates.length || drawn.length === 0) return { drawn: rates, note: "" };
  return {
    drawn,
    note: ` Past rank ${LONG_FEED}, rates on fewer than ${FEWEST_IMPRESSIONS_DRAWN} impressions are not drawn.`,
  };
}

export function curveSeries(name: string, curve: CurvePoint[]): Series {
  return { name, points: curve.map(({ rank, exposure, interval }) => ({ x: rank, y: exposure, interval })) };
}
