import { type Assumption, type Estimate, refuse } from "@feedaudit/contract";
import { correctedCurves } from "../flaws/corrected-curves";
import { type Diagnosis, diagnose, EXPERIMENT, type FitFlaws } from "../flaws/diagnose";
import type { PlainFit } from "../flaws/plain-curve";
import { assume, assumeOnlyWeakFlaws } from "./assumptions";
import { curveExposure, type Exposure, powerLawExposure } from "./exposure";
import { checkCounts } from "./fit-input";
import { fitOutcome, type OutcomeFit, withCaveats } from "./fit-outcome";
import { type CurvePoint, fitFreeCurve } from "./free-curve";
import { crawlerGate, dependenceGate, filterGate, orderGate } from "./gates";
import { type PreparedAudit, wideningOf } from "./prepare-audit";
import { type DependenceReadings, dependenceReadings, type LengthReadings, lengthReadings } from "./readings";
import { type BiasRefusal, NO_RANK_VARIATION, type Severity } from "./severity";
import { type Shape, testShapes } from "./shape";

/** Position bias as clicks show it. */
export interface ClickBias {
  severity: Severity | BiasRefusal;
  /** One value per rank, from clicks. Absent when `severity` is refused or too uncertain to act on. */
  curve?: CurvePoint[];
  /** Absent likewise, and after a correction, since the flaw bends the curve. */
  shape?: Shape;
  exposure: Exposure | BiasRefusal;
  /** Comes with a `cascade-or-budget` or `length-ambiguous` gate, forced or not. */
  readings?: DependenceReadings | LengthReadings;
  /** Present where the gates let a plain fit be checked. */
  flaws?: FitFlaws;
  /** Set when the estimate allows for a ranker that knows more than the item id, or for trust in top results. */
  correction?: "rivals" | "trust";
  /** The plain fit, where it was corrected, or refused for a flaw. */
  uncorrected?: Estimate;
  /** With a refusal for a flaw that steepens the plain fit: the most that severity can be. */
  upperBound?: number;
}

function refused(refusal: BiasRefusal): ClickBias {
  return { severity: refusal, exposure: refusal };
}

function estimateOf({ estimate, standardError, interval }: Estimate): Estimate {
  return { estimate, standardError, interval };
}

/** The fit of clicks, on any cells that replace the raw ones. Those still decide what feed lengths mean. */
function fitClicks(audit: PreparedAudit): { raw: OutcomeFit; outcome: OutcomeFit; fitted: PreparedAudit } {
  const { conditioned, reach, length = "served" } = audit;
  const widening = wideningOf(audit, "clicks") * (conditioned?.widening ?? 1);
  const raw = fitOutcome(audit.counts, { ...audit, widening }, reach);
  const cells = conditioned?.cells ?? audit.refinedCells;
  if (!cells || (raw.conflictingFits && !audit.force)) return { raw, outcome: raw, fitted: audit };
  const fitted = { ...audit, counts: checkCounts(cells), ...(conditioned && { minImpressions: 1 }) };
  const fixedItems = audit.swapped === "pooled";
  const outcome = fitOutcome(fitted.counts, { ...fitted, length, widening, fixedItems }, reach);
  if (outcome.severity.status === "ok" && raw.severity.status === "ok")
    outcome.severity = { ...outcome.severity, assumptions: raw.severity.assumptions };
  return { raw, outcome, fitted };
}

const FIXED_BY_RANKER = refuse(
  "rank-confounded",
  `Items change rank only along with their score, their period or the set that they are served in, and their appeal changes with that too, so position cannot be told from appeal. ${EXPERIMENT}`,
);

function plainCurves(
  plain: PlainFit,
  basis: Severity,
  { alpha, lastRank }: PreparedAudit,
): Omit<ClickBias, "severity"> {
  const shape = testShapes(plain.powerLaw.fit, plain.free);
  const exposure =
    (shape.powerLaw.p ?? 1) < alpha
      ? curveExposure("free-curve", plain.free, basis)
      : powerLawExposure(basis, lastRank);
  return { curve: plain.free.curve, shape, exposure };
}

/** What was assumed and has now been checked gives way to the size of what the checks could have missed. */
function afterChecks(
  assumptions: Assumption[],
  { flaws, corrected }: Diagnosis,
  audit: PreparedAudit,
): Assumption[] {
  const checks = {
    "rank-unconfounded": audit.randomised || audit.swapped ? undefined : flaws.company,
    "no-trust-bias": flaws.slopeByAppeal,
    "no-hidden-budget": audit.checks.flaws?.appealAbove,
  };
  const tested = Object.entries(checks).flatMap(([code, check]) =>
    check?.status === "ok" ? [{ code: code as keyof typeof checks, couldMiss: check.couldMiss }] : [],
  );
  return [
    ...assumptions.filter(({ code }) => !tested.some((check) => check.code === code)),
    ...assume(
      corrected?.by === "rivals" && "rivals-independent",
      corrected?.by === "trust" && "trust-corrected",
      corrected && !corrected.by && "ranker-suspected",
    ),
    ...assumeOnlyWeakFlaws(tested),
  ];
}

