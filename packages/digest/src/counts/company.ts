import { MAX_RANK } from "@feedaudit/contract";
import type { CompanySums, CovariateSums, InstrumentSums, Tally } from "@feedaudit/logs";
import { checkWhole, inconsistent } from "./laws";

// The names of the sums on each row's company, as digests and exports store them.

export const COVARIATES = ["neighbours", "typicality", "appealAbove"] as const;
export const COVARIATE_SUMS = [
  "excess",
  "variance",
  "clicks",
  "excessSquares",
  "excessVariances",
  "varianceSquares",
  "feedSquares",
  "drift",
] as const;
export const CONTEXT_SUMS = ["statistic", "mean", "variance", "sensitivity"] as const;
export const READER_SPREAD = ["withinFeeds", "betweenFeeds", "concentration"] as const;

/** Items fall into this many clusters in the table of rivals. */
export const CLUSTERS = 32;

const SIGNED: (keyof CovariateSums)[] = ["excess", "excessVariances", "drift"];
/** Sums keep 7 digits, and are rounded again at each merge. */
const ROUNDING = 1e-4;

/** An object with a value for each name. */
export function byName<Name extends string, Value>(
  names: readonly Name[],
  valueFor: (name: Name) => Value,
): Record<Name, Value> {
  return Object.fromEntries(names.map((name) => [name, valueFor(name)])) as Record<Name, Value>;
}

/**
 * The clicks that a group needs to keep its table of rivals under suppression. With fewer, an entry would often be one
 * item's click at one rank, which is what a suppressed cell hides.
 */
export function clicksToKeepRivals(minImpressions: number): number {
  return minImpressions > 1 ? CLUSTERS * minImpressions : 0;
}

/** The other sums run over the whole group and single out no item, so they stay, and the checks with them. */
export function suppressRivals(company: CompanySums, minImpressions: number): CompanySums {
  if (company.clicks >= clicksToKeepRivals(minImpressions)) return company;
  return { ...company, rivals: { clusters: [], ranks: [], sums: [], squares: [] } };
}

/** Checks the laws that the sums of any sample of the tally's feeds obey. */
export function checkCompany(company: CompanySums, { totals, profiles }: Tally): void {
  if (!profiles) inconsistent("there are sums on each row's company, and no feed is counted");
  checkRange("the sampled clicks", company.clicks, 0, totals.clicks * (1 + ROUNDING));
  checkRange("rankSpread", company.rankSpread, -ROUNDING);
  for (const covariate of COVARIATES) {
    for (const name of COVARIATE_SUMS) {
      const most = name === "clicks" ? company.clicks * (1 + ROUNDING) : Infinity;
      checkRange(
        `${covariate}.${name}`,
        company[covariate][name],
        SIGNED.includes(name) ? -Infinity : 0,
        most,
      );
    }
    const { clicks, variance } = company[covariate];
    if (clicks === 0 && variance > 0) inconsistent(`${covariate} has a variance and no clicks`);
  }
  for (const name of CONTEXT_SUMS) checkRange(`context.${name}`, company.context[name], 0);
  for (const { withinFeeds, betweenFeeds, concentration } of Object.values(company.readers ?? {})) {
    checkRange("readers.withinFeeds", withinFeeds, 0);
    checkRange("readers.betweenFeeds", betweenFeeds, -Infinity);
    checkRange("readers.concentration", concentration, 0, 1 + ROUNDING);
  }
  checkRivals(company.rivals);
}

function checkRivals({ clusters, ranks, sums, squares }: InstrumentSums): void {
  if ([clusters, sums, squares].some(({ length }) => length !== ranks.length))
    inconsistent("the columns of the rivals differ in length");
  checkWhole("rivals.clusters", clusters, 0, CLUSTERS - 1);
  checkWhole("rivals.ranks", ranks, 1, MAX_RANK);
  ranks.forEach((rank, at) => {
    checkRange("rivals.sums", sums[at], -Infinity);
    checkRange("rivals.squares", squares[at], Number.MIN_VALUE);
    if (at > 0 && (clusters[at] - clusters[at - 1] || rank - ranks[at - 1]) <= 0)
      inconsistent("the rivals are out of order, or repeated");
  });
}

function checkRange(name: string, value: number, least: number, most: number = Infinity): void {
  if (!(Number.isFinite(value) && value >= least && value <= most))
    inconsistent(`${name} cannot be ${value}`);
}
