import type { Interval } from "@feedaudit/contract";
import { normalCritical } from "../statistics/distributions";
import type { OnCurve } from "./shared-curve";

/** One group's estimate. */
export interface GroupEstimate {
  estimate: number;
  interval: Interval;
  /** Those of Student's interval, where it rests on few feeds or readers. */
  degrees?: number;
  onCurve?: OnCurve;
}

/** An estimate with a variance on each side, since an interval may lean. */
export interface Sided {
  index: number;
  estimate: number;
  below: number;
  above: number;
  degrees: number;
  /** The square of the normal value that its interval was read by. */
  critical: number;
}

/** The one value that fits some estimates best, the inverse of its variance, and Cochran's Q about it. */
export interface Pooled {
  mean: number;
  weight: number;
  misfit: number;
}

/** No variance is less than this share of the typical one, so that an exact estimate has a finite weight. */
const LEAST_VARIANCE = 1e-8;
const EXACT = 1e-18;
/** The squared step, in standard errors, at which the mean has settled. */
const SETTLED = 1e-12;
const MAX_STEPS = 20;

/**
 * Variances come from the intervals, which already allow for skew and few feeds. Where all rest on one curve, the part
 * of its error that they share cancels in any difference. What is left counts twice: |a − b|² ≤ 2|a|² + 2|b|².
 */
export function sidedEstimates(estimates: readonly GroupEstimate[]): Sided[] {
  const curves = estimates.flatMap(({ onCurve }) => onCurve ?? []);
  const isShared = estimates.every(({ onCurve }) => onCurve && onCurve.curve === curves[0].curve);
  const common = isShared
    ? curves[0].shifts.map((_, at) => curves.reduce((sum, { shifts }) => sum + shifts[at], 0) / curves.length)
    : [];
  const sided = estimates.map(({ estimate, interval, degrees = Infinity }, index) => {
    const { low, high, level } = isShared ? curves[index].interval : interval;
    const left = common.reduce((sum, shift, at) => sum + 2 * (curves[index].shifts[at] - shift) ** 2, 0);
    const critical = normalCritical(level) ** 2;
    const variance = (end: number): number => (end - estimate) ** 2 / critical + left;
    return {
      index,
      estimate,
      below: variance(low),
      above: variance(high),
      degrees: Math.max(1, degrees / 2),
      critical,
    };
  });
  const typical = sided.map(({ below, above }) => below + above).sort((a, b) => a - b)[sided.length >> 1];
  const least = Math.max(EXACT, LEAST_VARIANCE * typical);
  return sided.map((each) => ({
    ...each,
    below: Math.max(each.below, least),
    above: Math.max(each.above, least),
  }));
}

/**
 * The normal variance that makes a value as surprising as it is, on the side that faces it. Student's tails are heavier
 * than a normal's that has the same interval: z² ≈ (ν − ½) log(1 + t² / ν). Skewed data have heavier tails still,
 * which taking half the degrees for ν covers down to ten feeds a group.
 */
export function varianceToward({ estimate, below, above, degrees, critical }: Sided, value: number): number {
  const variance = value < estimate ? below : above;
  const squaredGap = (value - estimate) ** 2;
  if (degrees === Infinity || squaredGap <= critical * variance) return variance;
  const scale = degrees - 0.5;
  return (
    squaredGap / (scale * Math.log1p((squaredGap / (critical * variance)) * Math.expm1(critical / scale)))
  );
}

/** Pools estimates whose true values have a variance of `between`. */
export function pool(estimates: readonly Sided[], between: number = 0): Pooled {
  let mean = estimates.reduce((sum, { estimate }) => sum + estimate, 0) / estimates.length;
  let weight = 0;
  for (let step = 0; step < MAX_STEPS; step++) {
    let pull = 0;
    weight = 0;
    for (const each of estimates) {
      const own = 1 / (varianceToward(each, mean) + between);
      weight += own;
      pull += own * (each.estimate - mean);
    }
    mean += pull / weight;
    if (pull ** 2 < SETTLED * weight) break;
  }
  const misfit = estimates.reduce(
    (sum, each) => sum + (each.estimate - mean) ** 2 / (varianceToward(each, mean) + between),
    0,
  );
  return { mean, weight, misfit };
}
