import { type Refusal, refuse } from "@feedaudit/contract";
import type { PreparedAudit } from "../bias/prepare-audit";
import { DEFAULT_LEVEL } from "../statistics/intervals";
import { type CompanyCheck, type FeedFlaws, type FlawCheck, isFound } from "./checks";
import { allowForHint, type Corrected, correctByRivals, correctForTrust, tiltCurve } from "./corrections";
import { instrumentZ } from "./instrument";
import { inverseExposure, type PlainFit, shapeOf, trustCounts } from "./plain-curve";
import { TrustModel } from "./trust";

/** The checks that need the plain fit. */
export interface FitFlaws {
  /** Is the fall with rank steeper for items that are clicked less? `z` is positive if so. */
  slopeByAppeal: FlawCheck | Refusal;
  /** The check on company, now with the bias that it could have missed. */
  company: CompanyCheck | Refusal;
}

type FlawRefusal = Refusal<"rank-confounded" | "trusting-readers">;

/** With neither `corrected` nor `refusal`, the plain fit stands. A correction `by` nothing only widens its interval. */
export interface Diagnosis {
  flaws: FitFlaws;
  corrected?: Corrected & { by?: "rivals" | "trust" };
  refusal?: FlawRefusal;
  /** With a refusal: the most that severity can be. */
  upperBound?: number;
}

/** The least change in severity worth acting on. A flatter fall for poor items has no correction, so it must be larger. */
const MATERIAL = { steeper: 0.02, flatter: 0.1 };
/** A corrected interval wider than this says no more than the bound does. */
const MAX_WIDTH = 1.2;
const MIN_CLICKS = 100;
/** Without click-free feeds the check on company has half its strength, so a z above this already widens the interval. */
const HINT_Z = 1.25;

export const EXPERIMENT =
  "A swap experiment would answer: plan and serve one, then audit its log with `plannedRank`.";

const TOO_ALIKE = refuse(
  "too-little-data",
  "Too few clicks fall on items that differ in appeal and change rank.",
);

/** `implied` is the highest severity that the items' slopes allow. */
function checkSlope(
  model: TrustModel | undefined,
  plain: PlainFit,
  { lastRank }: PreparedAudit,
  criticalZ: number,
): { check: FitFlaws["slopeByAppeal"]; implied: number } {
  if (!model) return { check: TOO_ALIKE, implied: Infinity };
  const { estimate } = plain.powerLaw.severity;
  const debiasing = { weights: inverseExposure(shapeOf(plain, lastRank), estimate) };
  const isFlatter = instrumentZ(model.instrument, debiasing) < -criticalZ;
  const instrument = isFlatter ? model.overdispersedInstrument() : model.instrument;
  const z = instrumentZ(instrument, debiasing);
  if (!Number.isFinite(z)) return { check: TOO_ALIKE, implied: Infinity };
  const tilted = tiltCurve(instrument, plain, lastRank, DEFAULT_LEVEL);
  const implied = tilted?.interval.high ?? Infinity;
  const change = Math.abs((tilted?.estimate ?? Infinity) - estimate);
  if (Math.abs(z) > criticalZ && change >= (z > 0 ? MATERIAL.steeper : MATERIAL.flatter))
    return { check: { status: "ok", verdict: "found", z }, implied };
  const couldMiss = tilted ? Math.max(estimate - tilted.interval.low, implied - estimate) : null;
  return { check: { status: "ok", verdict: "passed", z, couldMiss }, implied };
}

/** Where a feed ends with its reader's scrolling, or is kept for its clicks, a row's rivals decide whether it is logged. */
function usableRivals({ company, length, conditioned }: PreparedAudit): PreparedAudit["company"] {
  return length === "scrolled" || conditioned ? undefined : company;
}

function boundCompany(
  check: FeedFlaws["company"],
  plain: PlainFit,
  audit: PreparedAudit,
): FitFlaws["company"] {
  if (check.status === "refused" || check.verdict === "found") return check;
  const rivals = usableRivals(audit)?.rivals;
  const tilted = rivals && tiltCurve(rivals, plain, audit.lastRank, DEFAULT_LEVEL);
  if (!tilted) return { ...check, couldMiss: null };
  // A pass never proves more than the instrument's precision allows, wherever its estimate happens to fall.
  return {
    ...check,
    couldMiss: Math.max(plain.powerLaw.severity.estimate, tilted.estimate) - tilted.interval.low,
  };
}

