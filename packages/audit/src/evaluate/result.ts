import type { ClickModel } from "@feedaudit/clickmodels";
import type {
  ComparedPolicies,
  ComparedRerankings,
  PolicyEvaluation,
  PolicyRefusal,
  Refusal,
  RerankingEvaluation,
} from "@feedaudit/offpolicy";

/** Whether the reward model came as columns or was fitted to the log, and if so, whether it could use items. */
export type ModelUsed = "given" | "fitted" | "fitted-without-items";

export interface PolicyResult extends PolicyEvaluation {
  /** The column of the target's propensities, or `uniform`. */
  name?: string;
  rewardModel?: ModelUsed;
}

/** Several policies on one log. At least one of them was not refused. */
export interface ComparedTargets extends Omit<ComparedPolicies, "targets"> {
  targets: ((PolicyResult | PolicyRefusal) & { name: string })[];
}

/** A re-ranking valued under a model of the readers. No severity describes them, so the sweep over it is empty. */
export interface ModelledEvaluation<Query = string>
  extends Omit<RerankingEvaluation<Query>, "exposureSource"> {
  exposureSource: "reader-model";
  readers: Pick<ClickModel, "name" | "unequalReaders" | "behaviour">;
}

/** `name` is the target's column or file. */
export type RankerResult = (RerankingEvaluation<string> | ModelledEvaluation) & { name?: string };

/** Several re-rankings of one log. At least one of them was not refused. */
export type ComparedRankers = ComparedRerankings<RankerResult>;

/** `names` are the targets that were asked about. */
export type RefusedTargets = Refusal & { names?: string[] };

/** What another policy or ranking would have earned on one log, or why the log cannot say. */
export type EvaluationResult =
  PolicyResult | ComparedTargets | RankerResult | ComparedRankers | RefusedTargets;
