/** A top slot is sometimes left out of a log, as when it held an advert. */
const LEAST_RATIO = 0.9;
const STANDARD_ERRORS = 4;

/**
 * Ranks that count from 0 put about as many rows at 0 as at 1, or more. Where rank 0 is rarer than chance allows,
 * adding 1 to every rank would move rows that count from 1, and this says so.
 */
export function mixedRankBases({
  rankZero,
  rankOne,
}: {
  rankZero: number;
  rankOne: number;
}): string | undefined {
  const rows = rankZero + rankOne;
  const share = LEAST_RATIO / (1 + LEAST_RATIO);
  const fewest = rows * share - STANDARD_ERRORS * Math.sqrt(rows * share * (1 - share));
  if (rankZero === 0 || rankZero >= fewest) return undefined;
  return (
    `${rankZero.toLocaleString("en-US")} ${rankZero === 1 ? "row has" : "rows have"} rank 0 and ` +
    `${rankOne.toLocaleString("en-US")} have rank 1, so it is unclear whether ranks count from 0 or from 1. ` +
    "If rank 0 is a mistake, leave those rows out with `where`. If some or all feeds count from 0, add 1 to their ranks."
  );
}
