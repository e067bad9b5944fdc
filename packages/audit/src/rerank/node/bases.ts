import { type Refusal, refuse } from "@feedaudit/contract";
import { type Batch, type LogHandle, type PassOptions, type Source, surveyRows } from "@feedaudit/read";
import { type Weighting, weightingOf } from "../../exposure/attention";
import { auditedBasis, type Basis, type ClickBasis, clickBasis } from "../../exposure/basis";
import { type BasisOptions, givenBasis } from "../../exposure/node/given-basis";
import { surveyedFeeds, withIfReadable } from "../../exposure/node/read-again";
import { noFold, surveyForExposure } from "../../exposure/node/survey-log";

/** What a group's floors are held to, and what moves its clicks to other ranks. */
export interface FloorBasis extends Weighting {
  clicks: ClickBasis | Refusal;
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
  const weighting = weightingOf(basis);
  if (weighting.status === "refused") return weighting;
  const isScrolled =
    basis.source === "audit" && weighting.assumptions.some(({ code }) => code === "length-scrolled");
  return isScrolled ? SCROLLED : { ...weighting, clicks: clickBasis(basis) };
}

/** A crawler's clicks at deep ranks would count many times over in a cost. A log without items or clicks is left whole. */
function findCrawlers(log: LogHandle, { force }: BasisOptions): Promise<Bases["surveyed"]> {
  return withIfReadable({ item: "required", click: "required" }, async (extra) => {
    if (force || !extra.item) return undefined;
    const surveyed = await surveyRows(log, noFold({ ...extra, feed: "required", rank: "required" }));
    if (surveyed.groups.every(({ survey }) => !survey.leftOut)) return undefined;
    return { source: surveyed.source, pass: { sameItems: true }, kept: surveyedFeeds(surveyed) };
  });
}

/** A pass over the log. Unless exposure is given, it is behind the audit's gates. */
export async function findBases(log: LogHandle, options: BasisOptions): Promise<Bases> {
  const { randomised, plannedRank } = options;
  const given = await givenBasis(options);
  if (given) return { of: (key) => floorBasis(given(key)), surveyed: await findCrawlers(log, options) };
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
