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

/** The mean look at each rank, as the feeds were served. */
export function curveOfReaders({ model }: FittedReaders): { rank: number; exposure: number }[] {
  return model.looksByRank.map(({ rank, looks }) => ({ rank, exposure: looks }));
}

/** Stands for an infinite error, and already opens an interval to its whole range. */
const UNKNOWN_TILT = 100;

/** A few terms shape that whole curve, so its error is taken as a tilt that is wide enough for every rank. */
export function uncertaintyOfReaders({ model }: FittedReaders): { severityError: number } {
  const tilt = model.looksByRank.reduce(
    (most, { rank, logError }) => (rank > 1 ? Math.max(most, logError / Math.log(rank) || 0) : most),
    0,
  );
  return { severityError: Math.min(tilt, UNKNOWN_TILT) };
}

/** Adds what to do next, unless the user has already done it. */
export function withWayThrough(refusal: Refusal, { source }: Pick<Basis, "source">): Refusal {
  if (source !== "audit") return refusal;
  const way =
    "To go on all the same, give `exposure`, the saved JSON of an audit of like feeds, or assume a `severity`.";
  return { ...refusal, message: `${refusal.message} ${way}` };
}
