import type { Source } from "@feedaudit/read";

const PERIOD_WORD =
  /(^|[^a-z])(period|date|dt|ds|time|timestamp|hour|day|week|month|quarter|year)s?($|[^a-z])/;
const DATE = /^(19|20)\d\d(-(\d\d|W\d\d?|Q\d)|\/\d\d?\/\d|[01]\d[0-3]\d$)|^\d\d?[/.]\d\d?[/.](19|20)\d\d/;

/** Whether groups are only stretches of time: those of `every`, or of a column that is named or filled like one. */
export function arePeriods({ columns: { by } }: Source, groups: readonly { key: string | null }[]): boolean {
  if (groups.length < 2) return false;
  if (by === undefined) return true;
  const words = by[0].replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return PERIOD_WORD.test(words) || groups.every(({ key }) => !key || DATE.test(key));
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
