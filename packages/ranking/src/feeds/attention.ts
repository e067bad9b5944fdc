import { InputError } from "@feedaudit/contract";
import { sum } from "../algebra/vectors";
import { checkNumber, NON_NEGATIVE, numberBetween, POSITIVE, RANK } from "../arguments";

/** How much attention each rank gets: a power law or a measured curve, not both. */
export interface AttentionOptions {
  /** Attention is `rank ** -severity`. */
  severity?: number;
  /** A measured curve, in any order. A null exposure means that the rank has no value. */
  exposure?: readonly { rank: number; exposure: number | null }[];
}

export const ATTENTION_OPTIONS = ["severity", "exposure"];

/** An estimated severity can fall below 0. Within these limits no rank's attention overflows or vanishes. */
const SEVERITY = numberBetween(-50, 50);

/**
 * Attention as a function of rank, NaN where the curve has no value; null when neither option is given. It is this
 * package's one reader of a curve. `offpolicy` and `clickmodels` have their own, since each installs alone.
 */
export function attentionCurve({ severity, exposure }: AttentionOptions): ((rank: number) => number) | null {
  if (severity !== undefined) {
    if (exposure !== undefined) {
      throw new InputError({
        argument: "severity",
        value: severity,
        expected: "none when exposure is given",
      });
    }
    checkNumber("severity", severity, SEVERITY);
    return (rank) => rank ** -severity;
  }
  if (exposure === undefined) return null;
  if (!Array.isArray(exposure)) {
    throw new InputError({
      argument: "exposure",
      value: exposure,
      expected: "an array of { rank, exposure }",
    });
  }
  const byRank = new Map<number, number>();
  for (const [index, point] of exposure.entries()) {
    const argument = `exposure[${index}]`;
    const rank = checkNumber(`${argument}.rank`, point?.rank, RANK);
    if (byRank.has(rank))
      throw new InputError({ argument: `${argument}.rank`, value: rank, expected: "each rank once" });
    const value = point.exposure;
    byRank.set(rank, value === null ? Number.NaN : checkNumber(`${argument}.exposure`, value, NON_NEGATIVE));
  }
  return (rank) => byRank.get(rank) ?? Number.NaN;
}

/** The attention of ranks 1 to `slots`; `1 / rank` by default. */
export function slotAttention(options: AttentionOptions, slots: number): Float64Array {
  const curve = attentionCurve(options) ?? ((rank: number): number => rank ** -1);
  const attention = Float64Array.from({ length: slots }, (_, slot) => curve(slot + 1));
  const missing = attention.findIndex(Number.isNaN);
  if (missing >= 0) {
    throw new InputError({
      argument: `exposure at rank ${missing + 1}`,
      value: "missing",
      expected: `a value for each of the ${slots} slots`,
    });
  }
  checkNumber("the total exposure of the slots", sum(attention), POSITIVE);
  return attention;
}
