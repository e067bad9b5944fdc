import type { Interval } from "@feedaudit/contract";
import type { Exposure } from "../bias/exposure";
import { factorise } from "../statistics/algebra";
import { hashText } from "../statistics/hashes";

/** An estimate's error, parted into its own and the curve's, since estimates on one curve err together. */
export interface OnCurve {
  /** Alike for estimates that rest on the same curve. */
  curve: string;
  /** The interval, were the curve exact. */
  interval: Interval;
  /** How far each independent error of the curve, one standard error in size, moves the estimate. */
  shifts: number[];
}

type Curve = Pick<Exposure, "uncertainty"> & { curve: readonly { rank: number; exposure: number }[] };

/** Exposure at the top rank has no error, which a plain factorisation could not take. */
const RIDGE = 1e-14;

/** Gives what a curve's error does to an estimate, from the estimate's derivative by the log exposure of each rank. */
export function curveShifts({
  curve,
  uncertainty,
}: Curve): (gradient: ArrayLike<number>) => Omit<OnCurve, "interval"> {
  const errorsByPoint: ArrayLike<number>[] =
    "severityError" in uncertainty
      ? curve.map(({ rank }) => [uncertainty.severityError * Math.log(rank)])
      : factorise(
          uncertainty.logCovariance.map((row) => Float64Array.from(row)),
          new Float64Array(curve.length).fill(RIDGE),
        );
  const name = hashText(curve.map(({ exposure }) => exposure.toPrecision(9)).join()).toString(16);
  return (gradient) => ({
    curve: name,
    shifts: Array.from(errorsByPoint[0], (_, error) =>
      curve.reduce((sum, { rank }, point) => sum + (gradient[rank] ?? 0) * errorsByPoint[point][error], 0),
    ),
  });
}
