import { type Assumption, InputError, MAX_RANK, type Refusal } from "@feedaudit/contract";
import { tableByRank } from "../algebra";
import { checkLength, checkNumber } from "../input/checks";
import { type ClickModel, checkModel } from "../model";

/** A curve under which the chance of a click is `exposure × relevance + offset`. An audit's exposure has this shape. */
export interface GivenExposure {
  curve: readonly { rank: number; exposure: number }[];
  /** In the order of `curve`: the clicks that a row gets on trust alone. */
  offsets?: readonly number[];
  /** A power law's standard error of severity, or the covariance of log exposure in the order of `curve`. */
  uncertainty?: { severityError: number } | { logCovariance: number[][] };
  /** A curve inferred from clicks, which is preferred to one measured from display. */
  forClicks?: GivenExposure;
  /** Set where clicks depend on more than rank, so that the curve cannot correct them. It is then the result. */
  rerankingRefusal?: Refusal;
  assumptions?: Assumption[];
}

/** What says how much each row was looked at. Give exactly one. */
export interface LookSource {
  model?: ClickModel;
  exposure?: GivenExposure;
  /** Posits exposure `rank^−severity`. */
  severity?: number;
}

export const LOOK_SOURCES = ["model", "exposure", "severity"];

/** Indexed by rank. Looks are 0 at a rank that has no exposure. */
export interface RankTables {
  looks: Float64Array;
  logRanks: Float64Array;
  offsets: Float64Array;
  logErrors: Float64Array;
  offsetErrors: Float64Array;
  refusal?: Refusal;
  assumptions: Assumption[];
}

function fillFromCurve(
  tables: RankTables,
  { curve, offsets, uncertainty, assumptions = [] }: GivenExposure,
): void {
  checkLength("exposure.curve", curve);
  if (offsets) checkLength("exposure.offsets", offsets, curve.length);
  tables.assumptions = assumptions;
  const seen = new Set<number>();
  curve.forEach((point, at) => {
    const { rank, exposure } = point ?? {};
    const name = `exposure.curve[${at}]`;
    if (!Number.isInteger(rank) || seen.has(checkNumber(`${name}.rank`, rank, 1, MAX_RANK)))
      throw new InputError({ argument: `${name}.rank`, value: rank, expected: "a whole rank, each once" });
    seen.add(rank);
    tables.looks[rank] = checkNumber(`${name}.exposure`, exposure, 0, 1e6);
    if (offsets) tables.offsets[rank] = checkNumber(`exposure.offsets[${at}]`, offsets[at], -1, 1);
    if (!uncertainty) return;
    const error =
      "severityError" in uncertainty
        ? uncertainty.severityError * Math.log(rank)
        : Math.sqrt(uncertainty.logCovariance?.[at]?.[at]);
    tables.logErrors[rank] = checkNumber("exposure.uncertainty", error, 0, Infinity);
  });
  // An item's usual rank may be one that the curve lacks.
  for (let rank = 2; rank < tables.looks.length; rank++)
    if (tables.looks[rank] === 0) tables.logErrors[rank] = tables.logErrors[rank - 1];
}

/** How far tables must reach for these ranks, which are checked where they are used. */
export function deepestOf(ranks: ArrayLike<number>): number {
  let deepest = 0;
  for (let row = checkLength("ranks", ranks) - 1; row >= 0; row--)
    if (ranks[row] > deepest) deepest = ranks[row];
  return Math.min(MAX_RANK, Math.ceil(Number(deepest)));
}

/** Checks the source, and tabulates it down to a rank. A model fills only the errors, since its looks depend on the rows above. */
export function rankTablesOf({ model, exposure, severity }: LookSource, deepest: number): RankTables {
  const given = [model, exposure, severity].filter((source) => source !== undefined).length;
  if (given !== 1) {
    const expected = "exactly one of model, exposure and severity";
    throw new InputError({ argument: "The number of sources of looks", value: given, expected });
  }
  const [looks, offsets, logErrors, offsetErrors] = Array.from(
    { length: 4 },
    () => new Float64Array(deepest + 1),
  );
  const logRanks = tableByRank(deepest, Math.log);
  const refusal = model?.refusal ?? exposure?.rerankingRefusal;
  const tables: RankTables = { looks, logRanks, offsets, logErrors, offsetErrors, refusal, assumptions: [] };
  if (exposure !== undefined) fillFromCurve(tables, exposure?.forClicks ?? exposure ?? {});
  else if (severity !== undefined) {
    checkNumber("severity", severity, -10, 10);
    for (let rank = 1; rank <= deepest; rank++) looks[rank] = rank ** -severity;
    const message = `Exposure is taken to be rank^−${severity} exactly. It was given, and not measured.`;
    tables.assumptions = [{ code: "posited-severity", message }];
  } else {
    const { looksByRank, assumptions } = checkModel(model as ClickModel);
    tables.assumptions = assumptions;
    looksByRank.forEach(({ rank, logError, offsetError }, at) => {
      logErrors.fill(logError, rank, looksByRank[at + 1]?.rank);
      offsetErrors.fill(offsetError, rank, looksByRank[at + 1]?.rank);
    });
  }
  return tables;
}
