import { dot, factorise, type Matrix, solve, sumOf } from "../statistics/algebra";
import { hasFreeInformation, informationAt } from "./cross-products";
import { type Design, type RankModel, sumByParameter } from "./design";
import { evaluatePoint, type Point } from "./likelihood";

/** A model at its maximum likelihood. */
export interface Fit {
  design: Design;
  model: RankModel;
  parameters: Float64Array;
  logLikelihood: number;
  /** The last point evaluated: one tiny step from `parameters`, which is close enough for variances. */
  point: Point;
  /** To add to the information before inverting it. Infinite for a parameter that is held fixed. */
  ridge: Float64Array;
  converged: boolean;
}

const MAX_STEPS = 100;
const MAX_HALVINGS = 30;
/** The most that one step may move any log click rate. */
const MAX_MOVE = 5;
/** The information matrix is the costly part, so it is reused while each step gains this much on the last. */
const GOOD_PROGRESS = 0.03;

/** A first guess at each level's parameter: where its expected clicks match the observed, or −Infinity without any. */
export function matchClicks(
  parameters: Float64Array,
  observed: Float64Array,
  expected: Float64Array,
): Float64Array {
  return observed.map((clicks, level) =>
    clicks > 0 ? parameters[level] + Math.log(clicks / expected[level]) : -Infinity,
  );
}

function ridgeFor({ cells, lengthClicks }: Design, model: RankModel, start: Point): Float64Array {
  const squares = start.rankExpected.map((expected, rank) => expected * model.values[rank]);
  const ridge = sumByParameter(model, lengthClicks, squares).map((scale, slot) =>
    start.parameters[slot] === -Infinity ? Infinity : 1e-6 + 1e-12 * scale,
  );
  if (cells.itemEffects) ridge[lengthClicks.indexOf(Math.max(...lengthClicks))] = Infinity;
  if (model.reference !== undefined) ridge[model.reference] = Infinity;
  return ridge;
}

function largestMove({ values, slots }: RankModel, step: Float64Array): number {
  const byRank = values.reduce((most, value, rank) => Math.max(most, Math.abs(value * step[slots[rank]])), 0);
  return step.reduce((most, move) => Math.max(most, Math.abs(move)), byRank);
}

/**
 * Newton's method with step halving, on a concave likelihood, until log click rates are within `tolerance`.
 * A parameter whose best value is infinite stops where the likelihood is flat, and shows as a huge variance.
 */
export function maximise(design: Design, model: RankModel, initial: Float64Array, tolerance: number): Fit {
  const { lengthClicks, rankClicks } = design;
  const observed = sumByParameter(model, lengthClicks, rankClicks);
  let point = evaluatePoint(design, model, initial);
  const ridge = ridgeFor(design, model, point);
  const clicks = sumOf(lengthClicks);
  const flatGain = tolerance + 1e-15 * clicks;
  const roundingNoise = 1e-11 * (1 + clicks + Math.abs(point.logLikelihood));

  let factor: Matrix | undefined;
  let lastGain = 0;
  for (let steps = 0; ; steps++) {
    const { parameters, logLikelihood } = point;
    const expected = sumByParameter(model, point.lengthExpected, point.rankExpected);
    const score = observed.map((statistic, slot) => statistic - expected[slot]);
    const stale: Matrix | undefined = hasFreeInformation(design, model) ? undefined : factor;
    const reused: boolean =
      stale !== undefined && dot(score, solve(stale, score)) <= GOOD_PROGRESS * lastGain;
    factor = stale && reused ? stale : factorise(informationAt(design, model, point), ridge);
    const step = solve(factor, score);
    const gain = dot(score, step);
    const move = largestMove(model, step);
    const stepped = (fraction: number): Float64Array =>
      parameters.map((value, slot) => value + fraction * step[slot]);
    // What this step leaves undone is at most its length times the rate at which steps are shrinking.
    const close = gain < 0.1 && move * Math.sqrt(gain / lastGain) < tolerance;
    const converged = close || (!reused && gain < flatGain);
    let fraction = Math.min(1, MAX_MOVE / move);
    if (converged || steps === MAX_STEPS) {
      return {
        design,
        model,
        parameters: stepped(fraction),
        logLikelihood: logLikelihood + gain / 2,
        point,
        ridge,
        converged,
      };
    }
    for (let halvings = 0; halvings < MAX_HALVINGS; halvings++, fraction /= 2) {
      point = evaluatePoint(design, model, stepped(fraction));
      if (point.logLikelihood >= logLikelihood - roundingNoise) break;
    }
    lastGain = gain;
  }
}
