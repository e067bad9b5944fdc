import type { Assumption, Refusal } from "@feedaudit/contract";
import type { ChangedQueries, ComparedRerankings, RerankingEvaluation } from "@feedaudit/offpolicy";
import type { Source } from "@feedaudit/read";
import type { ComparedRankers, ModelledEvaluation, RankerResult, RefusedTargets } from "./result";

/** What the read of a log knows, and the estimators do not. */
interface Known {
  source: Source;
  names: string[];
  queryTexts?: ReadonlyMap<number, string>;
  /** For each target: the served rows that its file does not score. */
  unscored: number[];
  /** Whether the check for a fitted target could run. */
  isChecked: boolean;
  /** What the log says against a severity that was given. */
  doubts?: Assumption[];
}

function heldOut(isChecked: boolean): Assumption {
  const check = isChecked
    ? "The check on that passed, but it can miss a model that learnt only a little from them, or from items seen once."
    : "Without usable columns of items and clicks, that could not be checked.";
  return { code: "held-out", message: `The target was made without this log's clicks. ${check}` };
}

function withNextStep(refusal: Refusal, { source: { columns } }: Known): Refusal {
  if (refusal.reason !== "fitted-to-log") return refusal;
  const kept = columns.time?.[0]
    ? `the rows whose ${JSON.stringify(columns.time[0])} is after its training data`
    : "the later rows";
  const step = `To keep only ${kept}, pass \`where\`. If it never saw these clicks, \`force\` values it all the same.`;
  return { ...refusal, message: `${refusal.message} ${step}` };
}

function named({ compared, gains, losses }: ChangedQueries, { queryTexts }: Known): ChangedQueries<string> {
  const [ofGains, ofLosses] = [gains, losses].map((changes) =>
    changes.map((change) => ({ ...change, query: queryTexts?.get(change.query) ?? "" })),
  );
  return { compared, gains: ofGains, losses: ofLosses };
}

/** One target's result, or several with their differences. */
export function rankersResult(
  compared: ComparedRerankings<RerankingEvaluation | ModelledEvaluation<number>> | Refusal,
  known: Known,
): RankerResult | ComparedRankers | RefusedTargets {
  if (compared.status === "refused") return { ...withNextStep(compared, known), names: known.names };
  const targets = compared.targets.map((target, index) => {
    if (target.status === "refused") return { ...target, message: withNextStep(target, known).message };
    const assumptions = [...(known.doubts ?? []), ...target.assumptions];
    if (!assumptions.some(({ code }) => code === "fitted-to-log")) assumptions.push(heldOut(known.isChecked));
    if (known.unscored[index] > 0) {
      const message = `Served rows that the target's file does not score (${known.unscored[index].toLocaleString("en")}) go last, in their served order. If it should have them, check that ids are written alike.`;
      assumptions.push({ code: "unscored-rows", message });
    }
    return { ...target, queries: target.queries && named(target.queries, known), assumptions };
  });
  return targets.length === 1 ? targets[0] : { ...compared, targets };
}
