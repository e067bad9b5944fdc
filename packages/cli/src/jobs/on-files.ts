import type { Alerts, AuditResult, LogReport } from "@feedaudit/audit";
import * as jobs from "@feedaudit/audit/node";
import * as words from "@feedaudit/report";
import { type OutputFlags, splitOutputFlags, wantsFigures } from "../flags/output";
import { announceAlerts } from "../output/alerts";
import { checkDestinations, present } from "../output/present";
import { withReadProgress } from "../output/progress";
import type { CommandTerminal } from "../terminal";

type Report = jobs.Labelled<string, { alerts?: Alerts }>;

/** The library checks the options, which arrive as flags in camel case. */
function job<Found extends jobs.Labelled<string, object>>(
  run: (options: never) => Promise<Found>,
  describe: (report: Found) => words.Document,
): { run: (options: object) => Promise<Report>; describe: (report: Report) => words.Document } {
  return { run, describe } as never;
}

const JOBS: Record<string, ReturnType<typeof job>> = {
  audit: job(jobs.auditFiles, words.describeAudit),
  plan: job(jobs.planFiles, words.describePlan),
  judge: job(jobs.judgeFiles, words.describeJudgments),
  evaluate: job(jobs.evaluateFiles, words.describeEvaluation),
  diversity: job(jobs.diversityFiles, words.describeDiversity),
  rerank: job(jobs.rerankFiles, words.describeRerank),
  digest: job(jobs.digestFiles, words.describeDigest),
};

/** Runs a job on files, writes and prints its result, and only then fails on what it was to watch for. */
export async function runJob(
  name: string,
  files: string[],
  flags: OutputFlags & { weightsOut?: string },
  terminal: CommandTerminal,
): Promise<void> {
  await checkDestinations(flags, files);
  const [output, { weightsOut, ...options }] = splitOutputFlags(flags);
  const { run, describe } = JOBS[name];
  const extras = name === "audit" && { formByThreshold: wantsFigures(output) };
  const report = await withReadProgress(terminal, (controls) =>
    run({ ...(files.length > 0 && { files }), ...options, ...extras, ...controls }),
  );
  if (weightsOut) {
    const { writeWeights } = await import("../output/weights");
    await writeWeights(weightsOut, report as Report & LogReport<AuditResult>, terminal);
  }
  await present({ report, describe }, output, terminal);
  if (report.alerts) announceAlerts(report.alerts, terminal);
}
