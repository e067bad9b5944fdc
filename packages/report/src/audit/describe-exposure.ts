import type { AuditResult, CurvePoint, Exposure, RankClickRate, Shape, ShapeTest } from "@feedaudit/audit";
import { type Block, detail, figure, type Section, section, summary, table } from "../document";
import type { Series } from "../figures/chart";
import { count, fixed, intervalName, percent, pValue, range, threeDigits } from "../format";
import {
  curveSeries,
  curveTable,
  EXPOSURE_AXIS,
  exposureSource,
  isDisplayRefuted,
  rankAxis,
  wellObserved,
} from "./curves";

export function describeExposure({ exposure, curve, shape, clickRates }: AuditResult): Section {
  if (exposure.status === "refused") return section("Clicks by rank", rawFigure(clickRates));
  const forClicks = isDisplayRefuted(exposure) ? exposure.forClicks : undefined;
  return section(
    `Exposure, ${exposureSource(exposure)}`,
    summary(
      curveTable(
        forClicks
          ? { "On screen": exposure.curve, "From clicks": forClicks.curve }
          : { Exposure: exposure.curve },
      ),
    ),
    correctedFigure({ ...exposure, forClicks }, clickRates),
    curve && shape && curve.length > 2 && shapeFigure(curve, shape),
    detail(everyRank(exposure, clickRates)),
  );
}

function rawFigure(clickRates: RankClickRate[]): Block {
  const { drawn, note } = wellObserved(clickRates, ({ impressions }) => impressions);
  const points = drawn.map(({ rank, rate, interval }) => ({ x: rank, y: rate, interval }));
  return figure({
    name: "click-rate",
    title: "Raw click rate by rank",
    caption:
      "This is not position bias. It mixes the attention that a rank gets with the appeal of what was put there, " +
      `and this log cannot part the two.${note}`,
    chart: {
      kind: "lines",
      x: rankAxis(drawn),
      y: { title: "Clicks per impression", unit: "percent", include: [0] },
      series: [{ name: "Raw click rate", points }],
    },
  });
}

function correctedFigure({ curve, forClicks }: Exposure, clickRates: RankClickRate[]): Block {
  const top = clickRates.find(({ rank }) => rank === curve[0].rank)?.rate ?? Number.NaN;
  const { drawn, note } = wellObserved(clickRates, ({ impressions }) => impressions);
  const points = drawn.map(({ rank, rate }) => ({ x: rank, y: rate / top }));
  return figure({
    name: "exposure",
    title: "Exposure by rank, against raw clicks",
    caption:
      `Corrected exposure compares each item with itself at other ranks, and comes with its ${intervalName(curve[0].interval)}. ` +
      "The raw click rate also holds the appeal of what was put at each rank: where the two part, " +
      `reading it as attention would misstate position bias.${note}`,
    chart: {
      kind: "lines",
      x: rankAxis([...curve, ...drawn]),
      y: EXPOSURE_AXIS,
      series: [
        ...(forClicks
          ? [curveSeries("Corrected exposure", forClicks.curve), curveSeries("On screen", curve)]
          : [curveSeries("Corrected exposure", curve)]),
        { name: "Raw click rate", points },
      ],
    },
  });
}

function shapeFigure(curve: CurvePoint[], { powerLaw, geometric }: Shape): Block {
  const fitted = (name: string, at: (rank: number) => number): Series => {
    const points = curve.map(({ rank }) => ({ x: rank, y: at(rank) / at(curve[0].rank) }));
    // A shape that fits badly would stretch the axis over many powers of ten.
    const least = Math.min(...curve.map(({ exposure }) => exposure || 1)) / 10;
    return { name, only: "line", points: points.filter(({ y }) => y >= least) };
  };
  const tested = ({ p }: ShapeTest): string => (p === null ? "cannot be tested" : `has ${pValue(p)}`);
  return figure({
    name: "shape",
    title: "Which shape the clicks follow",
    caption:
      "The dots are exposure fitted from clicks, one value per rank. Against them, the power law " +
      `(severity ${fixed(powerLaw.severity)}) ${tested(powerLaw)}, and geometric decay ` +
      `(ratio ${fixed(geometric.ratio, 3)}) ${tested(geometric)}. A small p rejects the shape.`,
    chart: {
      kind: "lines",
      x: rankAxis(curve),
      y: { title: "Relative to the top rank, log scale", unit: "percent", scale: "log" },
      series: [
        { ...curveSeries("Rank by rank", curve), only: "dots" },
        fitted("Power law", (rank) => rank ** -powerLaw.severity),
        fitted("Geometric decay", (rank) => geometric.ratio ** rank),
      ],
    },
  });
}

function everyRank({ curve }: Exposure, clickRates: RankClickRate[]): Block {
  const rates = new Map(clickRates.map((rate) => [rate.rank, rate]));
  return table(
    ["Rank", "Impressions", "Click rate", "Exposure", intervalName(curve[0].interval)],
    curve.map(({ rank, exposure, interval }) => [
      String(rank),
      count(rates.get(rank)?.impressions ?? 0),
      percent(rates.get(rank)?.rate ?? Number.NaN, 2),
      threeDigits(exposure),
      range(interval, threeDigits),
    ]),
  );
}
