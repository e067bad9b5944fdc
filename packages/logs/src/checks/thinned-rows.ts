import type { Cells, FeedProfiles } from "../tally/tally";
import { sum } from "../tally/totals";

/** Clicks fall most over these ranks, and deeper ones are also lost to feeds that end. */
const TOP_RANKS = 10;
/** In chi-squared, how much better sampling must explain the missing rows than chance does. */
const CLEAR = 16;
/** The misfit that it may leave: so much for each rank, and this share of what there was to explain. */
const MISFIT = { perRank: 2.5, share: 0.01 };
/** A smaller effect on severity is not worth a refusal. */
const MATERIAL = 0.02;

function skipsRanks({ lengths, rankSums }: FeedProfiles): boolean {
  return lengths.some((length, profile) => 2 * rankSums[profile] > length * (length + 1));
}

/**
 * Whether unclicked rows were sampled, as for training a model. Each rank then lacks rows in
 * proportion to its unclicked slots, so the top lacks fewest. Rows that are missing for another reason follow the clicks
 * that closely only by accident.
 */
export function areRowsThinned(cells: Cells, profiles: FeedProfiles): boolean {
  if (!skipsRanks(profiles)) return false;
  const [shown, clicked] = [new Float64Array(TOP_RANKS), new Float64Array(TOP_RANKS)];
  for (let cell = 0; cell < cells.ranks.length; cell++) {
    if (cells.ranks[cell] > TOP_RANKS) continue;
    shown[cells.ranks[cell] - 1] += cells.impressions[cell];
    clicked[cells.ranks[cell] - 1] += cells.clicks[cell];
  }
  // A rank that no feed has, such as an advertisement's, says nothing.
  const ranks = [...shown.keys()].filter((at) => shown[at] > 0);
  if (ranks.length < 3) return false;
  const [top, last] = [ranks[0], ranks[ranks.length - 1]];
  if (Math.log(shown[top] / shown[last]) < MATERIAL * Math.log((last + 1) / (top + 1))) return false;

  const feeds = sum(profiles.feeds);
  const meanShown = sum(shown) / ranks.length;
  const kept = (sum(shown) - sum(clicked)) / (feeds * ranks.length - sum(clicked));
  const chiSquared = (expected: (at: number) => number): number =>
    sum(ranks.map((at) => (shown[at] - expected(at)) ** 2)) / (meanShown * (1 - meanShown / feeds));
  const byChance = chiSquared(() => meanShown);
  const bySampling = chiSquared((at) => clicked[at] + kept * (feeds - clicked[at]));
  const fits = bySampling < MISFIT.perRank * ranks.length + MISFIT.share * byChance;
  return fits && byChance - bySampling > CLEAR && kept > 0;
}
