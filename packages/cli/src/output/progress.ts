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
