import type { Source } from "@feedaudit/read";
import { partition } from "./partition";

const PERIOD_WORD =
  /(^|[^a-z])(period|date|dt|ds|time|timestamp|hour|day|week|month|quarter|year)s?($|[^a-z])/;
const DATE = /^(19|20)\d\d(-(\d\d|W\d\d?|Q\d)|\/\d\d?\/\d|[01]\d[0-3]\d$)|^\d\d?[/.]\d\d?[/.](19|20)\d\d/;

/** Whether the groups of `by` are stretches of time, by the name of their column or the look of their keys. */
function arePeriods(column: string, keys: readonly string[]): boolean {
  const words = column.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return PERIOD_WORD.test(words) || keys.every((key) => key === "" || DATE.test(key));
}

/** The groups that are periods of one stream of feeds, under that stream's key: its value of `by`, or null for the whole log. */
export function periodsByStream<Group extends { key: string | null }>(
  { columns: { by }, periods }: Source,
  groups: readonly Group[],
): Map<string | null, Group[]> {
  if (periods) return partition(groups, ({ key }) => (by ? withoutPeriod(key ?? "") : null));
  return by &&
    arePeriods(
      by[0],
      groups.map(({ key }) => key ?? ""),
    )
    ? partition(groups, () => null)
    : new Map();
}

/** With both `by` and `every`, a key is the value, a space and the period. */
export function withoutPeriod(key: string): string {
  return key.replace(/ (\d{4}-W?\d\d(-\d\d)?|undated)$/, "");
}

/** What a saved result holds for a group: that of the same key, or of the same value of `by` in any period, or the whole. */
export function savedFor<Saved extends { key?: string }>(
  saved: readonly Saved[],
  key: string | undefined,
): Saved | undefined {
  const value = key && withoutPeriod(key);
  return (
    saved.find((each) => each.key === key) ??
    saved.find((each) => each.key === undefined || each.key === value)
  );
}
