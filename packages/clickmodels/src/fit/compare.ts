import type { ModelName, TermName } from "../readers/terms";
import type { Fit } from "./fit-terms";
import type { TrainingLog } from "./training-log";

export interface Candidate extends Fit {
  name: ModelName;
  unequalReaders: boolean;
}

/** A model with more terms must win by this many standard errors, and by this much log-likelihood. */
const CLEAR_ERRORS = 1.5;
export const CLEAR_LEAD = 3;
/** A term is there if it is this many standard errors above 0. */
const CLEAR_TERM = 2.33;

/** How far one model's held-out score is above another's, with a standard error from the same feeds. */
export function leadOf(one: Fit, other: Fit, log: TrainingLog): { lead: number; error: number } {
  let sum = 0;
  let squares = 0;
  for (let feed = 0; feed < one.heldOut.length; feed++) {
    const difference = one.heldOut[feed] - other.heldOut[feed];
    sum += log.copies[log.offsets[feed]] * difference;
    squares += log.copies[log.offsets[feed]] * difference * difference;
  }
  return {
    lead: one.score - other.score,
    error: Math.sqrt(Math.max(0, squares - sum ** 2 / log.totals.feeds)),
  };
}

/** Those that the best one does not clearly beat, simplest first. */
export function contenders(candidates: Candidate[], log: TrainingLog): Candidate[] {
  const [best] = byScore(candidates);
  return byScore(candidates)
    .filter((candidate) => {
      const { lead, error } = leadOf(best, candidate, log);
      return lead <= Math.max(CLEAR_LEAD, CLEAR_ERRORS * error);
    })
    .sort((one, other) => one.names.length - other.names.length);
}

export const byScore = (candidates: Candidate[]): Candidate[] =>
  candidates.toSorted((one, other) => other.score - one.score);

/** The model to use, and the others that the log cannot rule out. */
export function choose(
  candidates: Candidate[],
  log: TrainingLog,
): { chosen: Candidate; rivals: Candidate[] } {
  const close = contenders(candidates, log);
  // Trust and higher appeals predict nearly the same clicks as served, so trust is also judged by its own estimate.
  const trusting = close[0].name === "position" ? candidates.find(({ name }) => name === "trust") : undefined;
  // That cannot be done without the unclicked feeds, since leaving them out also lifts poor items the most.
  const isTrusted =
    trusting &&
    !close[0].unequalReaders &&
    !log.onlyClickedFeeds &&
    trusting.terms.trust > CLEAR_TERM * errorOf(trusting, "trust");
  const chosen = isTrusted ? trusting : close[0];
  const rivals = candidates.filter(
    (each) => close.includes(each) || each === trusting || each.name === "general",
  );
  return { chosen, rivals: rivals.filter((each) => each !== chosen) };
}

export function errorOf({ names, covariance }: Fit, name: TermName): number {
  return Math.sqrt(covariance[names.indexOf(name)][names.indexOf(name)]);
}
