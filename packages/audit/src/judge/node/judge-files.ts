import { DigestError, FileError } from "@feedaudit/contract";
import type { LogHandle } from "@feedaudit/read";
import { auditedBasis } from "../../exposure/basis";
import { givenBasis } from "../../exposure/node/given-basis";
import { reportGroups } from "../../log-report";
import { withJobLog } from "../../node/job-log";
import type { FileJob } from "../../watch/node/watch-job";
import { looksFrom } from "../looks";
import type { JudgmentReport, JudgmentResult, WrittenJudgments } from "../result";
import { summarise } from "../summarise";
import { gatherEvidence, JUDGED_ROLES, type JudgedLog, judgeGroups, type LooksOf } from "./judge-groups";
import { JUDGE_CONFLICTS, JUDGE_RULES, JUDGMENT_LISTS, type JudgeOptions } from "./options";
import { type Outputs, planOutputs, writeJudgments } from "./outputs";
import { writeTraining } from "./training-table";

export const JOB: FileJob<"judge", JudgeOptions, JudgmentReport> = {
  name: "judge",
  rules: JUDGE_RULES,
  conflicts: JUDGE_CONFLICTS,
  run: judge,
};

async function chooseLooks(options: JudgeOptions): Promise<LooksOf> {
  const given = await givenBasis(options);
  return async (key, survey, source) =>
    looksFrom(given?.(key) ?? (await auditedBasis(survey, source, options)), options.score !== undefined);
}

async function requireQueries(log: LogHandle, options: JudgeOptions): Promise<void> {
  const list = JUDGMENT_LISTS.find((name) => options[name] !== undefined);
  if (!list) return;
  const { item = [] } = await log.findColumns(JUDGED_ROLES);
  if (item.length > 1) return;
  throw new FileError(
    `${options.files[0]} has no query beside its item, and \`${list}\` needs one. Name both, as in \`item: ["query","url"]\`, or use \`out\`.`,
  );
}

/** Only a training table needs the log once the evidence is in. Otherwise its memory is freed first. */
async function judgeLog(
  options: JudgeOptions,
): Promise<{ judged: JudgedLog; outputs: Outputs; training?: WrittenJudgments }> {
  const { files, gradeEdges, maxWeight } = options;
  const looksOf = await chooseLooks(options);
  const found = await withJobLog(options, async (log) => {
    if (log.kind === "counts")
      throw new DigestError(
        `${files[0]} holds counts without their ids, so no item can be named. Give the log itself.`,
      );
    const outputs = await planOutputs(options);
    await requireQueries(log, options);
    const evidence = await gatherEvidence(log, options, looksOf);
    if (!outputs.trainingOut) return { evidence, outputs };
    const judged = judgeGroups(evidence, gradeEdges);
    return { judged, outputs, training: await writeTraining(log, judged, outputs.trainingOut, maxWeight) };
  });
  return found.evidence ? { judged: judgeGroups(found.evidence, gradeEdges), outputs: found.outputs } : found;
}

async function judge(options: JudgeOptions): Promise<JudgmentReport> {
  const { judged, outputs, training } = await judgeLog(options);
  const report = reportGroups(
    judged,
    ({ outcome }): JudgmentResult => (outcome.status === "ok" ? summarise(outcome) : outcome),
  );
  const lists = judged.groups.flatMap(({ key, outcome }) =>
    outcome.status === "ok" ? { key, list: outcome.list } : [],
  );
  const written = lists.length > 0 ? await writeJudgments(lists, outputs, options.signal) : [];
  return { ...report, written: training ? [...written, training] : written };
}
