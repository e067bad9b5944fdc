import type { Exposure } from "../bias/exposure";
import { InputError } from "../errors";
import { checkLength, checkNumber, POSITIVE, RANK } from "../input/columns";
import { NORMAL_CRITICAL } from "../statistics/distributions";
import type { Move } from "./moves";
import { NOT_SHOWN } from "./target-ranks";

/** An audit's exposure, or any curve that is taken as exact. */
export interface GivenExposure extends Partial<Omit<Exposure, "curve">> {
  curve: readonly { rank: number; exposure: number }[];
}

/** Exposure indexed by rank: 0 at NOT_SHOWN, and NaN where it has no value. */
export type ExposureTable = Float64Array;

export function powerLawTable(severity: number, lastRank: number): ExposureTable {
  return Float64Array.from({ length: lastRank + 1 }, (_, rank) =>
    rank === NOT_SHOWN ? 0 : rank ** -severity,
  );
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

/** `e(target rank) / e(served rank)`. A row that stays put, or is not shown, needs no exposure. */
export function weightOf({ from, to }: Move, table: ExposureTable): number {
  if (to === NOT_SHOWN) return 0;
  return from === to ? 1 : table[to] / table[from];
}

/** The curves at the two ends of its interval, in the direction that moves the target's value most. */
export function extremeTables(
  moves: Move[],
  table: ExposureTable,
  { curve, uncertainty }: GivenExposure,
): ExposureTable[] {
  if (!uncertainty) return [];
  let shifts: number[];
  if ("severityError" in uncertainty) {
    shifts = curve.map(({ rank }) => uncertainty.severityError * Math.log(rank));
  } else {
    const byRank = new Float64Array(table.length);
    for (const move of moves) {
      const value = move.rewards * weightOf(move, table);
      byRank[move.to] += value;
      byRank[move.from] -= value;
    }
    const gradient = curve.map(({ rank }) => byRank[rank] ?? 0);
    const along = (values: number[]): number =>
      values.reduce((sum, value, point) => sum + value * gradient[point], 0);
    const covariances = uncertainty.logCovariance.map(along);
    const variance = along(covariances);
    shifts = covariances.map((covariance) => (variance > 0 ? covariance / Math.sqrt(variance) : 0));
  }
  return [-NORMAL_CRITICAL, NORMAL_CRITICAL].map((errors) => {
    const shifted = table.slice();
    curve.forEach(({ rank }, point) => {
      if (rank < table.length) shifted[rank] *= Math.exp(errors * shifts[point]);
    });
    return shifted;
  });
}
