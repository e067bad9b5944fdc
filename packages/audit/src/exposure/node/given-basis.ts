import { type Conflict, numberThat, type Rules, text } from "../../option-rules";
import type { Basis } from "../basis";
import { EXPOSURE_CONFLICTS, EXPOSURE_OPTIONS, EXPOSURE_RULES, type ExposureOptions } from "../options";
import { readSavedExposure } from "./saved-exposure";

/** Where a job that needs attention gets it: from the log itself, unless one of these is given. */
export interface BasisOptions extends ExposureOptions {
  /** Assumes that attention is `rank ** -severity`. */
  severity?: number;
  /** A file with an earlier audit's JSON, whose curve and uncertainty are used. */
  exposure?: string;
}

export const BASIS_RULES: Rules<BasisOptions> = {
  ...EXPOSURE_RULES,
  severity: numberThat("a number from -10 to 10, such as 0.5", (value) => Math.abs(value) <= 10),
  exposure: text("the path of an audit's saved JSON"),
};

/** An option for estimating exposure has no use where it is given, unless the job names it in `alsoUsed`. */
export function basisConflicts(...alsoUsed: (keyof ExposureOptions)[]): Conflict<BasisOptions>[] {
  const conflicts: Conflict<BasisOptions>[] = [
    { these: EXPOSURE_OPTIONS, those: ["severity"], why: "exposure is then assumed and not estimated" },
    {
      these: ["severity", ...EXPOSURE_OPTIONS],
      those: ["exposure"],
      why: "exposure then comes from that file",
    },
    ...EXPOSURE_CONFLICTS,
  ];
  const isUnused = (name: string): boolean => !alsoUsed.some((used) => used === name);
  return conflicts.map((conflict) => ({ ...conflict, these: conflict.these.filter(isUnused) }));
}

/** Each group's basis, if the options give one. */
export async function givenBasis({
  severity,
  exposure,
}: BasisOptions): Promise<((key: string | null) => Basis) | undefined> {
  if (severity !== undefined) return () => ({ source: "posited", severity });
  if (exposure === undefined) return undefined;
  const saved = await readSavedExposure(exposure);
  return (key) => ({ source: "saved", exposure: saved(key) });
}
