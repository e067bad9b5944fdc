import { checkNumber, FINITE } from "../input/columns";
import { wideningFrom } from "../statistics/reader-sums";

/** Two parts of the variance of severity, as multiples of what independent rows would give, and how few readers hold them. */
export interface ReaderSpread {
  withinFeeds: number;
  betweenFeeds: number;
  concentration: number;
}

/** What `measureReaders` in `@feedaudit/logs` gives, and stored counts keep as `company.readers`. */
export interface ReturningReaders {
  clicks: ReaderSpread;
  displayed?: ReaderSpread;
}

/** The factor on an interval for severity when only readers are independent, and not their rows. */
export function wideningForReaders(spread: ReaderSpread | undefined, level: number): number {
  if (!spread) return 1;
  const [withinFeeds, betweenFeeds, concentration] = (
    ["withinFeeds", "betweenFeeds", "concentration"] as const
  ).map((name) => checkNumber(`readers.${name}`, spread[name], FINITE));
  return concentration > 0 ? wideningFrom(withinFeeds + betweenFeeds, concentration, level) : 1;
}
