import type { Estimate } from "@feedaudit/contract";
import { clamp } from "./algebra";

/** Standard errors on each side of a normal 95% interval. */
export const CRITICAL = 1.959963984540054;
export const LEVEL = 0.95;

/** An estimate with its normal interval, cut to the values that it can take. */
export function estimateOf(
  estimate: number,
  standardError: number,
  min = -Infinity,
  max = Infinity,
): Estimate {
  const [low, high] = [-CRITICAL, CRITICAL].map((errors) =>
    clamp(estimate + errors * standardError, min, max),
  );
  return { estimate, standardError, interval: { low, high, level: LEVEL } };
}

/** The chance that a standard normal exceeds `z`, by a continued fraction that is exact to rounding from 2 up. */
function upperTail(z: number): number {
  let fraction = z;
  for (let depth = 100; depth > 0; depth--) fraction = z + depth / fraction;
  return Math.exp(-(z * z) / 2) / Math.sqrt(2 * Math.PI) / fraction;
}

/** Standard errors on each side of so many intervals, for all to hold together (Bonferroni). Five need 2.576. */
export function jointCritical(intervals: number): number {
  let [low, high] = [CRITICAL, 10];
  while (intervals > 1 && high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (2 * intervals * upperTail(middle) > 1 - LEVEL) low = middle;
    else high = middle;
  }
  return low;
}
