import { NORMAL_CRITICAL, studentCritical } from "../statistics/distributions";

/**
 * Half the width of a 95% interval, from two estimates of one variance. The clustered one allows for
 * overdispersion but is noisy with few items; the binomial one is steady, and serves as its floor.
 */
export function marginFrom(degreesOfFreedom: number): (binomial: number, clustered: number) => number {
  const critical = studentCritical(degreesOfFreedom);
  return (binomial, clustered) =>
    Math.max(
      NORMAL_CRITICAL * Math.sqrt(Math.max(0, binomial)),
      critical * Math.sqrt(Math.max(0, clustered)),
    );
}
