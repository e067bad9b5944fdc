import { type CountOptions, type LogHandle, withLog } from "@feedaudit/read";
import { pickOptions } from "../option-rules";
import { FILE_RULES, type FileOptions } from "./file-options";

/** Runs a job on its open log. `roles` are the columns and second files that only this job names. */
export function withJobLog<Result>(
  options: FileOptions & { score?: string },
  job: (log: LogHandle) => Promise<Result>,
  roles: Partial<CountOptions> = {},
): Promise<Result> {
  const score = options.score === undefined ? undefined : { column: options.score };
  return withLog({ ...pickOptions(options, FILE_RULES), ...roles, score }, job);
}
