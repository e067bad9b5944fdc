import type { Estimate } from "@feedaudit/contract";
import { sumBy, tableByRank, times, varianceAlong, zeros } from "../algebra";
import { estimateOf } from "../intervals";
import type { Behaviour, RankLooks } from "../model";
import { Reader } from "../readers/reader";
import { NUDGE, type TermName, type Terms, TRUST } from "../readers/terms";
import type { FitState } from "./fit-state";
import type { Fit } from "./fit-terms";
import type { Scoring } from "./scoring";
import type { TrainingLog } from "./training-log";

/** A chance of stopping is given for as many clicks as this many feeds reach. */
const ENOUGH_FEEDS = 30;
/** Where this share of readers stop, that is their budget. */
const NEARLY_ALL = 0.95;

/** Any function of the terms, with its interval by the delta method. */
function estimate(fit: Fit, value: (terms: Terms) => number, min?: number, max?: number): Estimate {
  const { terms, names, covariance } = fit;
  const centre = value(terms);
  const gradient = names.map((name) => (value({ ...terms, [name]: terms[name] + NUDGE }) - centre) / NUDGE);
  return estimateOf(centre, Math.sqrt(varianceAlong(covariance, gradient)), min, max);
}

/** The least-squares slope of the curve of looks, weighted by where the clicks are. */
export function fallWithRank(fit: Fit, { ranks, clicks, copies, lastRank }: TrainingLog): Estimate {
  const weights = new Float64Array(lastRank + 1).fill(1e-6, 1);
  for (let place = 0; place < ranks.length; place++) weights[ranks[place]] += clicks[place] * copies[place];
  const total = (value: (rank: number) => number): number =>
    weights.reduce((sum, weight, rank) => (rank === 0 ? 0 : sum + weight * value(rank)), 0);
  const middle = total(Math.log) / total(() => 1);
  const spread = total((rank) => (Math.log(rank) - middle) ** 2);
  return estimate(fit, (terms) => {
    if (lastRank === 1) return terms.slope;
    const reader = new Reader(terms, lastRank);
    return -total((rank) => (Math.log(rank) - middle) * Math.log(reader.look(rank, 0))) / spread;
  });
}

/** For the first click of a feed, the second and so on: the chance of stopping, at their usual rank and appeal. */
function stopAfterClick(fit: Fit, { offsets, ranks, clicks, copies, lastRank }: TrainingLog): Estimate[] {
  const sums = zeros(["feeds", "inverseRanks", "appeals"], 5);
  for (let feed = 1; feed < offsets.length; feed++) {
    for (let place = offsets[feed - 1], count = 0; place < offsets[feed] && count < 5; place++) {
      if (clicks[place] === 0) continue;
      sums.feeds[count] += copies[place];
      sums.inverseRanks[count] += copies[place] / ranks[place];
      sums.appeals[count++] += copies[place] * fit.appeals[place];
    }
  }
  return Array.from(
    sums.feeds.filter((feeds) => feeds >= ENOUGH_FEEDS),
    (feeds, at) => {
      const rank = Math.round(feeds / sums.inverseRanks[at]);
      const stay = (terms: Terms): number =>
        new Reader(terms, lastRank).stay(rank, at + 1, sums.appeals[at] / feeds);
      return estimate(fit, (terms) => 1 - stay(terms), 0, 1);
    },
  );
}

export function behaviourOf(fit: Fit, log: TrainingLog): Behaviour {
  const has = (...names: TermName[]): boolean => names.some((name) => fit.names.includes(name));
  const behaviour: Behaviour = { fallWithRank: fallWithRank(fit, log) };
  if (has("trust")) behaviour.trust = estimate(fit, ({ trust }) => trust, 0, 1);
  if (has("stopAtTop", "satisfaction", "spent1")) {
    behaviour.stopAfterClick = stopAfterClick(fit, log);
    const budget = behaviour.stopAfterClick.findIndex((stop) => stop.estimate >= NEARLY_ALL) + 1;
    if (budget > 0) behaviour.budget = budget;
  }
  if (has("giveUp")) behaviour.giveUp = estimate(fit, ({ giveUp }) => giveUp, 0, 1);
  if (has("dropped")) behaviour.droppedFeeds = estimate(fit, ({ dropped }) => dropped, 0, 1);
  if (has("distanceFall"))
    behaviour.looksAwayFromClick = estimate(
      fit,
      (terms) => 3 ** -terms.distanceFall / Math.exp(terms.nextToClick),
      0,
    );
  if (has("keenness")) {
    const { estimate: variance, interval } = estimate(fit, ({ keenness }) => keenness, 0);
    const [low, high] = [interval.low, interval.high].map(Math.sqrt);
    const standardError = (high - low) / 3.92;
    behaviour.keennessSpread = {
      estimate: Math.sqrt(variance),
      standardError,
      interval: { ...interval, low, high },
    };
  }
  return behaviour;
}

/** The mean look at each served rank. `scoring` is at the fit. */
export function looksByRank({ names, covariance, terms }: Fit, scoring: Scoring): RankLooks[] {
  const { state } = scoring;
  const { ranks, copies, lastRank } = state.log;
  const { chances, looks } = state.followed;
  const rankOf = new Int32Array(ranks);
  const sumByRank = (values: Float64Array, weights: Float64Array): Float64Array =>
    sumBy(rankOf, values, weights, new Float64Array(lastRank + 1));
  const rows = sumByRank(new Float64Array(ranks.length).fill(1), copies);
  const seen = sumByRank(looks, copies);
  const clicks = sumByRank(chances, copies);
  const expected = times(chances, copies, new Float64Array(ranks.length));
  // Trust errs by an amount and not by a factor, so it is counted apart.
  const gradients = names.map((name) =>
    sumByRank(TRUST.includes(name) ? new Float64Array(0) : scoring.slopes.of(name), expected),
  );
  return Array.from(rows.keys())
    .filter((rank) => rows[rank] > 0)
    .map((rank) => {
      const gradient = gradients.map((sums) => sums[rank] / clicks[rank]);
      const trustAt = names.map((name) =>
        name === "trust" ? 1 : name === "trustFall" ? -terms.trust * Math.log(rank) : 0,
      );
      const trust = terms.trust * rank ** -terms.trustFall;
      const mean = seen[rank] / rows[rank];
      return {
        rank,
        looks: mean,
        offset: (mean * trust) / (1 - trust),
        logError: Math.sqrt(varianceAlong(covariance, gradient)),
        offsetError: mean * rank ** -terms.trustFall * Math.sqrt(varianceAlong(covariance, trustAt)),
      };
    });
}

/** The information on the fall with rank that comes from items changing rank. Nothing else tells it from appeal. */
export function movement(state: FitState): number {
  const { items, ranks, copies, lastRank } = state.log;
  const { chances } = state.followed;
  const logs = tableByRank(lastRank, Math.log);
  const sums = zeros(["clicks", "logRanks"], state.means.length);
  let squares = 0;
  for (let place = 0; place < items.length; place++) {
    const expected = copies[place] * chances[place];
    sums.clicks[items[place]] += expected;
    sums.logRanks[items[place]] += expected * logs[ranks[place]];
    squares += expected * logs[ranks[place]] ** 2;
  }
  return Math.max(
    0,
    sums.clicks.reduce((rest, clicks, item) => rest - (sums.logRanks[item] ** 2 / clicks || 0), squares),
  );
}
