import type { Assumption, Estimate, Interval, Refusal } from "@feedaudit/contract";
import type { Verdict } from "@feedaudit/offpolicy";
import type { MeasureName } from "@feedaudit/ranking";
import type { WrittenTable } from "@feedaudit/read";
import type { Attention } from "../exposure/attention";
import type { LogReport } from "../log-report";

/** The share of the log's clicks that an order would lose against the order served. Negative is a gain. */
export type ClickCost = ({ status: "ok"; verdict: Verdict } & Estimate) | Refusal;

/** The mean exposed diversity of some feeds. Its interval carries the sampling of feeds and the error of the curve. */
export interface MeanDiversity {
  exposed: number;
  interval: Interval;
}

/** What reordering every feed under one floor does. */
export interface FloorOutcome extends MeanDiversity {
  floor: number;
  /** How many feeds were served under the floor, and how many get another order. */
  servedBelow: number;
  changed: number;
  /** The feeds that stay under the floor, in their most diverse order. For `unsettled` of them that is not proven. */
  unreachable: number;
  unsettled: number;
  cost: ClickCost;
}

/** What one or more floors would do to a log's feeds. */
export interface FloorsResult {
  status: "ok";
  feeds: number;
  measure: MeasureName;
  viewpointLabels: string[];
  attention: Attention;
  served: MeanDiversity;
  /** The feeds sorted by score, with no floor. Absent where they were all served so. */
  byScore?: FloorOutcome;
  /** From the lowest floor to the highest. */
  floors: FloorOutcome[];
  /** Rows at ranks with no known exposure. They stay in place, and count for no diversity. */
  unmeasuredRows: number;
  assumptions: Assumption[];
}

export type RerankingsResult = FloorsResult | Refusal;

/** The file of new ranks, and the column for each floor. */
export interface WrittenRanks extends WrittenTable {
  path: string;
  columns: string[];
}

export type RerankReport = LogReport<RerankingsResult> & { written?: WrittenRanks };
