import jStat from "jstat";

/** Standard errors on each side of a normal interval. A level of 0.95 gives 1.96. */
export function normalCritical(level: number): number {
  return jStat.normal.inv((1 + level) / 2, 0, 1);
}

/** Standard errors on each side of an interval whose error is itself estimated. */
export function studentCritical(degreesOfFreedom: number, level: number): number {
  return jStat.studentt.inv((1 + level) / 2, Math.min(degreesOfFreedom, 1e6));
}

/** The upper tail of the gamma distribution with these moments. Chi-squared has a variance of twice its mean. */
export function gammaTail(value: number, mean: number, variance: number): number {
  const scale = variance / mean;
  const shape = mean / scale;
  const tail = 1 - jStat.gamma.cdf(value, shape, scale);
  if (tail > 1e-10) return tail;
  // The subtraction has run out of digits. This far out, the density gives the tail to within 3%.
  return (jStat.gamma.pdf(value, shape, scale) * scale) / (1 - ((shape - 1) * scale) / value);
}

/** The upper tail of chi-squared. It is 1 where there is nothing to test. */
export function chiSquaredTail(statistic: number, degreesOfFreedom: number): number {
  if (!(statistic > 0 && degreesOfFreedom > 0)) return 1;
  return gammaTail(statistic, degreesOfFreedom, 2 * degreesOfFreedom);
}

/** The chance that a standard normal exceeds `z`, from the tail itself so that it keeps its digits. */
export function normalTail(z: number): number {
  return z > 0 ? gammaTail(z * z, 1, 2) / 2 : 1 - gammaTail(z * z, 1, 2) / 2;
}
