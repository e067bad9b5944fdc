import { setImmediate } from "node:timers/promises";
import { withProgress } from "../output/progress";
import type { Terminal } from "../terminal";

/** What every panel of a study is given. */
export interface Study {
  seed: number;
  signal?: AbortSignal;
  /** Runs one panel: a job at each of its settings in turn. */
  sweep<Setting, Row>(
    panel: string,
    settings: readonly Setting[],
    job: (setting: Setting) => Row | Promise<Row>,
  ): Promise<Row[]>;
}

export function runStudy<Result>(
  panels: (study: Study) => Promise<Result>,
  seed: number,
  terminal: Terminal,
): Promise<Result> {
  const { signal } = terminal;
  return withProgress(terminal, (show) =>
    panels({
      seed,
      signal,
      async sweep(panel, settings, job) {
        const rows = [];
        for (const setting of settings) {
          rows.push(await job(setting));
          show(`${panel}: ${rows.length} of ${settings.length}`);
          // A signal is only heard between tasks, and a search that it cut short must not be reported.
          await setImmediate();
          signal?.throwIfAborted();
        }
        return rows;
      },
    }),
  );
}
