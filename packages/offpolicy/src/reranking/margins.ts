import { normalCritical, studentCritical } from "../statistics/distributions";

/** The variance of a total, and how far below and above it its interval reaches. */
export interface Reach {
  variance: number;
  below: number;
  above: number;
}

export const EXACT: Reach = { variance: 0, below: 0, above: 0 };

/** With fewer rewarded feeds than this, their own spread says too little about the error. */
export const FEW_REWARDED = 10;

/** Standard errors on each side of an interval. */
export interface Critical {
  level: number;
  normal: number;
  student: number;
}

export function criticalFor(level: number, rewardedUnits: number): Critical {
  const student = studentCritical(Math.max(1, rewardedUnits - 1), level);
  return { level, normal: normalCritical(level), student };
}

/**
 * A re-ranking is valued from sums by pair of ranks, after the pass, so it cannot use a policy's Wilson interval,
 * which needs each row's weight during it. This is its counterpart:
 * a score interval on the side of the skew, and the plain one on the other. `skew` is the rate at which the variance
 * grows with the total, whose sign is unknown where rewards have both.
 */
export function skewedMargins(
  variance: number,
  { skew, isSigned }: { skew: number; isSigned: boolean },
  { normal, student }: Critical,
): Pick<Reach, "below" | "above"> {
  const margin = student * Math.sqrt(variance);
  const lean = (normal ** 2 * skew) / 2;
  const leaning = Math.abs(lean) + Math.hypot(margin, lean);
  return { below: lean < 0 || isSigned ? leaning : margin, above: lean > 0 || isSigned ? leaning : margin };
}

/** Two independent errors. */
export function together(one: Reach, other: Reach): Reach {
  return {
    variance: one.variance + other.variance,
    below: Math.hypot(one.below, other.below),
    above: Math.hypot(one.above, other.above),
  };
}
