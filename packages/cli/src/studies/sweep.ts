/** Runs one panel: a job at each of its settings in turn. */
export type Sweep = <Setting, Row>(
  panel: string,
  settings: readonly Setting[],
  job: (setting: Setting) => Row | Promise<Row>,
) => Promise<Row[]>;

/** What every panel is given. */
export interface Study {
  seed: number;
  sweep: Sweep;
  signal?: AbortSignal;
}

/** `onStep` is awaited after every job, and stops the sweep by throwing. */
export function createSweep(onStep: (progress: string) => Promise<void>): Sweep {
  return async (panel, settings, job) => {
    const rows = [];
    for (const setting of settings) {
      rows.push(await job(setting));
      await onStep(`${panel}: ${rows.length} of ${settings.length}`);
    }
    return rows;
  };
}
