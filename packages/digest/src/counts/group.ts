import type { Tally } from "@feedaudit/logs";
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

/** Orders text by UTF-16 code unit, which is the same in every locale. */
export function compareText(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}

/** The groups, sorted by key. */
export function sortGroups(groups: readonly CountGroup[]): CountGroup[] {
  return groups.toSorted((left, right) => compareText(left.key ?? "", right.key ?? ""));
}
