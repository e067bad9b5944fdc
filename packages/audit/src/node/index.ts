import type { AuditOptions } from "../audit/node/audit-files";
import type { AuditResult } from "../audit/result";
import type { DigestOptions } from "../digest/node/digest-files";
import type { DigestReport } from "../digest/result";
import type { DiversityOptions } from "../diversity/node/options";
import type { DiversityReport } from "../diversity/result";
import type { EvaluateOptions } from "../evaluate/node/options";
import type { EvaluationResult } from "../evaluate/result";
import type { JudgeOptions } from "../judge/node/options";
import type { JudgmentReport } from "../judge/result";
import type { LogReport } from "../log-report";
import type { PlanOptions } from "../plan/node/plan-files";
import type { PlanReport } from "../plan/result";
import type { SavedCurve } from "../rank/node/saved-curve";
import type { RerankFilesOptions } from "../rerank/node/rerank-files";
import type { RerankReport } from "../rerank/result";
import type { WatchOptions } from "../watch/node/options";
import { type Labelled, labelled } from "./labelled";

export type { FileOptions, JobProgress } from "./file-options";
export { type Labelled, labelled } from "./labelled";
export type {
  AuditOptions,
  DigestOptions,
  DiversityOptions,
  EvaluateOptions,
  JudgeOptions,
  PlanOptions,
  RerankFilesOptions,
  SavedCurve,
  WatchOptions,
};

// Each job is imported when it is called, so that a program loads only the jobs that it runs.

const watching = () => import("../watch/node/watch-job");

/** Checks a log, then measures its position bias where the checks allow. */
export async function auditFiles(
  options: AuditOptions & WatchOptions,
): Promise<Labelled<"audit", LogReport<AuditResult>>> {
  return (await watching()).watchJob((await import("../audit/node/audit-files")).JOB, options);
}

/** How much traffic a swap experiment needs, and what it costs: from a log, or from `clickRate` with no files. */
export async function planFiles(options: PlanOptions & WatchOptions): Promise<Labelled<"plan", PlanReport>> {
  return (await watching()).watchJob((await import("../plan/node/plan-files")).JOB, options);
}

/** The relevance of each item, or of each query and item, written to the files that the options name. */
export async function judgeFiles(
  options: JudgeOptions & WatchOptions,
): Promise<Labelled<"judge", JudgmentReport>> {
  return (await watching()).watchJob((await import("../judge/node/judge-files")).JOB, options);
}

/** What another ranking or policy would have earned. */
export async function evaluateFiles(
  options: EvaluateOptions & WatchOptions,
): Promise<Labelled<"evaluate", LogReport<EvaluationResult>>> {
  return (await watching()).watchJob((await import("../evaluate/node/evaluate-files")).JOB, options);
}

/** The diversity that served feeds displayed and exposed. */
export async function diversityFiles(
  options: DiversityOptions & WatchOptions,
): Promise<Labelled<"diversity", DiversityReport>> {
  return (await watching()).watchJob((await import("../diversity/node/diversity-files")).JOB, options);
}

/** What holding each served feed to a diversity floor would cost in clicks. */
export async function rerankFiles(
  options: RerankFilesOptions & WatchOptions,
): Promise<Labelled<"rerank", RerankReport>> {
  return (await watching()).watchJob((await import("../rerank/node/rerank-files")).JOB, options);
}

/** Reduces logs, or merges digests, to one shareable file. */
export async function digestFiles(options: DigestOptions): Promise<Labelled<"digest", DigestReport>> {
  const { digest } = await import("../digest/node/digest-files");
  return labelled("digest", await digest(options));
}

/** The curve in a saved audit, for a search over feeds of so many slots. */
export async function readSavedCurve({
  exposure,
  slots,
}: {
  exposure: string;
  slots: number;
}): Promise<SavedCurve> {
  const { savedCurve } = await import("../rank/node/saved-curve");
  return savedCurve(exposure, slots);
}
