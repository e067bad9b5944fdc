import type { GroupComparison, Source } from "@feedaudit/audit";
import {
  bracketed,
  capitalised,
  count,
  estimated,
  type Highlight,
  highlight,
  intervalName,
  pValue,
  type Some,
} from "../format";
import { across, FIGURES, figureName, listKeys } from "./wording";

const DETAILED = 4;

/** The key without the value of `by` that all of a comparison's keys share. */
export function ownKey(key: string, { within }: GroupComparison): string {
  return within === undefined ? key : key.slice(within.length + 1);
}

function whoStandsOut(comparison: GroupComparison, most: number): string {
  const sides = (["higher", "lower"] as const).flatMap((side) => {
    const keys = comparison.standOut
      .filter(({ difference }) => difference.estimate > 0 === (side === "higher"))
      .map(({ key }) => ownKey(key, comparison));
    return keys.length > 0 ? `${side} for ${listKeys(keys, most)}` : [];
  });
  return sides.join(", and ");
}

export function comparisonHeadline(comparisons: GroupComparison[], source: Source): string {
  const [first] = comparisons;
  const differing = comparisons.filter(({ verdict }) => verdict === "differ");
  const name = comparisons.every(({ of }) => of === first.of)
    ? figureName(first)
    : FIGURES[first.figure].noun;
  if (differing.length === 0)
    return `This log does not show that ${name} differs ${across(source)}${first.within === undefined ? "" : ` for any ${source.columns.by?.[0]}`}.`;
  const differs = `${capitalised(name)} differs ${across(source)}`;
  if (comparisons.length > 1 || first.within !== undefined)
    return `${differs} for ${listKeys([...new Set(differing.map(({ within, of = "" }) => within ?? of))], 3)}.`;
  const { difference, values, standOut } = first;
  if (difference)
    return `${differs}: it is higher for ${listKeys([values[Number(difference.estimate > 0)].key])}.`;
  return standOut.length > 0 ? `${differs}: it is ${whoStandsOut(first, 2)}.` : `${differs}.`;
}

function describeComparison(comparison: GroupComparison): string {
  const { figure, verdict, p, mean, spread, difference, values, standOut } = comparison;
  const { write } = FIGURES[figure];
  const named = (key: string): string => listKeys([ownKey(key, comparison)]);
  const test = `${verdict === "differ" ? "more than chance explains" : "which chance could explain"} (${pValue(p)})`;
  if (difference)
    return `The figure for ${named(values[1].key)}, less that for ${named(values[0].key)}, is ${estimated(difference, write)}, ${test}.`;
  const estimates = values.map(({ estimate }) => estimate);
  const seen = `The ${count(values.length)} figures run from ${write(Math.min(...estimates))} to ${write(Math.max(...estimates))}, ${test}.`;
  const real =
    verdict === "differ"
      ? `of ${estimated(spread, write)}`
      : `of at most ${write(spread.interval.high)}, the top of its ${intervalName(spread.interval)}`;
  const apart = standOut
    .slice(0, DETAILED)
    .map(({ key, difference: gap }) => `${named(key)} by ${bracketed(gap, write)}`);
  const more = standOut.length > DETAILED ? `, and so do ${count(standOut.length - DETAILED)} more` : "";
  return (
    `${seen} With their noise taken out, they lie about ${write(mean)} with a standard deviation ${real}.` +
    (apart.length > 0
      ? ` Allowing for their number, these stand out from the rest: ${apart.join("; ")}${more}.`
      : "")
  );
}

/** Whether groups differ is not yet whether any gains. */
function againstServed(comparisons: GroupComparison[]): string | false {
  const [{ figure, of }] = comparisons;
  if (!FIGURES[figure].isChange || comparisons.some((other) => other.of !== of)) return false;
  const intervals = comparisons.flatMap(({ values }) => values.map(({ interval }) => interval));
  const [above, below] = [intervals.filter(({ low }) => low > 0), intervals.filter(({ high }) => high < 0)];
  const [better, worse] = figure === "cost" ? [below, above] : [above, below];
  return `Each taken alone, ${count(better.length)} of ${count(intervals.length)} clearly beat what was served, and ${count(worse.length)} clearly fall short.`;
}

/** Of many comparisons, only those that found a difference are spelt out. */
export function comparisonFinding(comparisons: GroupComparison[]): Some<string> {
  const namesTargets = comparisons.some(({ of }) => of !== comparisons[0].of);
  const told =
    comparisons.length <= DETAILED
      ? comparisons
      : comparisons.filter(({ verdict }) => verdict === "differ").slice(0, DETAILED);
  const accounts = told.map((comparison) => {
    const about = [namesTargets ? comparison.of : undefined, comparison.within].filter(
      (name) => name !== undefined,
    );
    return (about.length > 0 ? `For ${listKeys(about)}: ` : "") + describeComparison(comparison);
  });
  const differing = comparisons.filter(({ verdict }) => verdict === "differ").length;
  return [
    accounts,
    againstServed(comparisons),
    comparisons.length > 1 &&
      `Of ${count(comparisons.length)} comparisons, ${count(differing)} found a difference, allowing for their number.`,
    comparisons.some(({ sharesCurve }) => sharesCurve) &&
      "The figures rest on one curve, whose error moves them together, so they can differ though their intervals overlap.",
  ];
}

export function comparisonHighlights(comparisons: GroupComparison[]): Highlight[] {
  if (comparisons.length !== 1) return [];
  const [{ figure, values, difference, mean, spread }] = comparisons;
  const { label, write } = FIGURES[figure];
  if (difference)
    return [
      ...values.map((value) => highlight(listKeys([value.key]), value, write)),
      highlight("Difference", difference, write),
    ];
  return [
    { label: `${label}, on average`, value: write(mean) },
    highlight("Real spread, as a standard deviation", spread, write),
  ];
}
