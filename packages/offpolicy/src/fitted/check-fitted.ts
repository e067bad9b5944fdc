import { type Refusal, refuse } from "@feedaudit/contract";
import { estimateSeverity } from "../bias/estimate-severity";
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

type FittedCheck = (side: number) => Refusal<"fitted-to-log"> | undefined;

/** Returns a check, by side, for a target that has seen the clicks that are to judge it. It needs rows with items. */
export function checkFitted(
  summary: Summary,
  table: ExposureTable,
  cells: ClickCounts,
  isMeasured: boolean,
): FittedCheck | undefined {
  if (summary.log.sampledItems().includes(-1)) return undefined;
  const asGiven = checkUnder(summary, table, cells, isMeasured);
  if (isMeasured) return asGiven;
  // Too steep an exposure makes honest clicks far down look too many, so a refusal must also hold under the log's own.
  let asClicked: FittedCheck | undefined;
  return (side) => {
    if (!asGiven(side)) return undefined;
    asClicked ??= checkUnder(summary, noSteeperThanClicks(table, cells), cells, false);
    return asClicked(side);
  };
}

/** Clicks fall with rank at least as fast as exposure does, both within items and over all of them. */
function noSteeperThanClicks(table: ExposureTable, cells: ClickCounts): ExposureTable {
  const { ranks, clicks, impressions } = cells;
  const falls = [cells.items, new Uint8Array(ranks.length)].map((items) => {
    const fall = estimateSeverity({ items, ranks, clicks, impressions });
    return fall.status === "ok" ? Math.max(0, fall.interval.high) : Infinity;
  });
  const top = table.findIndex((exposure) => exposure > 0);
  return table.map((exposure, rank) =>
    rank > top && exposure > 0
      ? Math.max(exposure, table[top] * (rank / top) ** -Math.min(...falls))
      : exposure,
  );
}

function checkUnder(
  { log, whole }: Summary,
  table: ExposureTable,
  cells: ClickCounts,
  isMeasured: boolean,
): FittedCheck {
  const top = table.find((exposure) => exposure > 0) ?? 1;
  const byRank = table.map((exposure) => exposure / top || 0);
  const totals = totalItems(log.sampledItems(), byRank, cells);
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
