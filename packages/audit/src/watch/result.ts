import type { Interval } from "@feedaudit/contract";
import type { Heterogeneity, StandOut } from "@feedaudit/offpolicy";

/**
 * The figure that a result is known by: an audit's `severity`, or else that from `display`; `exposed` diversity, or else
 * `displayed`; judged `relevance`, as clicks per look; a floor's `cost`; a re-ranking's `gain`, which is minus its cost;
 * a policy's `difference` from the logged one.
 */
export type FigureName =
  "severity" | "display" | "exposed" | "displayed" | "cost" | "gain" | "relevance" | "difference";

/** One group's figure. */
export interface GroupValue {
  key: string;
  estimate: number;
  interval: Interval;
}

/** Whether one figure differs between groups. Verdicts allow for all the comparisons of a report. */
export interface GroupComparison extends Omit<Heterogeneity, "standOut"> {
  figure: FigureName;
  /** The target, floor or measure that the figure is of. */
  of?: string;
  /** With both `by` and `every`, the value of `by` whose periods are compared. */
  within?: string;
  /** The groups that have the figure. The others are no part of the test. */
  values: GroupValue[];
  /** Among three or more. The clearest first. */
  standOut: { key: string; difference: StandOut["difference"] }[];
  /** Whether they rest on one curve, whose error is then in each interval but hardly in their differences. */
  sharesCurve: boolean;
}

/** What a report with groups says of them all. */
export interface GroupFindings {
  comparisons: GroupComparison[];
  /** The groups whose main result was refused. */
  refused: { key: string; reason: string; message: string }[];
}

/** What can make a scheduled job fail. */
export type Condition = "refusal" | "worse" | "floor" | "change";

/** What one condition found in a result, or in the group with this key. */
export interface Alert {
  condition: Condition;
  key?: string;
  message: string;
}

/** The outcome of `failOn`, in the order of its conditions. */
export interface Alerts {
  failures: Alert[];
  /** Where a condition could not be judged, as for a figure that was refused. These are not failures. */
  unchecked: Alert[];
}
