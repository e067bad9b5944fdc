import { simulate, tallyLog } from "@feedaudit/logs";
import { estimateSeverity } from "@feedaudit/offpolicy";
import type { RankStudy, Recovery } from "@feedaudit/report";
import type { Study } from "./sweep";

const FEEDS = 40_000;

/** Both estimators on a ranker of known severity. Without `relevance`, it draws 12 items. */
export function recover(setting: {
  seed: number;
  severity: number;
  exploration: number;
  relevance?: number[];
}): Recovery {
  const { severity, exploration, relevance } = setting;
  const { log } = simulate({ model: "ranked", feeds: FEEDS, slots: relevance?.length, ...setting });
  const { items, ranks, impressions, clicks } = tallyLog(log).cells;
  const cells = { items, ranks, impressions, clicks };
  return {
    severity,
    exploration,
    likelihood: estimateSeverity(cells),
    logOls: estimateSeverity({ ...cells, method: "log-ols" }),
  };
}

export async function recovery({ seed, sweep }: Study): Promise<RankStudy["recovery"]> {
  return {
    feeds: FEEDS,
    bySeverity: await sweep("Recovery by severity", [0.4, 0.7, 1, 1.3, 1.6], (severity) =>
      recover({ seed, severity, exploration: 0.5 }),
    ),
    byExploration: await sweep("Recovery by exploration", [0, 0.02, 0.05, 0.15, 0.5, 1.5], (exploration) =>
      recover({ seed, severity: 1, exploration }),
    ),
  };
}
