import { type CountOptions, OPTION_NAMES, type Progress } from "@feedaudit/read";
import { handedOn, type Rules } from "../option-rules";

/** The reader's options that only some jobs take. Every job takes the others. */
const JOB_SPECIFIC = [
  "alsoRead",
  "score",
  "viewpoints",
  "propensity",
  "reward",
  "targetPropensity",
  "targetRank",
  "targetScore",
  "targetLog",
  "targetColumns",
  "targetDelimiter",
  "targetEncoding",
  "targetListSeparator",
] as const;

/** How far a job has come: the reader's progress through each pass, then the start of a long fit. */
export type JobProgress = Progress | { stage: "estimating" };

/** What every job on files takes: the files, their columns and their shape. */
export interface FileOptions extends Omit<CountOptions, (typeof JOB_SPECIFIC)[number] | "onProgress"> {
  /** Called a few times a second during a long read. */
  onProgress?: (progress: JobProgress) => void;
}

export const FILE_RULES = handedOn(
  OPTION_NAMES.filter((name) => !JOB_SPECIFIC.some((specific) => specific === name)),
) as Rules<FileOptions>;
