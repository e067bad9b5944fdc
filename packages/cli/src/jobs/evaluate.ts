import { describeEvaluation } from "@feedaudit/report";
import { type BiasFlags, splitBiasFlags } from "../flags/bias";
import type { InputFlags } from "../flags/input";
import { type OutputFlags, splitOutputFlags } from "../flags/output";
import { checkDestinations, present } from "../output/present";
import { withReader } from "../reading/with-reader";
import type { Terminal } from "../terminal";
import { UsageError } from "../usage-error";
import { evaluatePolicy, type PolicyFlags } from "./evaluate-policy";
import { evaluateReranking } from "./evaluate-reranking";

type EvaluateFlags = InputFlags & BiasFlags & OutputFlags & PolicyFlags & { severity?: number };

export async function evaluate(files: string[], flags: EvaluateFlags, terminal: Terminal): Promise<void> {
  await checkDestinations(flags, files);
  const [output, analysis] = splitOutputFlags(flags);
  const [bias, { target, cap, severity, ...input }] = splitBiasFlags(analysis);
  const isPolicy = (target ?? input.targetPropensity) !== undefined;
  if (!isPolicy && (input.targetRank ?? input.targetScore ?? input.targetLog) === undefined) {
    throw new UsageError(
      "Say what to evaluate: a re-ranking with --target-rank, --target-score or --target-log, " +
        "or a policy with --target uniform or --target-propensity.",
    );
  }
  if (input.targetLog !== undefined && input.targetScore !== undefined) {
    throw new UsageError(
      "--target-log takes ranks, not scores. Rank the scores within each feed and name that column with --target-rank, " +
        "or add them to the log as a column and pass --target-score alone.",
    );
  }
  const report = await withReader(files, input, terminal, (reading) =>
    isPolicy ? evaluatePolicy(reading, { target, cap }) : evaluateReranking(reading, bias, severity),
  );
  await present({ command: "evaluate", report, describe: describeEvaluation }, output, terminal);
}
