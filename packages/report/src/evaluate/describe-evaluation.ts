import type { ComparedRankers, ComparedTargets, EvaluationResult, LogReport } from "@feedaudit/audit";
import { type Document, refusalPart } from "../document";
import { logDocument } from "../log-document";
import { describePolicies, describePolicy } from "./describe-policy";
import { describeReranking, describeRerankings } from "./describe-reranking";
import { inWords } from "./standings";

function areRankers(result: ComparedRankers | ComparedTargets): result is ComparedRankers {
  return result.targets.some((target) => "cost" in target);
}

function nameAll(names: string[] | undefined, kind: "ranking" | "policy"): string {
  if (!names) return `the new ${kind}`;
  return kind === "policy" && names.join() === "uniform"
    ? "the uniform policy"
    : inWords(names, "or", "candidates");
}

/** What another policy or ranking would have earned, or why the log cannot say. */
export function describeEvaluation(report: LogReport<EvaluationResult>): Document {
  const { targetRank, targetScore, reward } = report.source.columns;
  const results: object[] = "groups" in report ? report.groups : [report];
  const kind =
    (targetRank ?? targetScore) || results.some((result) => "cost" in result) ? "ranking" : "policy";
  const earned = reward ? "reward" : "clicks";
  return logDocument<EvaluationResult>(`What another ${kind} would have earned`, report, (result) => {
    if (result.status !== "ok")
      return refusalPart(`This log cannot judge ${nameAll(result.names, kind)}.`, result);
    if ("targets" in result)
      return areRankers(result) ? describeRerankings(result, earned) : describePolicies(result);
    return "snips" in result ? describePolicy(result) : describeReranking(result, earned);
  });
}
