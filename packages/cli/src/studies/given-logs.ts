import { checkTally } from "@feedaudit/audit";
import { readCounts } from "@feedaudit/read";
import type { GivenLog } from "@feedaudit/report";
import type { InputFlags } from "../flags/input";
import { withReadProgress } from "../output/progress";
import type { Terminal } from "../terminal";

/** The checks on each file or folder as a log of its own, and with `--by`, on each of its groups. */
export async function checkGivenLogs(
  paths: string[],
  flags: InputFlags,
  terminal: Terminal,
): Promise<GivenLog[]> {
  const logs: GivenLog[] = [];
  for (const path of paths) {
    const { source, groups } = await withReadProgress(terminal, (controls) =>
      readCounts({ files: [path], ...flags, ...controls }),
    );
    for (const { key, tally } of groups) {
      const checks = checkTally({ tally, dataset: source.dataset });
      logs.push({ path, key, ...checks, source });
    }
  }
  return logs;
}
