import { dot, zeros } from "../algebra";
import { longestOf } from "../input/rows";
import { type Level, levelOfKept } from "../judge/level";
import { Paths } from "../readers/paths";
import { Reader } from "../readers/reader";
import { TRUST } from "../readers/terms";
import { fallWithRank } from "./behaviour";
import { type Candidate, errorOf } from "./compare";
import type { FitState } from "./fit-state";
import { doubtSlope, fitTerms } from "./fit-terms";
import type { Scoring } from "./scoring";
import type { TrainingLog } from "./training-log";

/** In standard errors above 0. A clear share costs a log its re-rankings, and a doubtful one widens every interval. */
const CLEAR_ERRORS = 4;
const DOUBTFUL_ERRORS = 2;
const LEAST_DROPPED = 0.1;

/** Whether rows below a click get fewer clicks than rows of like appeal and rank with none above. */
export function fallsAfterClick({ appeals }: Candidate, log: TrainingLog): boolean {
  const { offsets, ranks, clicks, copies, lastRank } = log;
  const sums = zeros(["clicks", "appeals", "appealsBelow"], lastRank + 1);
  let clicksBelow = 0;
  for (let feed = 1; feed < offsets.length; feed++) {
    for (let place = offsets[feed - 1], isBelow = 0; place < offsets[feed]; place++) {
      sums.clicks[ranks[place]] += copies[place] * clicks[place];
      sums.appeals[ranks[place]] += copies[place] * appeals[place];
      sums.appealsBelow[ranks[place]] += isBelow * copies[place] * appeals[place];
      clicksBelow += isBelow * copies[place] * clicks[place];
      isBelow |= clicks[place];
    }
  }
  return (
    clicksBelow <
    dot(
      sums.clicks,
      sums.appealsBelow.map((below, rank) => below / sums.appeals[rank] || 0),
    )
  );
}

/**
 * Dropping some feeds without a click imitates readers who stop, but it also lets appealing rows lower the clicks above
 * them, which no reader does. Where that shows, the share that was dropped is fitted too.
 */
export function allowForDropped(chosen: Candidate, scoring: Scoring): Candidate {
  const { log } = scoring.state.start(chosen);
  // Trust and dropped feeds both lift poor items the most, so trust is given its chance too.
  const names = [...chosen.names, ...TRUST, "dropped" as const];
  const fit = fitTerms(scoring, names, chosen.score);
  const errors = fit.terms.dropped > LEAST_DROPPED ? fit.terms.dropped / errorOf(fit, "dropped") : 0;
  if (errors > CLEAR_ERRORS) return { ...chosen, ...fit };
  if (errors < DOUBTFUL_ERRORS) return chosen;
  const shift = fallWithRank(fit, log).estimate - fallWithRank(chosen, log).estimate;
  return { ...chosen, covariance: doubtSlope(chosen.covariance, shift ** 2) };
}

/**
 * How far the level of a fit's appeals may be out, where feeds were dropped: as low as the counts of clicks allow, and
 * as high as with no feed missing. `state` is at the fit.
 */
export function levelOf({ log, terms, appeals }: FitState): Level {
  const { offsets, ranks, copies, feedsByClicks, totals } = log;
  const reader = new Reader(terms, log.lastRank);
  const paths = new Paths(reader, longestOf(log));
  let [served, squares] = [0, 0];
  for (let feed = 1; feed < offsets.length; feed++) {
    paths.descend(ranks, appeals, offsets[feed - 1], offsets[feed]);
    const chances = paths.chances.subarray(0, offsets[feed] - offsets[feed - 1]);
    const kept = reader.kept(paths.anyClick);
    served += copies[offsets[feed - 1]] / kept;
    squares += (copies[offsets[feed - 1]] * dot(chances, chances)) / (kept * kept);
  }
  const high = served / totals.feeds;
  return { estimate: 1, low: Math.min(0.5, high * levelOfKept(feedsByClicks.with(0, 0), squares).low), high };
}