/**
 * Rivals are no instrument when they were chosen for the same taste or query as the item. That shows as sets that
 * matter, as typical company that predicts clicks, or as a slope by appeal beyond what personalisation alone gives.
 */
function rivalsAreIndependent(flaws: FeedFlaws & FitFlaws, sampledShare: number): boolean {
  const { company, context, slopeByAppeal, criticalZ } = flaws;
  if (!isFound(company) || isFound(context)) return false;
  // Company is checked on a sample and the slope on the whole log, so its z is scaled to compare them.
  const slopeZ = slopeByAppeal.status === "ok" ? slopeByAppeal.z * Math.sqrt(sampledShare) : 0;
  const isTypical = Math.abs(company.typicalityZ ?? 0) > Math.max(criticalZ, company.z / 2);
  return company.z > criticalZ && !isTypical && slopeZ > -company.z && slopeZ < criticalZ;
}

function describeConfounding({ company, context }: FeedFlaws): string {
  if (isFound(context)) {
    return "An item is clicked at different rates in different sets of items, as when the query is not logged, and its rank follows that. Add the query or segment to `item`.";
  }
  return isFound(company)
    ? "What an item is served with predicts its clicks, so the ranker follows something that the item id leaves out, such as a taste, a query or the time. Log that, or the ranker's score."
    : "Clicks fall faster with rank for appealing items than for poor ones. Either the ranker follows something that the item id leaves out, such as a taste or a query, or some clicks fall at random.";
}

/** Runs the checks that need the plain fit, and decides between it, a correction and a refusal. */
export function diagnose(audit: PreparedAudit, plain: PlainFit, feedFlaws: FeedFlaws): Diagnosis {
  const { lastRank, level = DEFAULT_LEVEL } = audit;
  const { criticalZ, company, score } = feedFlaws;
  if (audit.swapped === "pooled" && feedFlaws.slopeByAppeal)
    return { flaws: { company, slopeByAppeal: feedFlaws.slopeByAppeal } };
  const { interval } = plain.powerLaw.severity;
  const hasClicks = plain.powerLaw.fit.design.cells.clicksUsed >= MIN_CLICKS;
  const model = hasClicks ? new TrustModel(trustCounts(audit, plain)) : undefined;
  const { check: slopeByAppeal, implied } = checkSlope(model, plain, audit, criticalZ);
  const flaws = { slopeByAppeal, company: boundCompany(company, plain, audit) };
  const finding = { ...plain, lastRank, level, criticalZ };
  const correct = (
    by: "rivals" | "trust",
    corrected: Corrected | undefined,
    refusal: FlawRefusal,
  ): Diagnosis =>
    corrected && corrected.interval.high - corrected.interval.low <= MAX_WIDTH
      ? { flaws, corrected: { ...corrected, by } }
      : { flaws, refusal, upperBound: interval.high };

  const isChosen = !audit.randomised && !audit.swapped;
  const confounded = refuse("rank-confounded", `${describeConfounding(feedFlaws)} ${EXPERIMENT}`);
  if (isChosen && (isFound(flaws.company) || isFound(feedFlaws.context))) {
    const sums = usableRivals(audit);
    const isValid =
      sums &&
      rivalsAreIndependent(
        { ...feedFlaws, ...flaws },
        sums.clicks / (audit.checks.log?.clicks ?? sums.clicks),
      );
    const z = isFound(flaws.company) ? flaws.company.z : 0;
    return correct(
      "rivals",
      isValid ? correctByRivals(sums.rivals, { ...finding, z }) : undefined,
      confounded,
    );
  }
  if (!model || !isFound(slopeByAppeal)) {
    // A logged score settles what company can only hint at.
    const isOpen = isChosen && audit.conditioned && score?.status !== "ok";
    return isOpen && company.status === "ok" && company.z > HINT_Z
      ? { flaws, corrected: allowForHint({ ...finding, z: company.z }) }
      : { flaws };
  }
  if (slopeByAppeal.z < 0)
    return isChosen
      ? { flaws, refusal: confounded, upperBound: Math.max(interval.high, implied) }
      : { flaws };
  // Without the click-free feeds, the scale of clicks is unknown, and so is the rate of undeserved ones.
  const corrected = audit.conditioned
    ? undefined
    : correctForTrust(model, { ...finding, z: slopeByAppeal.z });
  const message =
    "Clicks fall faster with rank for poor items than for appealing ones, so readers click top results on trust, and this log cannot say how often. A longer log with its click-free feeds would answer, as would a column that says which rows reached the screen.";
  return correct("trust", corrected, refuse("trusting-readers", message));
}
