import { clamp, logistic, sumOf, zeros } from "../algebra";
import { EVIDENCE, type Evidence, type Placings } from "../appeal/evidence";
import { standingsOf } from "../appeal/features";
import { flatPrior, priorLooks, priorMeans, stepPrior, updateSpread } from "../appeal/prior";
import { CRITICAL } from "../intervals";
import type { RankTables } from "./exposure";
import { Posterior } from "./posterior";
import { classOf, fitVariances } from "./variances";

/** What was summed for each item. `clicks` are as logged, and `offsets` those that trust alone would give. */
export interface ItemSums extends Placings, Evidence {
  offsets: Float64Array;
  /** Each item's query, as a number from 0. */
  queries?: Int32Array;
}

export type Relevances = Record<"relevance" | "low" | "high" | "prior" | "priorShare", Float64Array>;

const MAX_STEPS = 30;

/** Takes out the clicks of trust, and discounts the evidence by the noise that they add. */
function discount(sums: ItemSums, means: Float64Array, into: Evidence): void {
  for (let item = 0; item < means.length; item++) {
    const expected = means[item] * sums.looks[item];
    const share = expected > 0 ? expected / (expected + Math.max(0, sums.offsets[item])) : 0;
    into.clicks[item] = share * (sums.clicks[item] - sums.offsets[item]);
    into.looks[item] = share * sums.looks[item];
    into.squaredLooks[item] = share * share * sums.squaredLooks[item];
  }
}

function fitPrior(sums: ItemSums): { means: Float64Array; spread: number; evidence: Evidence } {
  const features = standingsOf(sums, sums.queries);
  const hasTrust = sums.offsets.some((offset) => offset !== 0);
  const evidence = hasTrust ? zeros(EVIDENCE, sums.looks.length) : sums;
  let prior = flatPrior(sumOf(sums.clicks) / sumOf(sums.looks), features.columns.length);
  let means = priorMeans(prior.coefficients, features);
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    if (hasTrust) discount(sums, means, evidence);
    const { coefficients, gain } = stepPrior(prior, features, means, evidence);
    means = priorMeans(coefficients, features);
    const spread = updateSpread(prior.spread, features, means, evidence);
    const settled = gain < 1 + 1e-4 * means.length && Math.abs(spread / prior.spread - 1) < 0.03;
    prior = { coefficients, spread };
    if (settled) break;
  }
  return { means, spread: prior.spread, evidence };
}

/** Some queries draw more clicks than others, so each prior mean is moved by what the query's other items show. */
function shareWithinQueries(
  queries: Int32Array,
  means: Float64Array,
  spread: number,
  evidence: Evidence,
): void {
  const { clicks, looks, squaredLooks } = evidence;
  const count = queries.reduce((last, query) => Math.max(last, query), 0) + 1;
  const byQuery = zeros(["weights", "excesses"], count);
  const { weights, excesses } = zeros(["weights", "excesses"], means.length);
  let products = 0;
  let pairs = 0;
  for (let item = 0; item < means.length; item++) {
    if (!(looks[item] > 0)) continue;
    const mean = means[item];
    const query = queries[item];
    const credibility =
      looks[item] / (looks[item] + priorLooks(mean, spread, looks[item], squaredLooks[item]));
    weights[item] = credibility / (spread * (1 - mean));
    excesses[item] = weights[item] * (clicks[item] / looks[item] / mean - 1);
    products += excesses[item] * byQuery.excesses[query];
    pairs += weights[item] * byQuery.weights[query];
    byQuery.weights[query] += weights[item];
    byQuery.excesses[query] += excesses[item];
  }
  const between = pairs > 0 ? clamp(products / pairs, 0, 0.8 * spread) : 0;
  for (let item = 0; item < means.length; item++) {
    const mean = means[item];
    const query = queries[item];
    const unknown = between / (1 + between * (byQuery.weights[query] - weights[item]));
    means[item] = clamp(mean * (1 + unknown * (byQuery.excesses[query] - excesses[item])), 0.1 * mean, 0.98);
  }
}

/** A table's value at a rank that need not be whole. */
function atRank(byRank: Float64Array, rank: number): number {
  const above = Math.floor(rank + 1e-9);
  return byRank[above] + (rank - above) * ((byRank[above + 1] ?? 0) - byRank[above]);
}

/**
 * Each item's posterior median and interval, under a prior that is fitted to all of them. The fit's linear shrinkage
 * (`appeal/prior.ts`) only places that prior: it is quick enough to repeat for every row, but gives no interval.
 */
export function relevancesOf(sums: ItemSums, tables: RankTables): Relevances {
  const { means, spread, evidence } = fitPrior(sums);
  if (sums.queries) shareWithinQueries(sums.queries, means, spread, evidence);
  const variances = fitVariances(sums.impressions, means, evidence);
  const { relevance, low, high, priorShare } = zeros(
    ["relevance", "low", "high", "priorShare"],
    means.length,
  );
  const posterior = new Posterior();
  for (let item = 0; item < means.length; item++) {
    const looks = evidence.looks[item];
    const impressions = sums.impressions[item];
    const variance = variances[classOf(impressions)];
    const piece = looks > 0 ? evidence.squaredLooks[item] / looks : 1;
    const { centre, peak, precision } = posterior.solve(
      means[item],
      variance,
      evidence.clicks[item],
      looks,
      piece,
    );
    const estimate = logistic(peak);
    // The error of the looks moves the prior too, since that was fitted to items served at like ranks.
    const rank = Math.exp(sums.logRanks[item] / impressions);
    const ofOffset = looks > 0 ? (atRank(tables.offsetErrors, rank) * impressions) / sums.looks[item] : 0;
    const ofLooks =
      CRITICAL * Math.sqrt(atRank(tables.logErrors, rank) ** 2 + Math.min(1, (ofOffset / estimate) ** 2));
    const reach = Math.exp(CRITICAL / Math.sqrt(precision));
    const below = Math.log(estimate + (1 - estimate) * reach);
    const above = Math.log(estimate + (1 - estimate) / reach);
    relevance[item] = estimate;
    low[item] = estimate * Math.exp(-Math.sqrt(below * below + ofLooks * ofLooks));
    high[item] = Math.min(1, estimate * Math.exp(Math.sqrt(above * above + ofLooks * ofLooks)));
    priorShare[item] = 1 / (precision * variance);
    means[item] = logistic(centre);
  }
  return { relevance, low, high, prior: means, priorShare };
}
