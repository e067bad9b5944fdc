import type { GroupComparison, GroupValue, Source } from "@feedaudit/audit";
import { type Figure, figure } from "../document";
import { type Axis, type Chart, dotRow, type Marker, pointAt, type Series } from "../figures/chart";
import { count, intervalName, shortened } from "../format";
import { ownKey } from "./describe-comparisons";
import { FIGURES, keyName } from "./wording";

const DAY = 86_400_000;
const MOST_ROWS = 30;
/** One style is kept for the groups that stand out. */
const MOST_LINES = 3;
const MOST_TICKS = 5;

/** When a day, an ISO week or a month begins. NaN for any other key. */
function startOf(period: string): number {
  const [, year, week] = /^(\d{4})-W(\d\d)$/.exec(period) ?? [];
  if (!week) return /^\d{4}-\d\d(-\d\d)?$/.test(period) ? Date.parse(period) : Number.NaN;
  // The first week holds the 4th of January.
  const fourth = new Date(`${year}-01-04`);
  return fourth.getTime() + (7 * (Number(week) - 1) - ((fourth.getUTCDay() + 6) % 7)) * DAY;
}

function standingOut(
  comparisons: GroupComparison[],
  xOf: (key: string, of: GroupComparison) => number,
): Series[] {
  const points = comparisons.flatMap((comparison) => {
    const keys = new Set(comparison.standOut.map(({ key }) => key));
    return comparison.values
      .filter(({ key }) => keys.has(key))
      .map(({ key, estimate }) => ({ x: xOf(key, comparison), y: estimate }));
  });
  return points.length > 0 ? [{ name: "Stands out", points, only: "dots" }] : [];
}

function throughTime(
  comparisons: GroupComparison[],
  by: string | undefined,
  y: Axis,
  markers: Marker[],
): Chart {
  const xOf = (key: string, comparison: GroupComparison): number => startOf(ownKey(key, comparison));
  const series = comparisons.map(
    (comparison): Series => ({
      name: shortened(comparison.within === undefined ? y.title : `${by} ${keyName(comparison.within)}`, 22),
      points: comparison.values.map((value) => pointAt(xOf(value.key, comparison), value)),
    }),
  );
  const starts = [...new Set(series.flatMap(({ points }) => points.map(({ x }) => x)))]
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const step = Math.ceil(starts.length / MOST_TICKS);
  // The room on each side keeps a date's label inside the figure.
  const room = (starts[starts.length - 1] - starts[0]) / 20;
  const include = [starts[0] - room, starts[starts.length - 1] + room];
  const x: Axis = {
    title: "Start of the period",
    unit: "date",
    ticks: starts.filter((_, at) => at % step === 0),
    include,
  };
  return { kind: "lines", x, y, series: [...series, ...standingOut(comparisons, xOf)], markers };
}

function inOrderOfSize(comparison: GroupComparison, y: Axis, markers: Marker[]): Chart {
  const sorted = comparison.values.toSorted((a, b) => a.estimate - b.estimate);
  const places = new Map(sorted.map(({ key }, at) => [key, at + 1]));
  const points = sorted.map((value, at) => pointAt(at + 1, value));
  const series = [
    { name: y.title, points },
    ...standingOut([comparison], (key) => places.get(key) as number),
  ];
  return { kind: "lines", x: { title: "Groups, from lowest to highest", unit: "whole" }, y, series, markers };
}

function asRows(values: GroupValue[], x: Axis, markers: Marker[]): Chart {
  const rows = values.map((value) => dotRow(keyName(value.key), value));
  return { kind: "dots", x, rows, markers: markers.map((marker) => ({ ...marker, axis: "x" })) };
}

/** The comparisons of one figure on one chart: periods through time, a few groups by name, and many in order of size. */
export function groupChart(
  comparisons: GroupComparison[],
  name: string,
  { columns, periods }: Source,
): Figure {
  const [first] = comparisons;
  const { label, unit, isChange } = FIGURES[first.figure];
  const axis: Axis = { title: label, unit };
  const markers: Marker[] = isChange ? [{ axis: "y", value: 0, label: "As served" }] : [];
  const dated = first.values.filter(({ key }) => Number.isFinite(startOf(ownKey(key, first))));
  const drawn =
    comparisons.length > MOST_LINES
      ? comparisons.toSorted((a, b) => a.p - b.p).slice(0, MOST_LINES)
      : comparisons;
  const chart =
    dated.length > Math.max(1, first.values.length / 2)
      ? throughTime(drawn, columns.by?.[0], axis, markers)
      : first.values.length > MOST_ROWS
        ? inOrderOfSize(first, axis, markers)
        : asRows(comparisons.flatMap(({ values }) => values).slice(0, MOST_ROWS), axis, markers);
  const chosen =
    drawn.length < comparisons.length
      ? ` These are the ${MOST_LINES} of ${count(comparisons.length)} that change most clearly.`
      : "";
  const caption = `Each estimate has its own ${intervalName(first.values[0].interval)}. Among many, a few miss their true value by chance, so go by the finding.${chosen}`;
  return figure({ name, title: `${label} by ${periods?.every ?? "group"}`, caption, chart });
}
