import { InputError } from "@feedaudit/contract";
import type { Tally } from "@feedaudit/logs";
import { compareText } from "./collections";
import type { ViewpointCounts } from "./viewpoints";

/** Impressions and clicks that share a logging propensity, an entry per cell in each array. */
export interface PropensityCells {
  propensities: Float64Array;
  impressions: Float64Array;
  clicks: Float64Array;
}

/** The counts of one log, or of one surface or arm of it. */
export interface CountGroup {
  /** The value of the `by` column; null when the log was not split. */
  key: string | null;
  tally: Tally;
  propensityCells?: PropensityCells;
  viewpointCounts?: ViewpointCounts;
}

/** The groups by key: numbers first and by their value, then text. */
export function sortGroups<Group extends { key: string | null }>(groups: readonly Group[]): Group[] {
  const numberIn = (key: string | null): number =>
    /^-?\d+(\.\d+)?$/.test(key ?? "") ? Number(key) : Infinity;
  return groups.toSorted(
    (left, right) => numberIn(left.key) - numberIn(right.key) || compareText(left.key ?? "", right.key ?? ""),
  );
}

/** Checks the number of impressions under which a group's cells are left out. */
export function requireSuppress(suppress: number): void {
  if (Number.isSafeInteger(suppress) && suppress >= 1) return;
  throw new InputError({ argument: "suppress", value: suppress, expected: "a whole number of at least 1" });
}
