import type { LogReport } from "../../log-report";
import { withJobLog } from "../../node/job-log";
import { pickOptions } from "../../option-rules";
import type { EvaluationResult } from "../result";
import { type EvaluateOptions, TARGET_RULES, targetKind } from "./options";
import { evaluatePolicy } from "./policy";
import { targetFiles } from "./rankers";
import { evaluateReranking } from "./reranking";
import { targetColumns } from "./target-columns";

export async function evaluate(options: EvaluateOptions): Promise<LogReport<EvaluationResult>> {
  const evaluateTarget = targetKind(options) === "policy" ? evaluatePolicy : evaluateReranking;
  const roles = {
    ...pickOptions(options, TARGET_RULES),
    alsoRead: targetColumns(options),
    targetLog: targetFiles(options),
  };
  return withJobLog(options, roles, (log) => evaluateTarget(log, options));
}
