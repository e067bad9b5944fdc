import type { Assumption, Estimate, Refusal } from "@feedaudit/contract";
import type { ClickCounts } from "../bias/fit-input";
import type { BiasRefusal } from "../bias/severity";
import type { OnCurve } from "../groups/shared-curve";
import type { Verdict } from "../statistics/comparisons";
import type { GivenExposure } from "./exposure-table";
import type { ChangedQueries } from "./query-changes";
import type { SeverityScenario, VerdictFlip } from "./sensitivity";

/** What is known of the feeds before they are added. */
export interface FeedEnds {
  /**
   * What ended each feed. With `served`, a target is cut at the end of each. Otherwise it is cut at the deepest rank in
   * the log, and unless feeds are known to be `scrolled`, the intervals allow for both.
   */
  length?: "served" | "scrolled";
}

/** How ranks are to be valued. Give `exposure` or `severity`. */
export interface ComparisonOptions<Reason extends string = BiasRefusal["reason"]> {
  /** From `auditPositionBias`, whose refusal passes through, or a curve of your own. */
  exposure?: GivenExposure | Refusal<Reason>;
  /** Posits exposure `rank^−severity`. */
  severity?: number;
  /** The confidence level, which the verdict follows. By default that of the exposure's intervals, or else 0.95. */
  level?: number;
  /** The whole log's counts, as in a tally. If the rows had `items`, a target that was fitted to these clicks is refused. */
  cells?: ClickCounts;
  /** Values such a target all the same, and marks it `forced`. */
  force?: boolean;
}

export interface RerankingOptions<Reason extends string = BiasRefusal["reason"]>
  extends ComparisonOptions<Reason> {
  /** Target slots whose item is not among the rows. By default, from `targetSlots` or else the gaps in the target's ranks. */
  unservedSlots?: number;
}

/** Why a re-ranking has no value. `Reason` is that of a refused exposure, which passes through. */
export type RerankingRefusal<Reason extends string = BiasRefusal["reason"]> = Refusal<
  Reason | "no-overlap" | "too-little-data" | "cascade-or-budget" | "order-not-established" | "fitted-to-log"
>;

/** Discounted cumulative gain per unit: each row's reward per look, over `log2(1 + rank)`. */
export interface DebiasedDcg {
  logged: Estimate;
  target: Estimate;
  /** The second less the first. */
  difference: Estimate;
}

export interface RerankingEvaluation<Query = number> {
  status: "ok";
  /** Reward per `unit`, as served and under the target. */
  logged: Estimate;
  target: Estimate;
  /** The second less the first. */
  difference: Estimate;
  /** The share of the logged value that the target loses; negative for a gain. The verdict follows its interval. */
  cost: Estimate & { onCurve?: OnCurve };
  verdict: Verdict;
  dcg: DebiasedDcg;
  /** Where the rows had queries. */
  queries?: ChangedQueries<Query>;
  unit: "feed" | "impression";
  /** How many of that unit were valued. */
  feeds: number;
  /** How many more were left out because a target does not cover them, and their share of the log. */
  uncovered: { feeds: number; share: number };
  /** Served rows that the target does not show, their share of those valued, and the feeds it leaves blank. */
  notShown: { rows: number; share: number; blankFeeds: number };
  exposureSource: NonNullable<GivenExposure["source"]> | "posited";
  /** Target slots that hold an item their feed never served, and their share of all target slots. */
  unserved: { slots: number; share: number };
  bySeverity: SeverityScenario[];
  verdictFlips: VerdictFlip[];
  assumptions: Assumption[];
  forced?: true;
}

/** The reward per unit of the target named `a`, minus that of `b`. The verdict is on `a`. */
export interface RerankingDifference extends Estimate {
  a: string;
  b: string;
  verdict: Verdict;
}

/** The intervals of all costs and differences, among targets and from the served order, hold together at their level. */
export interface ComparedRerankings<Evaluation = RerankingEvaluation> {
  status: "ok";
  targets: ((Evaluation | RerankingRefusal<never>) & { name: string })[];
  /** For each pair of targets that were not refused. */
  differences: RerankingDifference[];
}
