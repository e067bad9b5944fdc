import { type Conflict, numberThat, type Rules } from "../../option-rules";
import type { Basis } from "../basis";
import { EXPOSURE_CONFLICTS, EXPOSURE_RULES, type ExposureOptions, SEVERITY_CONFLICT } from "../options";
import { readSavedExposure, SAVED_EXPOSURE, SAVED_EXPOSURE_CONFLICT } from "./saved-exposure";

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
  exposure: SAVED_EXPOSURE,
};

export const BASIS_CONFLICTS: Conflict<BasisOptions>[] = [
  SEVERITY_CONFLICT,
  SAVED_EXPOSURE_CONFLICT,
  ...EXPOSURE_CONFLICTS,
];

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
