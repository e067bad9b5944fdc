import type { CurvePoint, Exposure } from "@feedaudit/offpolicy";
import { type Block, table } from "../document";
import type { Axis, Series } from "../figures/chart";
import { significant } from "../format";

export const RANK_AXIS: Axis = { title: "Rank", unit: "whole" };
export const EXPOSURE_AXIS: Axis = { title: "Relative to the top rank", unit: "percent", include: [0] };

const SOURCES: Record<Exposure["source"], string> = {
  displayed: "measured by the display column",
  "power-law": "from the fitted power law",
  "free-curve": "fitted rank by rank, since a power law does not fit",
};

export function exposureSource({ source }: Pick<Exposure, "source">): string {
  return SOURCES[source];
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

export function curveSeries(name: string, curve: CurvePoint[]): Series {
  return { name, points: curve.map(({ rank, exposure, interval }) => ({ x: rank, y: exposure, interval })) };
}
