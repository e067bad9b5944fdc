import type { Refusal } from "@feedaudit/contract";
import type { Survey } from "@feedaudit/logs";
import type { Exposure } from "@feedaudit/offpolicy";
import type { Origin } from "./explain";
import type { FittedReaders } from "./fit-readers";
import { readersForMoves } from "./gated-readers";
import type { ExposureOptions } from "./options";
import { gatedPositionBias } from "./position-bias";

/** What a job knows of the attention that each rank gets in one group, and where that came from. */
export type Basis =
  | { source: "posited"; severity: number }
  | {
      source: "audit" | "saved";
      exposure: Exposure | Refusal;
      /** Where a look depends on the rows above: a model of the readers, or why there is none. */
      readers?: FittedReaders | Refusal;
    };

/** A log's own basis for moving or weighting its clicks, behind the audit's gates. */
export async function auditedBasis(survey: Survey, origin: Origin, options: ExposureOptions): Promise<Basis> {
  const checked = gatedPositionBias(survey, origin, options);
  const readers = await readersForMoves(survey, checked, origin, options);
  return { source: "audit", exposure: checked.exposure, readers };
}

/** What says how a click would move with its rank. */
export type ClickBasis = { severity: number } | { exposure: Exposure } | { readers: FittedReaders };

/** A model of the readers where one was needed, and else a curve that clicks are known to follow. */
export function clickBasis(basis: Basis): ClickBasis | Refusal {
  if (basis.source === "posited") return { severity: basis.severity };
  const found = basis.readers ?? basis.exposure;
  if (found.status === "refused") return found;
  return "model" in found ? { readers: found } : (found.rerankingRefusal ?? { exposure: found });
}

/** The mean look at each rank, as the feeds were served. */
export function curveOfReaders({ model }: FittedReaders): { rank: number; exposure: number }[] {
  return model.looksByRank.map(({ rank, looks }) => ({ rank, exposure: looks }));
}

/** Adds what to do next, unless the user has already done it. */
export function withWayThrough(refusal: Refusal, { source }: Pick<Basis, "source">): Refusal {
  if (source !== "audit") return refusal;
  const way =
    "To go on all the same, give `exposure`, the saved JSON of an audit of like feeds, or assume a `severity`.";
  return { ...refusal, message: `${refusal.message} ${way}` };
}
