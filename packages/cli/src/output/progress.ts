import type { FileOptions, JobProgress } from "@feedaudit/audit/node";
import type { Terminal } from "../terminal";

const QUIET_MILLISECONDS = 700;
const CLEAR_LINE = "\r\u001b[K";

/** Runs a job that can report on itself. A terminal shows the latest report on one line, once the job proves slow. */
export async function withProgress<Result>(
  { stderr }: Terminal,
  job: (report: (text: string) => void) => Promise<Result>,
): Promise<Result> {
  const start = performance.now();
  let shown = false;
  try {
    return await job((text) => {
      if (!stderr.isTTY || performance.now() - start < QUIET_MILLISECONDS) return;
      stderr.write(CLEAR_LINE + text.slice(0, (stderr.columns || 80) - 1));
      shown = true;
    });
  } finally {
    if (shown) stderr.write(CLEAR_LINE);
  }
}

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
