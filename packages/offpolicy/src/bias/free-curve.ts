import type { Interval } from "@feedaudit/contract";
import { crossProducts } from "../fit/cross-products";
import { type Design, freeModel, sumByParameter } from "../fit/design";
import { errorsFrom } from "../fit/dispersion";
import { MAX_CURVE_RANK } from "../fit/levels";
import { type Fit, matchClicks, maximise } from "../fit/newton";
import { logReachVariance } from "../fit/reach";
import { type SlopeVariance, slopeOf } from "../fit/slope";
import { dot, factorise, inverseRow, type Matrix } from "../statistics/algebra";

/** The exposure of one rank, relative to the top rank. */
export interface CurvePoint {
  rank: number;
  exposure: number;
  interval: Interval;
}

export interface FreeCurve {
  /** Leaves out each rank that has no click, or that no chain of items links to the top rank. */
  curve: CurvePoint[];
  /** Of log exposure, in the order of `curve`: the model's, scaled so that a normal interval matches each point's. */
  logCovariance: () => number[][];
  logLikelihood: number;
  /** The rank levels that could have been told apart, less one for the scale. */
  freeValues: number;
}

/** A log exposure known no better than this is undetermined or infinite. */
const MAX_MODEL_VARIANCE = 25;

/** A log exposure this far from 0 is on its way to infinity. */
const MAX_LOG_EXPOSURE = 25;

export function curvePoint(rank: number, logExposure: number, margin: number, level: number): CurvePoint {
  const interval = {
    low: Math.exp(logExposure - margin),
    high: Math.exp(logExposure + margin),
    level,
  };
  return { rank, exposure: Math.exp(logExposure), interval };
}

const TOLERANCE = 1e-4;

function fitFreeModel(powerLaw: Fit): Fit {
  const { design, point } = powerLaw;
  const { lengthClicks, rankClicks } = design;
  const model = freeModel(design, slopeOf(powerLaw));
  const initial = new Float64Array(model.size);
  initial.set(point.parameters.subarray(0, lengthClicks.length));
  const observed = sumByParameter(model, lengthClicks, rankClicks);
  const expected = sumByParameter(model, point.lengthExpected, point.rankExpected);
  return maximise(design, model, matchClicks(initial, observed, expected), TOLERANCE);
}

function multiply(matrix: Matrix, vector: Float64Array): Float64Array {
  return vector.map((_, row) => dot(matrix[row], vector));
}

/** The binomial variance of a rank's log click rate over the top rank's, as a share of the Poisson variance. */
function binomialShareAt({ rankClicks, rankImpressions }: Design, topRank: number, rank: number): number {
  const inverseSum = (counts: Float64Array): number => 1 / counts[topRank] + 1 / counts[rank];
  return 1 - inverseSum(rankImpressions) / inverseSum(rankClicks);
}

/** The fit with one free value per rank. `topRank` is the highest rank in the log, where exposure is 1. */
export function fitFreeCurve(powerLaw: Fit, { dispersion }: SlopeVariance, topRank: number): FreeCurve {
  const { design, model, parameters, logLikelihood, point, ridge, converged } = fitFreeModel(powerLaw);
  const { reach, rankClicks, rankImpressions, lengthClicks } = design;
  const products = crossProducts(design, model, point, dispersion.inflations);
  const factor = factorise(products.information, ridge);
  const directions = Array.from(ridge.subarray(lengthClicks.length), (_, level) =>
    inverseRow(factor, lengthClicks.length + level),
  );
  // The ridge accounts for all the precision of an undetermined direction, and for none of any other.
  const undetermined = directions.reduce((sum, direction, level) => {
    const slot = lengthClicks.length + level;
    return ridge[slot] === Infinity ? sum : sum + ridge[slot] * direction[slot];
  }, 0);

  const fromReach = (rank: number): number => (reach ? logReachVariance(reach, topRank, rank) : 0);
  const logExposureAt = (rank: number): number => model.baseline[rank] + parameters[model.slots[rank]];
  const anchored = converged && rankClicks[topRank] > 0;
  const linked = Array.from(rankClicks.subarray(0, MAX_CURVE_RANK + 1)).flatMap((_, rank) => {
    if (!anchored || rankImpressions[rank] === 0) return [];
    const slot = model.slots[rank];
    const direction = directions[slot - lengthClicks.length];
    const logExposure = logExposureAt(rank) - logExposureAt(topRank);
    if (!(direction[slot] < MAX_MODEL_VARIANCE && Math.abs(logExposure) < MAX_LOG_EXPOSURE)) return [];
    const poisson = direction[slot];
    const binomialShare = binomialShareAt(design, topRank, rank);
    const product = multiply(products.clustered, direction);
    const binomial = poisson * binomialShare + fromReach(rank);
    const clustered = dot(direction, product) + fromReach(rank);
    const { margin } = errorsFrom(dispersion, { poisson, binomial, clustered, effectiveClicks: 1 / poisson });
    const scale =
      margin > 0 ? margin / dispersion.binomialCritical / Math.sqrt(poisson + fromReach(rank)) : 0;
    return [{ rank, slot, direction, scale, point: curvePoint(rank, logExposure, margin, dispersion.level) }];
  });

  return {
    curve: linked.map((each) => each.point),
    logCovariance: () =>
      linked.map((row) =>
        linked.map((column) => {
          const covariance = row.direction[column.slot] + fromReach(Math.min(row.rank, column.rank));
          return row.scale * column.scale * covariance;
        }),
      ),
    logLikelihood,
    freeValues: directions.length - 1 - Math.round(undetermined),
  };
}
