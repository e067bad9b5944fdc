import { checkNumber, type Domain } from "../input/columns";
import { normalCritical, studentCritical } from "../statistics/distributions";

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

const FINITE: Domain = { min: -Number.MAX_VALUE, max: Number.MAX_VALUE, whole: false, expected: "a number" };

/** The factor on an interval for severity when only readers are independent, and not their rows. */
export function wideningForReaders(spread: ReaderSpread | undefined, level: number): number {
  if (!spread) return 1;
  const [withinFeeds, betweenFeeds, concentration] = (
    ["withinFeeds", "betweenFeeds", "concentration"] as const
  ).map((name) => checkNumber(`readers.${name}`, spread[name], FINITE));
  if (concentration <= 0) return 1;
  const fewReaders = studentCritical(Math.max(1, 1 / concentration - 1), level) / normalCritical(level);
  return Math.max(1, fewReaders * Math.sqrt(Math.max(0, withinFeeds + betweenFeeds)));
}
