import { type Assumption, checkLog, type Refusal, type Tally } from "@feedaudit/logs";
import { type Exposure, planSwaps, type SwapGoal } from "@feedaudit/offpolicy";
import type { Pace } from "./pace";
import type { PlanResult } from "./result";

/** What one log tells a plan. */
interface Traffic {
  tally: Tally;
  exposure?: Exposure | Refusal;
  /** That of a saved audit, which is preferred. */
  saved?: Exposure | Refusal;
  pace?: ReturnType<Pace["finish"]>;
}

const ASSUMPTIONS = {
  "whole-traffic":
    "The log holds all the traffic that the experiment will get. If it is a sample, give `feedsPerDay`.",
  "short-log": "The log covers under a day, and its pace is taken to hold around the clock.",
  "filtered-log":
    "The log holds only feeds with clicks, so the plan counts only such feeds. Log the others too during the experiment.",
  "readers-stop":
    "Readers seem to stop or ration their clicks. The experiment then measures the fall in clicks with rank, which depends on what is above.",
};

/** The exponent of an exposure that is a power law. No single severity describes any other. */
function severityOf(exposure: Traffic["exposure"]): number | undefined {
  if (exposure?.status !== "ok") return undefined;
  const { source, curve } = exposure.forClicks ?? exposure;
  return source === "power-law" && curve.length > 1 ? Math.max(0, -Math.log2(curve[1].exposure)) : undefined;
}

/** The severity to plan for: the first that is known of the goal's, a saved audit's and the log's own. */
export function expectedSeverity(
  goal: SwapGoal,
  saved: Traffic["saved"],
  own?: Traffic["exposure"],
): { severity?: number; severityFrom: PlanResult["severityFrom"] } {
  const known = [
    ["given", goal.severity],
    ["saved", severityOf(saved)],
    ["audit", severityOf(own)],
  ] as const;
  const [severityFrom, severity] = known.find(([, value]) => value !== undefined) ?? ["unknown"];
  return { severity, severityFrom };
}

/** The plan for a log, whether or not its audit answers. */
export function planLog(
  { tally, exposure, saved, pace }: Traffic,
  goal: SwapGoal,
  length?: "served" | "scrolled",
): PlanResult {
  const { exchangeability, clickFilter } = checkLog({ tally, length });
  const { severity, severityFrom } = expectedSeverity(goal, saved, exposure);
  const plan = planSwaps({
    ...goal,
    cells: tally.cells,
    length,
    ordered:
      length === "scrolled" || exchangeability.status === "refused" || exchangeability.verdict === "ordered",
    severity,
    feedsPerDay: goal.feedsPerDay ?? pace?.feedsPerDay,
  });
  if (plan.status === "refused") return { plan, severityFrom };
  const paced = goal.feedsPerDay === undefined && pace;
  const applies: Record<keyof typeof ASSUMPTIONS, unknown> = {
    "whole-traffic": paced,
    "short-log": paced && paced.days < 0.9,
    "filtered-log": clickFilter.status === "ok" && clickFilter.verdict === "filtered-on-clicks",
    "readers-stop": exposure?.status === "refused" && exposure.reason === "cascade-or-budget",
  };
  const assumptions: Assumption[] = Object.entries(ASSUMPTIONS)
    .filter(([code]) => applies[code as keyof typeof ASSUMPTIONS])
    .map(([code, message]) => ({ code, message }));
  return { plan: { ...plan, assumptions: [...plan.assumptions, ...assumptions] }, severityFrom };
}