/** The answer from a fit that passed the gates, or was forced through them. */
function answer(plain: PlainFit, unchecked: Severity, audit: PreparedAudit): ClickBias {
  const isForcedCurve = plain.powerLaw.tooUncertain !== undefined;
  if (!audit.checks.flaws || unchecked.forced || isForcedCurve)
    return { severity: unchecked, ...plainCurves(plain, withCaveats(unchecked, [], isForcedCurve), audit) };
  const diagnosis = diagnose(audit, plain, audit.checks.flaws);
  const { flaws, corrected, refusal, upperBound } = diagnosis;
  const uncorrected = estimateOf(unchecked);
  if (refusal && !audit.force) return { ...refused(refusal), flaws, uncorrected, upperBound };
  const checked = refusal
    ? withCaveats(unchecked, [], true)
    : { ...unchecked, assumptions: afterChecks(unchecked.assumptions, diagnosis, audit) };
  if (!corrected) return { severity: checked, ...plainCurves(plain, checked, audit), flaws };
  const severity = { ...checked, ...estimateOf(corrected) };
  return {
    severity,
    ...correctedCurves(corrected, plain, severity),
    flaws,
    correction: corrected.by,
    uncorrected,
  };
}

function gateClicks(audit: PreparedAudit): ClickBias {
  const { checks, force } = audit;
  const unusable = orderGate(checks, audit) ?? crawlerGate(checks);
  if (unusable && !force) return refused(unusable);
  const { raw, outcome, fitted } = fitClicks(audit);
  const { powerLaw, conflictingFits } = outcome;
  const uncorrected = outcome !== raw &&
    raw.severity.status === "ok" && { uncorrected: estimateOf(raw.severity) };
  const isLost = powerLaw.status === "refused" || powerLaw.tooUncertain;
  if (isLost && uncorrected && audit.refinedCells && !audit.swapped)
    return { ...refused(FIXED_BY_RANKER), ...uncorrected, upperBound: uncorrected.uncorrected.interval.high };
  if (powerLaw === NO_RANK_VARIATION) return refused(powerLaw);
  const filtered = audit.conditioned ? undefined : filterGate(checks);
  if (filtered && !force) return refused(filtered);

  const dependent = dependenceGate(checks);
  const readings = dependent
    ? !audit.conditioned && dependenceReadings(audit, powerLaw)
    : conflictingFits && lengthReadings(audit, conflictingFits);
  const withReadings = readings && { readings };
  if (dependent && !force) {
    const bound = outcome.severity.status === "ok" && { upperBound: outcome.severity.interval.high };
    return { ...refused(dependent), ...withReadings, ...bound };
  }
  if (outcome.severity.status === "refused") return { ...refused(outcome.severity), ...withReadings };

  const assumptions = [...audit.assumptions, ...assume("no-trust-bias")];
  const severity = withCaveats(
    outcome.severity,
    assumptions,
    (unusable ?? filtered ?? dependent) !== undefined,
  );
  if (powerLaw.status === "refused") return { severity, exposure: powerLaw, ...withReadings };
  if (powerLaw.tooUncertain && !force) return { severity, exposure: powerLaw.tooUncertain, ...withReadings };
  const free = fitFreeCurve(powerLaw.fit, powerLaw.variance, audit.topRank);
  return { ...answer({ powerLaw, free }, severity, fitted), ...withReadings, ...uncorrected };
}

/** `log-ols` is there to give the published figure, so no flaw changes its severity. Exposure still follows the checks. */
export function auditClicks(audit: PreparedAudit): ClickBias {
  if (audit.method !== "log-ols" || !audit.checks.flaws) return gateClicks(audit);
  const published = gateClicks({
    ...audit,
    checks: { ...audit.checks, flaws: undefined },
    conditioned: undefined,
  });
  if (published.severity.status === "refused") return published;
  const checked = gateClicks({ ...audit, method: undefined });
  const isFlawed = checked.correction !== undefined || checked.severity.status === "refused";
  if (!isFlawed) return { ...published, ...(checked.flaws && { flaws: checked.flaws }) };
  return { ...checked, severity: withCaveats(published.severity, assume("log-ols-uncorrected"), false) };
}
