// The order of the columns in a version 1 digest. It is fixed for good: another order needs another version.

export const CELL_COUNTS = [
  "impressions",
  "clicks",
  "preceded",
  "clicksPreceded",
  "displayed",
  "displayedPreceded",
] as const;
export const PROFILE_COLUMNS = [
  "lengths",
  "clickCounts",
  "rankSums",
  "rankSquareSums",
  "feeds",
  "clickedRankSums",
] as const;
export const FORM_COLUMNS = ["impressions", "preceded", "clicks", "clicksPreceded"] as const;

/** The counts that the cells of such a log have, in their stored order. */
export function cellCountNames(log: {
  hasFeedLengths: boolean;
  hasDisplayed: boolean;
}): (typeof CELL_COUNTS)[number][] {
  const stored = {
    impressions: true,
    clicks: true,
    preceded: log.hasFeedLengths,
    clicksPreceded: log.hasFeedLengths,
    displayed: log.hasDisplayed,
    displayedPreceded: log.hasDisplayed && log.hasFeedLengths,
  };
  return CELL_COUNTS.filter((name) => stored[name]);
}
