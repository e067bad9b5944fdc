import { addProducts, clamp, dot, logistic, solverOf, zeroMatrix } from "../algebra";
import type { Evidence } from "./evidence";
import type { Features } from "./features";

/** What is expected of an item before its clicks are seen. */
export interface Prior {
  /** Of the log odds of its appeal, on the features of where it is served. */
  coefficients: number[];
  /** How much appeals vary around that: the variance is `spread × mean² × (1 − mean)`. */
  spread: number;
}

/** The precision of a weak normal prior on each coefficient, in the order of the features. */
export const RIDGES = [0.01, 0.25, 1, 0.25, 0.25, 1, 1, 1, 1];

const USUAL_SPREAD = 0.5;
const LEAST_SPREAD = 0.01;
/** No item counts for more than three standard deviations, or a few would set the spread of all. */
const MOST_SURPRISE = 9;
/** What `USUAL_SPREAD` counts for, in well-measured items. It keeps a small log from declaring all items alike. */
const USUAL_SPREAD_WEIGHT = 2;

export function flatPrior(appeal: number, features: number): Prior {
  const bounded = clamp(appeal, 1e-6, 0.9);
  const coefficients = RIDGES.slice(0, features).map((_, at) =>
    at === 0 ? Math.log(bounded / (1 - bounded)) : 0,
  );
  return { coefficients, spread: USUAL_SPREAD };
}

function addMultiple(sums: Float64Array, column: Float64Array, factor: number): void {
  for (let item = 0; item < sums.length; item++) sums[item] += factor * column[item];
}

export function priorMeans(coefficients: number[], { columns }: Features): Float64Array {
  const means = new Float64Array(columns[0].length);
  for (let at = 0; at < columns.length; at++) addMultiple(means, columns[at], coefficients[at]);
  for (let item = 0; item < means.length; item++) means[item] = logistic(clamp(means[item], -16, 4));
  return means;
}

/** The looks that the prior is worth, in the best estimate that is linear in clicks (Bühlmann's credibility). */
export function priorLooks(mean: number, spread: number, looks: number, squaredLooks: number): number {
  const relativeVariance = spread * (1 - mean);
  const certainty = looks > 0 ? (mean * (1 + relativeVariance) * squaredLooks) / looks : 0;
  return Math.max(0.05, 1 - certainty) / (relativeVariance * mean);
}

/** Clicks per look, shrunk toward the prior. Trust can leave fewer than no clicks, so there is a floor. */
export function shrink(mean: number, worth: number, clicks: number, looks: number): number {
  return clamp(Math.max(0.2 * worth * mean, worth * mean + clicks) / (worth + looks), 0, 0.99);
}

/** One scoring step for the spread: what items' click rates vary by, less what chance explains. */
export function updateSpread(
  spread: number,
  { pools }: Features,
  means: Float64Array,
  { clicks, looks, squaredLooks }: Evidence,
): number {
  let score = USUAL_SPREAD_WEIGHT * Math.log(USUAL_SPREAD / spread);
  let expected = USUAL_SPREAD_WEIGHT;
  let observed = USUAL_SPREAD_WEIGHT;
  for (let item = pools; item < means.length; item++) {
    const seen = looks[item];
    if (!(seen > 1e-9)) continue;
    const mean = means[item];
    const credibility = seen / (seen + priorLooks(mean, spread, seen, squaredLooks[item]));
    const surprise = (credibility * (clicks[item] / seen / mean - 1) ** 2) / (spread * (1 - mean));
    // It takes two looks at an item to tell its own appeal from luck.
    const weight = credibility * (1 - squaredLooks[item] / (seen * seen));
    score += Math.min(weight * surprise, MOST_SURPRISE) - weight;
    expected += weight * weight;
    observed += weight * (2 * Math.min(weight * surprise, MOST_SURPRISE) - weight);
  }
  return clamp(spread * (1 + clamp(score / Math.max(expected, observed), -0.7, 2)), LEAST_SPREAD, 4);
}

/** How far each item leans on the prior: the prior's share of its estimate. */
export function leansOf(
  spread: number,
  { pools }: Features,
  means: Float64Array,
  { looks, squaredLooks }: Evidence,
): Float64Array {
  const leans = new Float64Array(means.length).fill(1, 0, pools);
  for (let item = pools; item < means.length; item++) {
    const worth = priorLooks(means[item], spread, looks[item], squaredLooks[item]);
    leans[item] = worth / (worth + looks[item]);
  }
  return leans;
}

/** The coefficients' score: each item's clicks beyond the prior's, as far as the item leans on the prior. */
export function priorScore(
  coefficients: number[],
  { columns }: Features,
  means: Float64Array,
  leans: Float64Array,
  { clicks, looks }: Evidence,
): number[] {
  const excesses = new Float64Array(means.length);
  for (let item = 0; item < means.length; item++)
    excesses[item] = leans[item] * (1 - means[item]) * (clicks[item] - looks[item] * means[item]);
  return columns.map((column, at) => dot(column, excesses) - RIDGES[at] * coefficients[at]);
}

/** One scoring step for the coefficients, whose `means` are given. `gain` is twice the log-likelihood that it should add. */
export function stepPrior(
  prior: Prior,
  features: Features,
  means: Float64Array,
  evidence: Evidence,
): { coefficients: number[]; gain: number } {
  const leans = leansOf(prior.spread, features, means, evidence);
  const score = new Float64Array(priorScore(prior.coefficients, features, means, leans, evidence));
  const weights = new Float64Array(means.length);
  for (let item = 0; item < means.length; item++)
    weights[item] = means[item] * (1 - means[item]) * (1 - means[item]) * evidence.looks[item] * leans[item];
  const information = zeroMatrix(score.length);
  addProducts(information, features.columns, weights, leans);
  information.forEach((row, at) => {
    row[at] += RIDGES[at];
  });
  const step = solverOf(information, [...score.keys()])(score);
  const length = Math.min(1, 2 / Math.max(...step.map(Math.abs)));
  const coefficients = prior.coefficients.map((value, at) => value + length * step[at]);
  return { coefficients, gain: dot(step, score) };
}
