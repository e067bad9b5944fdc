import { type Assumption, type Refusal, refuse } from "@feedaudit/contract";
import type { Exposure } from "@feedaudit/offpolicy";
import type { Batch, LogHandle, PassOptions, Source } from "@feedaudit/read";
import {
  auditedBasis,
  type Basis,
  curveOfReaders,
  uncertaintyOfReaders,
  withWayThrough,
} from "../../exposure/basis";
import type { FittedReaders } from "../../exposure/fit-readers";
import { givenBasis } from "../../exposure/node/given-basis";
import { surveyedFeeds } from "../../exposure/node/read-again";
import { noFold, surveyForExposure } from "../../exposure/node/survey-log";
import type { Weighting } from "../reorder-feeds";
import type { RerankFilesOptions } from "./options";

/** What a group's floors are held to, and what moves its clicks to other ranks. */
export interface FloorBasis extends Weighting {
  status: "ok";
  clicks: { severity: number } | { exposure: Exposure | Refusal } | { readers: FittedReaders };
  assumptions: Assumption[];
}

/** Each group's basis, and how a later pass reads the feeds that it was made from. */
export interface Bases {
  of(key: string | null): FloorBasis | Refusal;
  surveyed?: { source: Source; pass: PassOptions; kept(key: string | null, batch: Batch): Batch };
}

const SCROLLED = refuse(
  "no-overlap",
  "The log stops where each reader stopped, so it lacks the rest of each feed, which a new order would draw on. Give a log of whole feeds.",
);

function floorBasis(basis: Basis): FloorBasis | Refusal {
  if (basis.source === "posited")
    return { status: "ok", attention: basis, clicks: { severity: basis.severity }, assumptions: [] };
  const { exposure, readers } = basis;
  if (exposure.status === "ok") {
    const { source, curve, uncertainty, forced, assumptions } = exposure;
    if (basis.source === "audit" && assumptions.some(({ code }) => code === "length-scrolled"))
      return SCROLLED;
    const clicks = readers?.status === "ok" ? { readers } : { exposure: readers ?? exposure };
    return { status: "ok", attention: { source, curve, forced }, uncertainty, clicks, assumptions };
  }
  if (readers?.status !== "ok") return withWayThrough(readers ?? exposure, basis);
  const message = "The floor weights each rank by how often readers reached it as the feeds were served.";
  return {
    status: "ok",
    attention: { source: "reader-model", curve: curveOfReaders(readers) },
    uncertainty: uncertaintyOfReaders(readers),
    clicks: { readers },
    assumptions: [{ code: "attention-as-served", message }],
  };
}

/** Unless exposure is given, this is a pass over the log, behind the audit's gates. */
export async function findBases(log: LogHandle, options: RerankFilesOptions): Promise<Bases> {
  const { randomised, plannedRank } = options;
  const given = await givenBasis(options);
  if (given) return { of: (key) => floorBasis(given(key)) };
  // A random order owes nothing to the score.
  const gates = randomised || plannedRank !== undefined ? { ...options, score: undefined } : options;
  const surveyed = await surveyForExposure(log, gates, noFold());
  const { source, groups, pass } = surveyed;
  const bases = new Map<string | null, FloorBasis | Refusal>();
  for (const { key, survey } of groups) bases.set(key, floorBasis(await auditedBasis(survey, source, gates)));
  const score = pass.score && { ...pass.score, withValues: true };
  return {
    of: (key) => bases.get(key) as FloorBasis | Refusal,
    surveyed: { source, pass: { ...pass, score, sameItems: true }, kept: surveyedFeeds(surveyed) },
  };
}
