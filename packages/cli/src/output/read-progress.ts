import type { FileOptions, JobProgress } from "@feedaudit/audit/node";
import type { Terminal } from "../terminal";
import { withProgress } from "./progress";

/** Runs a job on files, with progress on a terminal and a clean stop on Ctrl-C. */
export function withReadProgress<Result>(
  terminal: Terminal,
  job: (controls: Pick<FileOptions, "signal" | "onProgress">) => Promise<Result>,
): Promise<Result> {
  return withProgress(terminal, (show) => {
    const onProgress = terminal.stderr.isTTY
      ? (progress: JobProgress): void => show(describeProgress(progress))
      : undefined;
    return job({ signal: terminal.signal, onProgress });
  });
}

function describeProgress(progress: JobProgress): string {
  if (progress.stage === "estimating") return "Estimating position bias";
  const { stage, rows, fraction } = progress;
  const done = fraction === undefined ? "" : ` (${Math.round(100 * fraction)}%)`;
  // A sort yields no row until it ends.
  const seen = rows === 0 ? "" : `: ${(rows / 1e6).toFixed(1)}M rows`;
  return `${stage === "sorting" ? "Sorting scattered feeds" : "Reading"}${seen}${done}`;
}
