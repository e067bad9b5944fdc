import type { GroupComparison, GroupValue } from "@feedaudit/audit";
import { type Block, detail, paragraph, summary, table } from "../document";
import { count, intervalName, range, type Some, shortened } from "../format";
import { FIGURES, keyName } from "./wording";

/** What a terminal shows of a long list. */
export const MOST_LINES = 40;
const LONGEST_KEY = 26;
const STRIP_WIDTH = 25;

/** Draws estimates and their intervals in text, on one scale. An interval far wider than the others runs off its ends. */
function strips(values: GroupValue[]): (value: GroupValue) => string {
  const widths = values.map(({ interval }) => interval.high - interval.low).sort((a, b) => a - b);
  const reach = widths[(widths.length - 1) >> 1];
  const low = Math.min(...values.map(({ estimate, interval }) => Math.max(interval.low, estimate - reach)));
  const high = Math.max(...values.map(({ estimate, interval }) => Math.min(interval.high, estimate + reach)));
  const place = (value: number): number =>
    Math.round(((value - low) / (high - low || 1)) * (STRIP_WIDTH - 1));
  return ({ estimate, interval }) =>
    Array.from({ length: STRIP_WIDTH }, (_, at) => {
      if (at === place(estimate)) return "o";
      return at >= place(interval.low) && at <= place(interval.high) ? "-" : " ";
    }).join("");
}

/** Every group's figure, or in `notes` why it has none. A terminal gets those that stand out, and then the last. */
export function groupTable(
  comparisons: GroupComparison[],
  heading: string,
  notes: ReadonlyMap<string, string | undefined>,
): Some<Block> {
  const [{ figure, values: some }] = comparisons;
  const { label, write } = FIGURES[figure];
  const values = new Map(comparisons.flatMap((each) => each.values).map((value) => [value.key, value]));
  const sides = new Map(
    comparisons.flatMap(({ standOut }) =>
      standOut.map(({ key, difference }) => [key, difference.estimate > 0 ? "higher" : "lower"] as const),
    ),
  );
  const row = (key: string, name: string, strip?: (value: GroupValue) => string): string[] => {
    const value = values.get(key);
    const figures = value ? [write(value.estimate), range(value.interval, write)] : ["-", "-"];
    const note = [sides.get(key), notes.get(key) ?? (!value && "not compared")].filter(Boolean).join(", ");
    if (!strip) return [name, ...figures, note];
    return [name, ...figures, `${value ? `${strip(value)}  ` : ""}${note}`.padEnd(2 * STRIP_WIDTH + 10)];
  };
  const keys = [...notes.keys()];
  const chosen = new Set(
    [...new Set([...[...sides.keys()].slice(0, MOST_LINES / 2), ...keys.toReversed()])].slice(0, MOST_LINES),
  );
  const shown = keys.filter((key) => chosen.has(key));
  const strip = strips(shown.flatMap((key) => values.get(key) ?? []));
  const columns = [heading, label, intervalName(some[0].interval), ""];
  const onPage = keys.map((key) => row(key, keyName(key)));
  const onScreen = shown.map((key) => row(key, shortened(keyName(key), LONGEST_KEY), strip));
  return [
    detail(table(columns, onPage)),
    summary(table(columns, onScreen)),
    unlisted(keys.length - shown.length),
  ];
}

export function unlisted(groups: number): Some<Block> {
  return groups > 0 && summary(paragraph(`${count(groups)} more are on the page and in the JSON.`));
}
