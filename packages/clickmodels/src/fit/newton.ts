import { clamp, dot, solverOf } from "../algebra";
import { type TermName, type Terms, termOf } from "../readers/terms";

/** The log-likelihood near `terms`, with the weak priors. Its unknowns are `names`, then the prior's coefficients. */
export interface Quadratic {
  terms: Terms;
  names: TermName[];
  score: Float64Array;
  information: Float64Array[];
}

const unknownsOf = ({ names, score }: Quadratic, free: TermName[]): number[] =>
  [...score.keys()].filter((at) => at >= names.length || free.includes(names[at]));

/**
 * The best step in the `free` terms and the prior that keeps every term within its bounds, and the log-likelihood
 * that it should gain. It walks toward the unbounded best, and holds each term at the bound that it meets.
 * A term that is `switchedOff` is made to go to its value in a model without it.
 */
export function newtonStep(
  quadratic: Quadratic,
  free: TermName[],
  switchedOff?: TermName,
): { step: Float64Array; gain: number } {
  const { terms, names, score, information } = quadratic;
  const unknowns = unknownsOf(
    quadratic,
    free.filter((name) => name !== switchedOff),
  );
  const lowest = names.map((name) => termOf(name).min - terms[name]);
  const highest = names.map((name) => termOf(name).max - terms[name]);
  const within = (at: number, change: number): number =>
    at < names.length ? clamp(change, lowest[at], highest[at]) : change;
  const step = new Float64Array(score.length);
  if (switchedOff) step[names.indexOf(switchedOff)] = termOf(switchedOff).off - terms[switchedOff];
  const pull = score.map((value, at) => value - dot(information[at], step));
  const isBlocked = (at: number): boolean => within(at, step[at] + Math.sign(pull[at])) === step[at];
  const held = new Set(unknowns.filter(isBlocked));
  for (let round = 0; round <= 4 * free.length; round++) {
    const moving = unknowns.filter((at) => !held.has(at));
    const onward = solverOf(information, moving)(pull);
    let share = 1;
    let met = -1;
    for (const at of moving) {
      const reached = within(at, step[at] + share * onward[at]);
      if (reached !== step[at] + share * onward[at]) [share, met] = [(reached - step[at]) / onward[at], at];
    }
    for (const at of moving) step[at] = within(at, step[at] + (at === met ? 1 : share) * onward[at]);
    for (const at of unknowns) pull[at] = score[at] - dot(information[at], step);
    if (met >= 0) held.add(met);
    else if (!held.delete([...held].find((at) => !isBlocked(at)) ?? -1)) break;
  }
  return { step, gain: (dot(step, score) + dot(step, pull)) / 2 };
}

/** The covariance of the `free` terms, in their order. */
export function covarianceOf(quadratic: Quadratic, free: TermName[]): number[][] {
  const solve = solverOf(quadratic.information, unknownsOf(quadratic, free));
  const places = free.map((name) => quadratic.names.indexOf(name));
  return places.map((place) => {
    const column = solve(new Float64Array(quadratic.score.length).fill(1, place, place + 1));
    return places.map((at) => column[at]);
  });
}
