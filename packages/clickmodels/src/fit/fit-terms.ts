import { clamp, dot } from "../algebra";
import { type TermName, termOf } from "../readers/terms";
import type { FitState, Standpoint } from "./fit-state";
import { covarianceOf, newtonStep } from "./newton";
import type { Scoring } from "./scoring";

export interface Fit extends Required<Standpoint> {
  /** The terms that were fitted, and their covariance. */
  names: TermName[];
  covariance: number[][];
  /** Each feed's log-likelihood, with appeals from the other feeds, and their total less the terms' optimism. */
  heldOut: Float64Array;
  score: number;
  converged: boolean;
}

const MAX_STEPS = 25;
/** A fit ends with the step that should gain less log-likelihood than this, for each term. */
const TOLERANCE = 0.075;
/** No term moves further in one step, and no coefficient of the prior four times as far. */
const LONGEST_STEP = 0.8;
const SHORT_STEP = 0.15;
/** A fit that loses more held-out log-likelihood than this goes back, and takes shorter steps. */
const SETBACK = 10;

/** Takes a share of a step in these terms, no longer than `reach`. Returns how far the furthest term moved. */
function advance(
  state: FitState,
  names: TermName[],
  step: Float64Array,
  pace: number,
  reach: number,
): number {
  const longest = Math.max(...step.map((change, at) => Math.abs(change) / (at < names.length ? 1 : 4)));
  const share = Math.min(pace, reach / longest);
  const terms = { ...state.terms };
  names.forEach((name, at) => {
    if (step[at] !== 0)
      terms[name] = clamp(terms[name] + share * step[at], termOf(name).min, termOf(name).max);
  });
  const coefficients = state.prior.coefficients.map((value, at) => value + share * step[names.length + at]);
  state.moveTo(terms, coefficients, share * longest > SHORT_STEP);
  return share * longest;
}

function snapshotOf(state: FitState): Required<Standpoint> & { heldOut: Float64Array; total: number } {
  return { terms: state.terms, prior: state.prior, appeals: state.appeals.slice(), ...state.heldOut() };
}

/**
 * Fits some terms and the prior by Fisher scoring, from the present state. The curve's terms come first.
 * A fit that will fall short of the score `toBeat` is not polished.
 */
export function fitTerms(scoring: Scoring, terms: TermName[], toBeat: number): Fit {
  const { state } = scoring;
  const names = [...new Set(terms)];
  let now = snapshotOf(state);
  let best = now;
  let last: { step: Float64Array; gain: number } | undefined;
  let [pace, reach, tolerance] = [1, LONGEST_STEP, 0];
  let [stale, converged] = [true, false];
  for (let steps = 1; !converged && steps <= MAX_STEPS && reach > LONGEST_STEP / 20; steps++) {
    if (stale) scoring.refresh(names);
    const quadratic = scoring.quadratic();
    const { step, gain } = newtonStep(quadratic, names);
    if (stale) {
      const shortfall = toBeat - (best.total + gain - names.length);
      tolerance = shortfall > 0 ? Math.max(names.length / 2, shortfall / 6) : TOLERANCE * names.length;
    }
    const isSlow: boolean = last !== undefined && gain > last.gain / 2;
    // A step that undoes the last one means that both were too long.
    const isBack = last?.step.length === step.length && dot(step, last.step) < 0;
    pace = isSlow && isBack ? Math.max(0.25, pace / 2) : Math.min(1, 1.5 * pace);
    const { spread } = state.prior;
    const moved = advance(state, quadratic.names, step, pace, reach);
    converged = gain < tolerance && Math.abs(state.prior.spread / spread - 1) < 0.15;
    now = snapshotOf(state);
    // New slopes cost as much as several steps, so the old ones serve while the terms stay close.
    stale = moved > 2 * SHORT_STEP || (!stale && isSlow);
    last = { step, gain };
    if (now.total > best.total) best = now;
    else if (!(now.total > best.total - SETBACK * (1 + Math.abs(best.total) / 10_000))) {
      now = snapshotOf(state.start(best));
      [reach, stale, converged, last] = [Math.min(reach, moved) / 3, true, false, undefined];
    }
  }

  const covariance = covarianceOf(scoring.quadratic(), names);
  // Each term that the log determines flatters the score by about 1, as in Akaike's criterion.
  const optimism = names.reduce(
    (sum, name, at) => sum + 1 - covariance[at][at] / termOf(name).spread ** 2,
    0,
  );
  const { total, ...standpoint } = now;
  return { ...standpoint, names, covariance, score: total - optimism, converged };
}

/** The same covariance, with more variance in how fast looks fall. The slope of the whole curve is every fit's first term. */
export function doubtSlope(covariance: number[][], variance: number): number[][] {
  return covariance.with(0, covariance[0].with(0, covariance[0][0] + variance));
}
