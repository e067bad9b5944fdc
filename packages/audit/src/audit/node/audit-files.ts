import type { Source } from "@feedaudit/read";
import { checkReaders } from "../../exposure/gated-readers";
import { noFold, surveyForExposure } from "../../exposure/node/survey-log";
import { EXPOSURE_CONFLICTS, EXPOSURE_RULES, type ExposureOptions } from "../../exposure/options";
import { needsReaders } from "../../exposure/reader-gates";
import { type LogReport, reportGroups } from "../../log-report";
import { FILE_RULES, type FileOptions } from "../../node/file-options";
import { withJobLog } from "../../node/job-log";
import type { FileJob } from "../../watch/node/watch-job";
import { type AuditExtras, auditSurvey, EXTRAS_RULES } from "../audit-tally";
import type { AuditResult } from "../result";
import { withReaders } from "../with-readers";

/** A log or its stored counts, and how to audit it. */
export interface AuditOptions extends FileOptions, ExposureOptions, AuditExtras {}

export const JOB: FileJob<"audit", AuditOptions, LogReport<AuditResult>> = {
  name: "audit",
  rules: { ...FILE_RULES, ...EXPOSURE_RULES, ...EXTRAS_RULES },
  conflicts: EXPOSURE_CONFLICTS,
  run: audit,
};

/** Only the user knows that rows left their planned ranks at random, so such a column is pointed out and never assumed. */
function unusedSwaps(columns: readonly string[], { plannedRank }: AuditOptions): Source["notes"] {
  const column = columns.find((name) => /^planned[ _-]?(rank|pos)/i.test(name));
  if (plannedRank !== undefined || column === undefined) return [];
  const message = `If this log is a swap experiment, pass \`plannedRank: ${JSON.stringify(column)}\` to measure from its swaps.`;
  return [{ code: "planned-rank-unused", message }];
}

async function audit(options: AuditOptions): Promise<LogReport<AuditResult>> {
  const { source, groups } = await withJobLog(options, async (log) => {
    if (log.kind === "rows") {
      const surveyed = await surveyForExposure(log, options, noFold());
      surveyed.source.notes.push(...unusedSwaps(log.columnNames, options));
      return surveyed;
    }
    const counts = await log.counts();
    return { ...counts, groups: counts.groups.map(({ key, tally }) => ({ key, survey: { tally } })) };
  });
  options.onProgress?.({ stage: "estimating" });
  const audited: { key: string | null; result: AuditResult }[] = [];
  for (const { key, survey } of groups) {
    const result = auditSurvey(survey, source, options);
    const readers = needsReaders(result) && (await checkReaders(survey, result, source, options));
    audited.push({ key, result: readers ? withReaders(result, readers) : result });
  }
  return reportGroups({ source, groups: audited }, ({ result }) => result);
}
