import { sumOf } from "../statistics/algebra";
import { chiSquaredTail, normalCritical, studentCritical } from "../statistics/distributions";
import { totalsBy } from "./levels";
import type { Fit } from "./newton";

/** By item: its score for the slope, that score's variance were impressions independent, and its information. */
export interface ItemScores {
  scores: Float64Array;
  binomials: Float64Array;
  information: Float64Array;
}

/** How far items disagree about the slope, and so which variance an interval should use. */
export interface Dispersion {
  /** The slope's variance taking impressions as independent, and taking only items as independent. */
  binomial: number;
  clustered: number;
  /** By item, `1 / (1 − h)²` where `h` is its share of the information. */
  inflations: Float64Array;
  /** The factor on a binomial variance: at least 1. */
  binomialScale: number;
  /** The confidence level of the intervals that follow from this, and its normal critical value. */
  level: number;
  binomialCritical: number;
  /** Student's critical value for a clustered variance, or 0 where it is too noisy to be of use. */
  clusteredCritical: number;
  /** A factor on every error, for what the counts cannot show, such as readers who return. */
  widening?: number;
}

/** With this many degrees of freedom the clustered variance is steady, and always counts. */
const STEADY = 30;
/** With fewer, it counts once any of three tests suspects overdispersion, which a quarter of sound logs do. */
const CLUSTERED_LEVEL = 0.15;
const COCHRAN_LEVEL = 0.05;
const PEARSON_LEVEL = 0.05;
/** Pearson's test looks inside the items that hold this share of the information, at cells this well filled. */
const DOMINANT_SHARE = 0.05;
const MIN_EXPECTED_CLICKS = 5;
/** An item with fewer clicks has a score too far from normal for Cochran's test. */
const MIN_TESTED_CLICKS = 10;

/** Pearson's test of the cells of these items against the fit. It sees overdispersion inside a single item. */
function pearsonTail({ design, point }: Fit, items: number[]): number {
  const { offsets, ranks, impressions, clicks } = design.cells;
  let statistic = 0;
  let degreesOfFreedom = -1;
  for (const item of items) {
    const [start, end] = [offsets[item], offsets[item + 1]];
    const byRank = (amounts: Float64Array): Float64Array => totalsBy(ranks.subarray(start, end), amounts);
    const shown = impressions.subarray(start, end);
    const served = byRank(shown);
    const observed = byRank(clicks.subarray(start, end));
    const scaled = byRank(
      shown.map((count, place) => count * point.lengthFactors[design.lengthSlots[start + place]]),
    );
    let tested = 0;
    scaled.forEach((total, rank) => {
      const expected = total * point.rankFactors[rank] * point.itemFactors[item];
      if (Math.min(expected, served[rank] - expected) < MIN_EXPECTED_CLICKS) return;
      statistic += (observed[rank] - expected) ** 2 / (expected * (1 - expected / served[rank]));
      tested++;
    });
    degreesOfFreedom += Math.max(0, tested - 1);
  }
  return chiSquaredTail(statistic, degreesOfFreedom);
}

/**
 * With few or dominant items, a clustered interval on about one degree of freedom is many times too wide for a log
 * that is not overdispersed. So it is used only when the items disagree more than their clicks explain.
 */
export function measureDispersion(
  fit: Fit,
  { scores, binomials, information }: ItemScores,
  level: number,
): Dispersion {
  const { itemClicks, fixedItems } = fit.design.cells;
  const dominant: number[] = [];
  const total = sumOf(information);
  const inflations = new Float64Array(scores.length);
  let binomial = 0;
  let clustered = 0;
  let expectedClustered = 0;
  let concentration = 0;
  let cochran = 0;
  let tested = 0;
  for (let item = 0; item < scores.length; item++) {
    const share = information[item] / total;
    const square = scores[item] * scores[item];
    binomial += binomials[item];
    concentration += share * share;
    if (share >= DOMINANT_SHARE) dominant.push(item);
    // An item that holds all the information has a score of 0, and nothing to be compared with.
    if (share > 1 - 1e-6) continue;
    inflations[item] = 1 / ((1 - share) * (1 - share));
    clustered += square * inflations[item];
    expectedClustered += binomials[item] / (1 - share);
    if (itemClicks[item] < MIN_TESTED_CLICKS || share < 1e-9 || binomials[item] <= 0) continue;
    cochran += square / binomials[item];
    tested += 1 - share;
  }
  if (fixedItems) expectedClustered = 0;
  const degreesOfFreedom = Math.max(1, 1 / concentration - 1);
  const ratio = expectedClustered > 0 ? clustered / expectedClustered : 1;
  const clusters =
    degreesOfFreedom >= STEADY ||
    chiSquaredTail(ratio * degreesOfFreedom, degreesOfFreedom) < CLUSTERED_LEVEL ||
    chiSquaredTail(cochran, tested) < COCHRAN_LEVEL ||
    pearsonTail(fit, dominant) < PEARSON_LEVEL;
  return {
    binomial,
    clustered,
    inflations,
    binomialScale: clusters ? 1 : Math.max(1, ratio),
    level,
    binomialCritical: normalCritical(level),
    clusteredCritical: clusters && expectedClustered > 0 ? studentCritical(degreesOfFreedom, level) : 0,
  };
}

/** Three variances of one estimate, and the number of clicks that it really rests on. */
export interface Variances {
  poisson: number;
  binomial: number;
  clustered: number;
  effectiveClicks: number;
}

/** Widening by `1 + 0.85 / k` takes a log interval on k clicks about as low as the exact Poisson limit. */
const FEW_CLICKS = 0.85;

/** The standard error and half-width of an interval. The binomial variance is its floor. */
export function errorsFrom(
  dispersion: Dispersion,
  variances: Variances,
): { standardError: number; margin: number } {
  const clicks = Math.max(1, variances.effectiveClicks);
  // A few impressions that were all clicked have no binomial variance, and still prove little.
  const binomial = Math.max(variances.binomial, (variances.poisson * 2) / (clicks + 2));
  const floor = Math.sqrt(dispersion.binomialScale * binomial);
  const betweenItems = dispersion.clusteredCritical > 0 ? Math.sqrt(Math.max(0, variances.clustered)) : 0;
  const { widening = 1 } = dispersion;
  return {
    standardError: widening * Math.max(floor, betweenItems),
    margin:
      widening *
      Math.max(
        dispersion.binomialCritical * floor * (1 + FEW_CLICKS / clicks),
        dispersion.clusteredCritical * betweenItems,
      ),
  };
}
