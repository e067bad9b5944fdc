import { type Refusal, refuse } from "@feedaudit/contract";
import type { RerankedLog } from "./reranked-log";
import type { TargetMoves } from "./target-moves";

/** Blank feeds are far too many at twice the odds, well beyond chance, and in a share that could move a verdict. */
const ODDS_RATIO = 2;
const STANDARD_ERRORS = 4;
const LEAST_SHARE = 0.005;

const written = (count: number): string => Math.round(count).toLocaleString("en");

/**
 * Refuses target ranks that were evidently never set for some feeds. A target that drops rows leaves a feed of
 * `length` rows blank with a chance near `hiddenShare^length`, and less often if it keeps the top few.
 */
export function checkBlankFeeds(log: RerankedLog, target: TargetMoves): Refusal<"no-overlap"> | undefined {
  if (target.hasSlots || target.unrankedRows === 0) return undefined;
  if (target.unrankedRows === log.rows)
    return refuse("no-overlap", "No row has a target rank. Check that the column was filled in.");
  const hiddenShare = target.unrankedRows / log.rows;
  let feeds = 0;
  let expected = 0;
  const { firsts: lengths, sums } = log.feedsByLength.pairs();
  lengths.forEach((length, at) => {
    // A feed of one row is blank whenever its row is, so it is no evidence.
    if (length === 1) return;
    feeds += sums[at];
    expected += sums[at] * hiddenShare ** length;
  });
  const blank = target.blankFeeds - target.blankSingles;
  const noise = STANDARD_ERRORS * Math.sqrt(1 + expected * (1 - expected / feeds));
  const isFarMore =
    blank * (feeds - expected) > ODDS_RATIO * expected * (feeds - blank) &&
    blank - expected > Math.max(noise, LEAST_SHARE * log.units);
  if (!isFarMore) return undefined;
  return refuse(
    "no-overlap",
    `${written(blank)} of ${written(feeds)} feeds have no target rank at all, where the share of empty ranks would explain about ${written(expected)}, ` +
      "so the target seems to cover only part of the log. Keep only the feeds it covers (`where`, when reading files), or give the target as a log of its own (`targetLog`): " +
      "feeds missing there are left out, and feeds listed with empty ranks count as showing nothing.",
  );
}
