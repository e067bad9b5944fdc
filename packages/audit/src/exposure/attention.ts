import type { Assumption, Refusal } from "@feedaudit/contract";
import { curveShifts, type Exposure } from "@feedaudit/offpolicy";
import { type Basis, curveOfReaders, withWayThrough } from "./basis";
import type { FittedReaders } from "./fit-readers";

/** Where the attention of each rank came from. Under `scrolled`, every logged row was seen and counts alike. */
export type Attention =
  | { source: "posited"; severity: number }
  | { source: "scrolled" }
  | {
      source: Exposure["source"] | "reader-model";
      curve: { rank: number; exposure: number }[];
      forced?: true;
      /** Set where the curve is that of a saved audit. */
      saved?: true;
      /** For groups that are periods: whether they share the whole log's curve, or it changed between them. */
      periods?: "shared" | "changed";
    };

/** The attention that weights a feed's slots: what to give `ranking`, and what to tell the user. */
export interface Weighting {
  status: "ok";
  options: { severity?: number; exposure?: { rank: number; exposure: number }[] };
  uncertainty?: Exposure["uncertainty"];
  /** For a curve that other results may rest on too. */
  shiftsOf?: ReturnType<typeof curveShifts>;
  /** A curve from another log, to be checked against this one. */
  saved?: Exposure;
  attention: Attention;
  assumptions: Assumption[];
}

/** Stands for an infinite error, and already opens an interval to its whole range. */
const UNKNOWN_TILT = 100;

/** A few terms shape that whole curve, so its error is taken as a tilt that is wide enough for every rank. */
function byReaders(readers: FittedReaders): Weighting {
  const curve = curveOfReaders(readers);
  const tilt = readers.model.looksByRank.reduce(
    (most, { rank, logError }) => (rank > 1 ? Math.max(most, logError / Math.log(rank) || 0) : most),
    0,
  );
  const message = "The floor weights each rank by how often readers reached it as the feeds were served.";
  return {
    status: "ok",
    options: { exposure: curve },
    uncertainty: { severityError: Math.min(tilt, UNKNOWN_TILT) },
    attention: { source: "reader-model", curve },
    assumptions: [{ code: "attention-as-served", message }],
  };
}

/** Attention is a curve wherever there is one, even if only a model of the readers can move their clicks. */
export function weightingOf(basis: Basis, periods?: "shared" | "changed"): Weighting | Refusal {
  if (basis.source === "posited") {
    const message = `Attention falls as rank^-${basis.severity}, as given.`;
    const assumptions = [{ code: "severity-posited", message }];
    return { status: "ok", options: { severity: basis.severity }, attention: basis, assumptions };
  }
  const { exposure, readers } = basis;
  if (exposure.status === "refused")
    return readers?.status === "ok" ? byReaders(readers) : withWayThrough(readers ?? exposure, basis);
  const { source, curve, uncertainty, forced, assumptions } = exposure;
  const attention = { source, curve, forced, saved: basis.source === "saved" || undefined, periods };
  const saved = attention.saved && exposure;
  const shiftsOf = saved || periods === "shared" ? curveShifts(exposure) : undefined;
  return { status: "ok", options: { exposure: curve }, uncertainty, shiftsOf, saved, attention, assumptions };
}
