import { AUDIT_NEEDS, foldFiles, type Needs, readStoredCounts } from "@feedaudit/digest/node";
import { TallyBuilder } from "@feedaudit/logs";
import { RerankingEvaluator } from "@feedaudit/offpolicy";
import type { EvaluationResult, LogReport } from "@feedaudit/report";
import type { BiasFlags } from "../flags/bias";
import { reportGroups } from "../reading/report-groups";
import { withScoreBuckets } from "../reading/score-buckets";
import type { Reading } from "../reading/with-reader";
import { auditTally } from "./audit-tally";

/** A re-ranking's value. Unless a severity is posited, the same pass counts the log for its exposure. */
export async function evaluateReranking(
  reading: Reading,
  bias: BiasFlags,
  severity: number | undefined,
): Promise<LogReport<EvaluationResult>> {
  // Counts have no target column; this throws the error that says so.
  await readStoredCounts(reading);
  const columns: Needs = {
    ...(severity === undefined ? AUDIT_NEEDS : { feed: "optional", rank: "required" }),
    [reading.reward ? "reward" : "click"]: "required",
    ...(reading.targetScore ? { feed: "required", targetScore: "required" } : { targetRank: "required" }),
  };
  const folded = await foldFiles(await withScoreBuckets(reading, bias.score), {
    columns,
    start: () => ({ evaluator: new RerankingEvaluator(), counts: new TallyBuilder() }),
    add: ({ evaluator, counts }, batch) => {
      const { feedOffsets, ranks, clicks, rewards = clicks, targetRanks, targetScores } = batch;
      evaluator.add({ feedOffsets, ranks, rewards, targetRanks, targetScores });
      if (severity === undefined) counts.add(batch);
    },
  });
  const { source } = folded;
  const unmatched = source.notes.find(({ code }) => code === "unmatched-targets")?.count;
  return reportGroups(folded, ({ key, state: { evaluator, counts } }) =>
    evaluator.finish({
      ...(severity === undefined
        ? { exposure: auditTally(counts.finish(), source, bias).bias.exposure }
        : { severity }),
      // An unmatched row belongs to no group.
      unservedSlots: key === null ? unmatched : undefined,
    }),
  );
}
