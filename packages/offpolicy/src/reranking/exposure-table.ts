import { InputError, type Interval } from "@feedaudit/contract";
import type { Exposure } from "../bias/exposure";
import { checkLength, checkNumber, FINITE, POSITIVE, RANK } from "../input/columns";

/** An audit's exposure, or any curve that is taken as exact. */
export interface GivenExposure extends Partial<Omit<Exposure, "curve">> {
  curve: readonly { rank: number; exposure: number; interval?: Interval }[];
  /** Set where other logs are valued under the same curve. A cost then has `onCurve`, to compare them by. */
  shared?: true;
}

/** Exposure indexed by rank: 0 for a row that is not shown, and NaN where it has no value. */
export type ExposureTable = Float64Array;

export function powerLawTable(severity: number, lastRank: number): ExposureTable {
  const table = new Float64Array(lastRank + 1);
  for (let rank = 1; rank <= lastRank; rank++) table[rank] = rank ** -severity;
  return table;
}

export function curveTable({ curve }: GivenExposure, lastRank: number): ExposureTable {
  checkLength("exposure.curve", curve);
  const table = new Float64Array(lastRank + 1).fill(Number.NaN, 1);
  curve.forEach((point, index) => {
    const rank = checkNumber(`exposure.curve[${index}].rank`, point?.rank, RANK);
    const exposure = checkNumber(`exposure.curve[${index}].exposure`, point.exposure, POSITIVE);
    if (rank > lastRank) return;
    if (table[rank] > 0) {
      throw new InputError({
        argument: `exposure.curve[${index}].rank`,
        value: rank,
        expected: "each rank once",
      });
    }
    table[rank] = exposure;
  });
  return table;
}

/** By rank: the clicks that a row gets on trust alone, if readers trust. */
export function offsetTable({ curve, offsets }: GivenExposure, lastRank: number): Float64Array | undefined {
  if (!offsets) return undefined;
  checkLength("exposure.offsets", offsets, curve.length);
  const table = new Float64Array(lastRank + 1);
  curve.forEach(({ rank }, point) => {
    table[rank] = checkNumber(`exposure.offsets[${point}]`, offsets[point], FINITE);
  });
  return table;
}

/**
 * The standard error of a value that grows at these rates with the log of each rank's exposure, and the change in
 * those logs, by rank, that most plausibly moves the value by one standard error.
 * `curveShifts` gives the same error in independent parts, which takes a factorisation that this can do without.
 */
export function errorAlong(
  gradient: Float64Array,
  { curve, uncertainty }: GivenExposure,
): { standardError: number; step: Float64Array } | undefined {
  if (!uncertainty) return undefined;
  const along = (values: number[]): number =>
    values.reduce((sum, value, point) => sum + value * (gradient[curve[point].rank] ?? 0), 0);
  let covariances: number[];
  if ("logCovariance" in uncertainty) covariances = uncertainty.logCovariance.map(along);
  else {
    const errors = curve.map(({ rank }) => uncertainty.severityError * Math.log(rank));
    const effect = along(errors);
    covariances = errors.map((error) => error * effect);
  }
  const standardError = Math.sqrt(along(covariances));
  if (!(standardError > 0)) return undefined;
  const step = new Float64Array(gradient.length);
  curve.forEach(({ rank }, point) => {
    step[rank] = covariances[point] / standardError;
  });
  return { standardError, step };
}
