import { checkOptionNames } from "@feedaudit/contract";
import { checkNumbers, NON_NEGATIVE, wholeNumber } from "../arguments";
import { effectiveViewpoints } from "../measures/diversity";
import { MEASURE_OPTIONS, type MeasureOptions } from "../measures/measure";
import { ATTENTION_OPTIONS, type AttentionOptions } from "./attention";
import { checkProblem, engagementOf, fillShares, type Problem, slotWeights } from "./problem";

/** What one feed earns, and how diverse it looks and is. */
export interface FeedSummary {
  /** The viewpoint in each slot, counted from 0. */
  ranking: number[];
  /** The attention of each slot. */
  attention: number[];
  /** `Σ attention × relevance`. */
  engagement: number;
  /** The engagement of a feed that holds only the most relevant viewpoint. */
  unconstrainedEngagement: number;
  /** The share of the unconstrained engagement that is lost. */
  cost: number;
  /** Diversity when every slot counts the same. */
  displayed: number;
  /** Diversity when slots are weighted by attention. */
  exposed: number;
  /** `displayed − exposed`. */
  burial: number;
  /** The share of each viewpoint. */
  shares: { displayed: number[]; exposed: number[] };
  effectiveViewpoints: { displayed: number; exposed: number };
}

export type DescribeOptions = { ranking: ArrayLike<number>; relevance: ArrayLike<number> } & MeasureOptions &
  AttentionOptions;

/** Engagement, cost, displayed and exposed diversity, and burial of a given feed. */
export function describeFeed(options: DescribeOptions): FeedSummary {
  checkOptionNames(options, ["ranking", "relevance", ...MEASURE_OPTIONS, ...ATTENTION_OPTIONS]);
  const viewpoints = checkNumbers("relevance", options.relevance, NON_NEGATIVE).length;
  const feed = checkNumbers("ranking", options.ranking, wholeNumber(0, viewpoints - 1));
  return summarise(checkProblem({ ...options, slots: feed.length, floor: 0 }), feed);
}

export function summarise(problem: Problem, feed: ArrayLike<number>): FeedSummary {
  const { attention, unconstrained } = problem;
  const [displayedShares, exposedShares] = [true, false].map((blind) =>
    fillShares(new Float64Array(problem.viewpoints), feed, slotWeights(attention, blind)),
  );
  const engagement = engagementOf(problem, feed);
  const displayed = problem.diversityOf(displayedShares);
  const exposed = problem.diversityOf(exposedShares);
  return {
    ranking: Array.from(feed),
    attention: Array.from(attention),
    engagement,
    unconstrainedEngagement: unconstrained,
    cost: unconstrained - engagement > 1e-14 * unconstrained ? 1 - engagement / unconstrained : 0,
    displayed,
    exposed,
    burial: displayed - exposed,
    shares: { displayed: Array.from(displayedShares), exposed: Array.from(exposedShares) },
    effectiveViewpoints: {
      displayed: effectiveViewpoints({ shares: displayedShares }),
      exposed: effectiveViewpoints({ shares: exposedShares }),
    },
  };
}
