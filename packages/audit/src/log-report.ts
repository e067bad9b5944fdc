import type { Source } from "@feedaudit/read";
import type { Alerts, GroupFindings } from "./watch/result";

/** A job's result on a log: the result itself, or with `by` or `every`, one for each group, sorted by key. */
export type LogReport<Result> = { source: Source; alerts?: Alerts } & (
  | Result
  | ({ groups: (Result & { key: string })[] } & Partial<GroupFindings>)
);

/** Sums over a log depend on the order of its rows in their last bits, which are noise. This keeps 12 digits. */
export function rounded<Value>(value: Value): Value {
  if (typeof value === "number")
    return (Number.isInteger(value) ? value : Number(value.toPrecision(12))) as Value;
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map(rounded) as Value;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(fields.map(([name, field]) => [name, rounded(field)])) as Value;
}

export function reportGroups<Group extends { key: string | null }, Result extends object>(
  { source, groups }: { source: Source; groups: Group[] },
  resultOf: (group: Group) => Result,
): LogReport<Result> {
  if (groups[0].key === null) return { ...rounded(resultOf(groups[0])), source };
  return { groups: groups.map((group) => ({ key: String(group.key), ...rounded(resultOf(group)) })), source };
}
