import type { CurvePoint, Exposure } from "@feedaudit/offpolicy";
import { type Block, detail, paragraph, type Section, table } from "../document";
import { count, estimated, intervalName, percent, pValue, range, significant } from "../format";
import type { AuditResult } from "./audit-result";

const SOURCES: Record<Exposure["source"], string> = {
  displayed: "measured by the display column",
  "power-law": "from the fitted power law",
  "free-curve": "fitted rank by rank, since a power law does not fit",
};

export function exposureSource({ source }: Pick<Exposure, "source">): string {
  return SOURCES[source];
}

/** Ranks across and curves down, at a few ranks spread from the top to the last, so that it fits a terminal. */
function curveTable(curves: Record<string, CurvePoint[]>): Block {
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

export function describeExposure({ exposure, shape, clickRates }: AuditResult): Section[] {
  if (exposure.status === "refused") return [];
  const rates = new Map(clickRates.map((rate) => [rate.rank, rate]));
  const everyRank = table(
    ["Rank", "Impressions", "Click rate", "Exposure", intervalName(exposure.curve[0].interval)],
    exposure.curve.map(({ rank, exposure: value, interval }) => [
      String(rank),
      count(rates.get(rank)?.impressions ?? 0),
      percent(rates.get(rank)?.rate ?? Number.NaN, 2),
      significant(value, 3),
      range(interval, (bound) => significant(bound, 3)),
    ]),
  );
  const blocks = [curveTable({ Exposure: exposure.curve }), detail(everyRank)];
  if (shape && shape.powerLaw.p !== null && shape.geometric.p !== null) {
    const tests = `a power law has ${pValue(shape.powerLaw.p)} and geometric decay ${pValue(shape.geometric.p)}`;
    blocks.push(detail(paragraph(`Against one free value per rank, ${tests}. A small p rejects the shape.`)));
  }
  return [{ heading: `Exposure, ${exposureSource(exposure)}`, blocks }];
}

const READINGS = {
  budget: "If readers keep looking",
  cascade: "If readers stop looking",
  served: "If the platform set the length",
  scrolled: "If feeds end where readers stopped",
};

export function describeReadings({ readings }: AuditResult): Section[] {
  if (readings === undefined) return [];
  const entries =
    "budget" in readings
      ? ([
          [READINGS.budget, readings.budget],
          [READINGS.cascade, readings.cascade],
        ] as const)
      : ([
          [READINGS.served, readings.served],
          [READINGS.scrolled, readings.scrolled],
        ] as const);
  const curves = entries.flatMap(([name, reading]) =>
    reading.status === "ok" ? [[name, reading.curve]] : [],
  );
  const sentences = entries.flatMap(([name, reading]) => {
    if (reading.status === "refused") return `${name}, there is no estimate. ${reading.message}`;
    return "severity" in reading ? `${name}, severity is ${estimated(reading.severity)}.` : [];
  });
  const blocks = [
    ...(curves.length > 0 ? [curveTable(Object.fromEntries(curves))] : []),
    ...sentences.map(paragraph),
  ];
  return [{ heading: "Two readings of exposure", blocks }];
}
