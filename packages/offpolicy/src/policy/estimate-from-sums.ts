import type { Estimate, Interval } from "@feedaudit/contract";
import { normalCritical, studentCritical } from "../statistics/distributions";
import { intervalAround, spanOf } from "../statistics/intervals";
import { readerWidening } from "../statistics/reader-sums";
import { CORRECTION, DIRECT, ROWS, type Sums, WEIGHT } from "./sums";

/** What the weighted rewards are divided by: the number of rows, or the sum of the weights. */
export type Divisor = typeof ROWS | typeof WEIGHT;

export function effectiveSampleSize({ totals, weightSquares }: Sums): number {
  return weightSquares > 0 ? totals[WEIGHT] ** 2 / weightSquares : 0;
}

/** The variance over units of a function of the totals, given its gradient. It reads the upper half of `products`. */
export function deltaVariance(
  { units, products }: Pick<Sums, "units" | "products">,
  gradient: number[],
): number {
  let squares = 0;
  products.forEach((row, index) => {
    for (let other = index; other < row.length; other++)
      squares += (other === index ? 1 : 2) * gradient[index] * row[other] * gradient[other];
  });
  return (Math.max(0, squares) * units) / (units - 1);
}

/** The estimate with its delta-method interval, in which the divisor varies too. */
export function normalEstimate(sums: Sums, divisor: Divisor, level: number): Estimate {
  const { totals, units } = sums;
  const direct = totals[DIRECT] / totals[ROWS];
  const correction = totals[CORRECTION] / totals[divisor];
  const gradient = [0, 0, 0, 0];
  gradient[DIRECT] = 1 / totals[ROWS];
  gradient[ROWS] = -direct / totals[ROWS];
  gradient[CORRECTION] = 1 / totals[divisor];
  gradient[divisor] -= correction / totals[divisor];
  const estimate = direct + correction;
  const standardError =
    readerWidening(sums.byReader, gradient, level) * Math.sqrt(deltaVariance(sums, gradient));
  return {
    estimate,
    standardError,
    interval: intervalAround(estimate, studentCritical(units - 1, level) * standardError, level),
  };
}

/**
 * Wilson's interval at the effective sample size. It allows for the heavy rows that happened to earn nothing,
 * which the sample variance cannot see. Other rewards than 0 and 1 are rescaled to their range, and the size
 * grows by how much less the residuals vary than a coin with the same mean.
 */
export function wilsonInterval(
  sums: Sums,
  estimate: number,
  level: number,
  size: number = effectiveSampleSize(sums),
): Interval {
  const { lowestReward, highestReward, residuals, residualSquares } = sums;
  const rows = sums.totals[ROWS];
  const constant = lowestReward === highestReward;
  const floor = constant ? Math.min(0, lowestReward) : lowestReward;
  const range = constant ? Math.abs(lowestReward) || 1 : highestReward - lowestReward;
  const mean = sums.rewards / rows;
  const coinVariance = (mean - floor) * (floor + range - mean);
  const residualVariance = Math.max(0, residualSquares / rows - (residuals / rows) ** 2);
  const dispersion = constant || residualVariance >= coinVariance ? 1 : residualVariance / coinVariance;
  const pull = (normalCritical(level) ** 2 * dispersion) / size;
  const share = Math.min(1, Math.max(0, (estimate - floor) / range));
  const centre = (share + pull / 2) / (1 + pull);
  const halfWidth = Math.sqrt(pull * share * (1 - share) + (pull / 2) ** 2) / (1 + pull);
  return intervalAround(floor + range * centre, range * halfWidth, level);
}

/** Weights are skewed, so their mean strays further by chance than a normal mean would. */
const SUSPICIOUS_ERRORS = 4;
const SUSPICIOUS_GAP = 0.02;

/** Whether the mean weight misses 1 by more than chance, and by more than `gap`. */
export function weightsStray(sums: Sums, gap: number = 0): boolean {
  const rows = sums.totals[ROWS];
  const meanWeight = sums.totals[WEIGHT] / rows;
  const gradient = [0, 0, 0, 0];
  gradient[WEIGHT] = 1 / rows;
  gradient[ROWS] = -meanWeight / rows;
  return (
    Math.abs(meanWeight - 1) > Math.max(gap, SUSPICIOUS_ERRORS * Math.sqrt(deltaVariance(sums, gradient)))
  );
}

/** Whether the mean weight is too far from 1 for the propensities to be right and the target to be covered. */
export function weightsAreOff(sums: Sums): boolean {
  return weightsStray(sums, SUSPICIOUS_GAP);
}

/**
 * The estimate with the union of the normal and Wilson intervals. Rewards that are never negative keep it
 * above 0, and those that also peak at exactly 1, as clicks do, keep it below 1.
 */
export function unionEstimate(sums: Sums, divisor: Divisor, level: number): Estimate {
  const normal = normalEstimate(sums, divisor, level);
  const { low, high } = spanOf(normal.interval, wilsonInterval(sums, normal.estimate, level));
  const floor = sums.lowestReward >= 0 ? Math.min(0, normal.estimate) : -Infinity;
  const ceiling =
    sums.lowestReward >= 0 && sums.highestReward === 1 ? Math.max(1, normal.estimate) : Infinity;
  return { ...normal, interval: { low: Math.max(floor, low), high: Math.min(ceiling, high), level } };
}

/** The unnormalised estimate, with an interval that also spans the self-normalised one's. */
export function spanningEstimate(sums: Sums, level: number): Estimate {
  const own = unionEstimate(sums, ROWS, level);
  return { ...own, interval: spanOf(own.interval, unionEstimate(sums, WEIGHT, level).interval) };
}

/** Where weights do not average 1, the two divisors disagree for a reason other than chance, and the interval spans both. */
export function robustEstimate(sums: Sums, divisor: Divisor, level: number): Estimate {
  return divisor === ROWS && weightsAreOff(sums)
    ? spanningEstimate(sums, level)
    : unionEstimate(sums, divisor, level);
}

/** Clipping only lowers non-negative rewards, so its own lower limit holds, and the upper one is that of IPS. */
export function clippedEstimate(clipped: Sums, unclipped: Sums, level: number): Estimate {
  const own = unionEstimate(clipped, ROWS, level);
  const span = spanOf(own.interval, robustEstimate(unclipped, ROWS, level).interval);
  const bounds = clipped.lowestReward >= 0 && !weightsAreOff(unclipped);
  return { ...own, interval: bounds ? { ...span, low: own.interval.low } : span };
}
