import { type Refusal, refuse } from "@feedaudit/contract";
import type { ClickCounts } from "../bias/fit-input";
import type { ExposureTable } from "../reranking/exposure-table";
import { SERVED, type Summary } from "../reranking/summary";
import { rateBeyondLooks } from "./beyond-looks";
import { explainedLuck } from "./explains-luck";
import { totalItems } from "./item-totals";
import { placeItems } from "./placements";

const percent = (share: number): string => `${Math.round(100 * share)}%`;

function fitted(evidence: string): Refusal<"fitted-to-log"> {
  return refuse(
    "fitted-to-log",
    `The target seems to have been fitted to this log's own clicks: ${evidence}. Its gain here would not repeat. ` +
      "Fit it on an earlier period, and evaluate it on a later one alone.",
  );
}

/** Returns a check, by side, for a target that has seen the clicks that are to judge it. It needs rows with items. */
export function checkFitted(
  { log, whole }: Summary,
  table: ExposureTable,
  cells: ClickCounts,
  isMeasured: boolean,
): ((side: number) => Refusal<"fitted-to-log"> | undefined) | undefined {
  const items = log.sampledItems();
  if (items.includes(-1)) return undefined;
  const top = table.find((exposure) => exposure > 0) ?? 1;
  const byRank = table.map((exposure) => exposure / top || 0);
  const totals = totalItems(items, byRank, cells);
  const { offsets, ranks, rewards: clicks } = whole();
  const looks = new Float64Array(clicks.length);
  for (let row = 0; row < looks.length; row++) looks[row] = byRank[ranks[SERVED][row]];
  return (side) => {
    const sample = { offsets, ranks: ranks[SERVED], scores: log.sampledScores(side - 1), looks, clicks };
    const rate = rateBeyondLooks(sample, byRank, isMeasured);
    if (rate !== undefined)
      return fitted(
        `far down the feed, ${percent(rate)} of its favourite rows were clicked, and fewer than that were looked at`,
      );
    const share = explainedLuck(totals, placeItems(sample, totals));
    if (share === 0) return undefined;
    return fitted(
      `it predicts about ${percent(share)} of the luck in how often items were clicked, where knowing their true appeal would predict none`,
    );
  };
}
