import type { PlanRefusal, SwapPlan } from "@feedaudit/offpolicy";
import type { LogReport } from "../log-report";

/** The swap experiment for one stream of traffic. */
export interface PlanResult {
  plan: SwapPlan | PlanRefusal;
  /** Where the plan's severity came from. When it is `unknown`, the cost is at its worst. */
  severityFrom: "given" | "saved" | "audit" | "unknown";
}

/** A plan from a click rate has no `source`. */
export type PlanReport = LogReport<PlanResult> | PlanResult;
