import { InputError } from "@feedaudit/contract";
import type { LogReport } from "../../log-report";
import { withJobLog } from "../../node/job-log";
import { pickOptions } from "../../option-rules";
import type { FileJob } from "../../watch/node/watch-job";
import type { EvaluationResult } from "../result";
import {
  EVALUATE_CONFLICTS,
  EVALUATE_RULES,
  type EvaluateOptions,
  POLICIES,
  RERANKINGS,
  TARGET_RULES,
} from "./options";
import { evaluatePolicy } from "./policy";
import { targetFiles } from "./rankers";
import { evaluateReranking } from "./reranking";
import { targetColumns } from "./target-columns";

export const JOB: FileJob<"evaluate", EvaluateOptions, LogReport<EvaluationResult>> = {
  name: "evaluate",
  rules: EVALUATE_RULES,
  conflicts: EVALUATE_CONFLICTS,
  run: evaluate,
};

async function evaluate(options: EvaluateOptions): Promise<LogReport<EvaluationResult>> {
  const isGiven = (name: keyof EvaluateOptions): boolean => options[name] !== undefined;
  if (![...POLICIES, ...RERANKINGS].some(isGiven))
    throw new InputError({
      argument: "target",
      value: undefined,
      expected:
        "something to evaluate: a re-ranking with `targetRank`, `targetScore` or `targetLog`, " +
        'or a policy with `target: "uniform"` or `targetPropensity`',
    });
  const evaluateTarget = POLICIES.some(isGiven) ? evaluatePolicy : evaluateReranking;
  const roles = {
    ...pickOptions(options, TARGET_RULES),
    alsoRead: targetColumns(options),
    targetLog: targetFiles(options),
  };
  return withJobLog(options, (log) => evaluateTarget(log, options), roles);
}
