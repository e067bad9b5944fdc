import { geometricModel } from "../fit/design";
import { numberLevels, slopeOverClicks, totalsBy } from "../fit/levels";
import type { Fit } from "../fit/newton";
import { fitSlope, slopeOf } from "../fit/slope";
import { gammaTail } from "../statistics/distributions";
import type { FreeCurve } from "./free-curve";

/** A likelihood-ratio test of one shape against the free curve. A small `p` rejects the shape. */
export interface ShapeTest {
  /** Null with fewer than three ranks, which any shape fits exactly. */
  p: number | null;
  statistic: number;
  degreesOfFreedom: number;
}

/** Two shapes of decay, each with its fitted parameter. */
export interface Shape {
  /** Exposure is `rank ** -severity`. */
  powerLaw: ShapeTest & { severity: number };
  /** Exposure is `ratio ** (rank - 1)`. */
  geometric: ShapeTest & { ratio: number };
}

/** The mean and variance of a Poisson count's deviance. They tend to 1 and 2, as chi-squared assumes. */
function devianceMoments(expected: number): { mean: number; variance: number } {
  if (expected > 30) return { mean: 1 + 1 / (6 * expected), variance: 2 + 2 / (3 * expected) };
  let probability = Math.exp(-expected);
  let mean = 0;
  let meanSquare = 0;
  for (let count = 0; count < 100; count++) {
    const deviance = 2 * (expected - count + (count > 0 ? count * Math.log(count / expected) : 0));
    mean += probability * deviance;
    meanSquare += probability * deviance ** 2;
    probability *= expected / (count + 1);
  }
  return { mean, variance: meanSquare - mean ** 2 };
}

function testAgainst(free: FreeCurve, { design, point, logLikelihood }: Fit): ShapeTest {
  const statistic = Math.max(0, 2 * (free.logLikelihood - logLikelihood));
  const degreesOfFreedom = Math.max(0, free.freeValues - 1);
  if (degreesOfFreedom === 0) return { p: null, statistic, degreesOfFreedom };
  // Over many ranks with a few clicks each, plain chi-squared rejects a true shape far too often.
  const { numbers } = numberLevels(design.rankImpressions, design.exactLimit);
  const moments = Array.from(
    totalsBy(numbers, point.rankExpected).filter((expected) => expected > 1e-12),
    devianceMoments,
  );
  const share = degreesOfFreedom / moments.length;
  const mean = share * moments.reduce((sum, each) => sum + each.mean, 0);
  const variance = share * moments.reduce((sum, each) => sum + each.variance, 0);
  return { p: gammaTail(statistic, mean, variance), statistic, degreesOfFreedom };
}

const TOLERANCE = 1e-3;

export function testShapes(powerLaw: Fit, free: FreeCurve): Shape {
  const { design } = powerLaw;
  // The first guess is the decay that best follows the power law where the clicks are.
  const guess = slopeOf(powerLaw) * slopeOverClicks(design.rankClicks, (rank) => rank, Math.log);
  const geometric = fitSlope(design, geometricModel(design), guess, TOLERANCE);
  return {
    powerLaw: { ...testAgainst(free, powerLaw), severity: slopeOf(powerLaw) },
    geometric: { ...testAgainst(free, geometric), ratio: Math.exp(-slopeOf(geometric)) },
  };
}
