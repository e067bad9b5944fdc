import type { Estimate } from "@feedaudit/contract";
import { normalCritical, normalTail } from "../statistics/distributions";
import { type Debiasing, type InstrumentSums, instrumentZ, solveInstrument } from "./instrument";
import { type Departures, inverseExposure, type PlainFit, shapeOf } from "./plain-curve";
import type { TrustModel } from "./trust";

/** A severity that allows for a flaw, and the shape of the curve that goes with it. */
export interface Corrected extends Estimate {
  shape: Departures;
  /** Under trust, indexed by rank: the chance of clicking an item that deserves no click, once it is looked at. */
  undeserved?: Float64Array;
}

/** What a correction starts from. `z` is that of the check that called for it, which fired at `criticalZ`. */
export interface Finding extends PlainFit {
  lastRank: number;
  level: number;
  z: number;
  criticalZ: number;
}

/**
 * Rivals also decide which items are served, and their standing is measured against the item's own. Simulated rankers
 * of many kinds leave an error of up to this share of the correction.
 */
const RIVALS_ERROR = 1 / 3;

/** The plain free curve, tilted until the instrument agrees with it. */
export function tiltCurve(
  instrument: InstrumentSums,
  plain: PlainFit,
  lastRank: number,
  level: number,
  tolerance?: number,
): (Estimate & { shape: Departures }) | undefined {
  const shape = shapeOf(plain, lastRank, tolerance);
  const zAt = (severity: number): number =>
    instrumentZ(instrument, { weights: inverseExposure(shape, severity) });
  const solved = solveInstrument(zAt, plain.powerLaw.severity.estimate, level);
  return solved && { ...solved, shape };
}

/** Adds an independent error, given as the half-width of its own interval. */
function addError<Found extends Estimate>(found: Found, margin: number): Found {
  const { estimate, standardError, interval } = found;
  const [below, above] = [interval.low, interval.high].map((limit) => Math.hypot(limit - estimate, margin));
  return {
    ...found,
    standardError: Math.hypot(standardError, margin / normalCritical(interval.level)),
    interval: { low: estimate - below, high: estimate + above, level: interval.level },
  };
}

/** What returning readers added to the plain interval. Who happened to be reading moves any estimate alike. */
function readersError({ powerLaw: { variance } }: Finding): number {
  return variance.margin * Math.sqrt(1 - (variance.dispersion.widening ?? 1) ** -2);
}

/** The lower confidence limit on a check's true z, given that only a check that fired is acted on. It is 0 if it barely did. */
function leastTrueZ({ z, criticalZ, level }: Finding): number {
  let least = Math.max(0, z - normalCritical(level));
  while (least > 0 && normalTail(z - least) / normalTail(criticalZ - least) > (1 - level) / 2) least -= 0.01;
  return Math.max(0, least);
}

/** A check that only just fired may have done so by luck, so the interval then reaches back to the plain fit. */
function allowForLuck<Found extends Estimate>(found: Found, finding: Finding): Found {
  const plain = finding.powerLaw.severity;
  const certain = leastTrueZ(finding) / finding.z;
  const reach = (1 - certain) * plain.interval.high + certain * found.estimate;
  return { ...found, interval: { ...found.interval, high: Math.max(found.interval.high, reach) } };
}

/** Strong rivals push an item down without making it any less appealing, which no ranker's own choice does. */
export function correctByRivals(rivals: InstrumentSums, finding: Finding): Corrected | undefined {
  const { powerLaw, lastRank, level } = finding;
  const plain = powerLaw.severity.estimate;
  const tilted = tiltCurve(rivals, finding, lastRank, level);
  const solved = tilted && tiltCurve(rivals, finding, lastRank, level, Math.abs(plain - tilted.estimate));
  // A ranker that puts better matches higher can only have steepened the curve.
  if (!solved || solved.interval.low > plain) return undefined;
  return allowForLuck(
    addError(solved, Math.hypot(RIVALS_ERROR * (plain - solved.estimate), readersError(finding))),
    finding,
  );
}

/**
 * In simulated logs of only clicked feeds, each unit of the check on company came with a bias of 6 to 11 of the plain
 * fit's standard errors, over feeds of 5 to 20 rows, equal and unequal readers, and single choices.
 */
const ERRORS_PER_Z = 8;

/** The plain fit, with its interval reaching down to what a ranker that the check only hinted at would mean. */
export function allowForHint(finding: Finding): Corrected {
  const { powerLaw, lastRank, level, z } = finding;
  const { estimate, standardError, interval } = powerLaw.severity;
  const critical = normalCritical(level);
  const low = Math.min(interval.low, Math.max(0, estimate - ERRORS_PER_Z * standardError * (z + critical)));
  return {
    estimate,
    standardError: (interval.high - low) / (2 * critical),
    interval: { ...interval, low },
    shape: shapeOf(finding, lastRank, 0),
  };
}

/**
 * Undeserved clicks may come instead of deserved ones or on top of them, and clicks cannot say which. The estimate is
 * for the first, and the interval also holds the second, under which exposure falls as α does.
 */
export function correctForTrust(model: TrustModel, finding: Finding): Corrected | undefined {
  const { powerLaw, lastRank, level } = finding;
  const plain = powerLaw.severity.estimate;
  const tilted = tiltCurve(model.instrument, finding, lastRank, level);
  const shape = shapeOf(finding, lastRank, Math.abs(plain - (tilted?.estimate ?? 0)));
  const debias = (severity: number): Required<Debiasing> => model.debias(inverseExposure(shape, severity));
  const solved = solveInstrument((severity) => instrumentZ(model.instrument, debias(severity)), plain, level);
  if (!solved) return undefined;
  const { offsets } = debias(solved.estimate);
  const onTop = solveInstrument(
    (severity) => instrumentZ(model.instrument, { weights: inverseExposure(shape, severity), offsets }),
    solved.estimate,
    level,
  );
  const interval = { ...solved.interval, low: Math.min(solved.interval.low, onTop?.interval.low ?? 0) };
  const undeserved = offsets.map((odds) => odds / (1 + odds));
  return allowForLuck(addError({ ...solved, interval, shape, undeserved }, readersError(finding)), finding);
}
