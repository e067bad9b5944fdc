import { readerRule } from "../query/id-rules";
import { finiteRule, probabilityRule, targetRankRule } from "../query/value-rules";

/** What a column beyond the roles may hold. `shape` is the role whose lists it is shaped like. */
export const KINDS = {
  number: { rule: finiteRule, array: Float64Array, shape: "targetScore" },
  probability: { rule: probabilityRule, array: Float64Array, shape: "propensity" },
  /** From 1, or NaN where it is empty, as for `targetRank`. */
  rank: { rule: targetRankRule, array: Float64Array, shape: "targetRank" },
  /** Read as a hash that is alike in every format, or 0 where it is empty. One may stand for a whole feed. */
  label: { rule: readerRule, array: Uint32Array, shape: "reader" },
} as const;

/** A column to read beyond the one that each role has. */
export interface AlsoRead {
  column: string;
  as: keyof typeof KINDS;
  /** The job's option that named it, for messages and for `source.columns`. */
  option: string;
}

/** The field of a batch that holds an entry of `alsoRead`. */
export function alsoField(index: number): `also${number}` {
  return `also${index}`;
}
