import { dot, factorise, type Matrix, solve } from "../statistics/cholesky";
import { crossProducts } from "./cross-products";
import { type Design, type RankModel, sumByParameter } from "./design";
import { evaluatePoint, type Point } from "./likelihood";

/** A model at its maximum likelihood. */
export interface Fit {
  design: Design;
  model: RankModel;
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

/** Starts each level where its expected clicks match the observed, or at −Infinity when it has none. */
function matchLevels(observed: Float64Array, point: Point, from: number, to: number): Float64Array {
  return point.parameters.map((parameter, slot) => {
    if (slot < from || slot >= to) return parameter;
    return observed[slot] > 0 ? parameter + Math.log(observed[slot] / point.expected[slot]) : -Infinity;
  });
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

function largestMove(model: RankModel, step: Float64Array): number {
  const byRank = model.values.reduce(
    (most, value, rank) => Math.max(most, Math.abs(value * step[model.slots[rank]])),
    0,
  );
  return step.reduce((most, move) => Math.max(most, Math.abs(move)), byRank);
}

/**
 * Newton's method with step halving, on a concave likelihood. A parameter whose best value is infinite
 * stops where the likelihood is flat, and shows as a huge variance.
 */
export function maximise(design: Design, model: RankModel, initial: Float64Array): Fit {
  const { lengthClicks, rankClicks, cells } = design;
  const observed = sumByParameter(model, lengthClicks, rankClicks);
  const at = (parameters: Float64Array): Point => evaluatePoint(design, model, observed, parameters);
  const lengths = lengthClicks.length;
  let point = at(initial);
  if (lengths > 1 || !cells.itemEffects) point = at(matchLevels(observed, point, 0, lengths));
  if (model.reference !== undefined) point = at(matchLevels(observed, point, lengths, model.size));
  const ridge = ridgeFor(design, model, point);
  const clicks = lengthClicks.reduce((sum, each) => sum + each);
  const tolerance = 1e-11 + 1e-15 * clicks;
  const roundingNoise = 1e-11 * (1 + clicks + Math.abs(point.logLikelihood));

  let factor: Matrix | undefined;
  let lastGain = Infinity;
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const { parameters, expected, logLikelihood } = point;
    const score = observed.map((statistic, slot) => statistic - expected[slot]);
    let step = factor && solve(factor, score);
    if (step && dot(score, step) < tolerance) return { design, model, point, ridge, converged: true };
    if (!step || dot(score, step) > GOOD_PROGRESS * lastGain) {
      factor = factorise(crossProducts(design, model, point).information, ridge);
      step = solve(factor, score);
    }
    lastGain = dot(score, step);
    let fraction = Math.min(1, MAX_MOVE / largestMove(model, step));
    for (let halvings = 0; halvings < MAX_HALVINGS; halvings++, fraction /= 2) {
      point = at(parameters.map((parameter, slot) => parameter + fraction * step[slot]));
      if (point.logLikelihood >= logLikelihood - roundingNoise) break;
    }
  }
  return { design, model, point, ridge, converged: lastGain < 1e-4 };
}
