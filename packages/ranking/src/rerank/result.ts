import { type Refusal, refuse } from "@feedaudit/contract";
import { between, roundedDown } from "../measures/floor";
import type { MeasureName } from "../measures/measure";
import type { Leader } from "./leader";
import type { Request, Viewpoint } from "./options";
import { rankingOf } from "./shortlist";

/** A feed of candidates, what it earns and how diverse it is. */
export interface RankedCandidates {
  /** The index of the candidate in each slot, from the top. */
  ranking: number[];
  /** `Σ attention × score`. */
  engagement: number;
  /** The engagement of the best feed under no rule. */
  unconstrainedEngagement: number;
  /** Diversity when slots are weighted by attention. */
  exposed: number;
  /** The viewpoints that were counted, and the share of attention of each. */
  catalogue: Viewpoint[];
  shares: number[];
  measure: MeasureName;
  floor: number;
}

/** A feed that meets the floor and the limits on shares. */
export interface Reranked extends RankedCandidates {
  status: "ok";
  /** True when it is proven that no such feed earns more. */
  optimal: boolean;
  /** No such feed earns more than this. */
  upperBound: number;
}

/**
 * No feed meets the rules or, for `search-stopped`, none was found. The feed is the nearest found to the limits on
 * shares, and among those the most diverse.
 */
export interface RerankRefusal
  extends Refusal<"floor-unreachable" | "shares-unreachable" | "search-stopped">,
    RankedCandidates {
  /** No feed that meets the rules earns more than this. */
  upperBound: number;
  /** No feed within the limits on shares is more diverse than this. */
  highestUpperBound: number;
}

/** What `rerank` returns. It always has a `ranking`. */
export type RerankResult = Reranked | RerankRefusal;

function describe(request: Request, leader: Leader, unconstrained: number): RankedCandidates {
  const { scores, attention, viewpointOf, catalogue, measureName, floor } = request;
  const { list } = leader;
  const ranking = rankingOf(list, leader.layout);
  const shares = catalogue.map(() => 0);
  for (const [viewpoint, queue] of list.queues.entries())
    if (queue.length > 0) shares[viewpointOf[queue[0]]] = leader.shares[viewpoint];
  const engagement = ranking.reduce(
    (total, candidate, slot) => total + attention[slot] * scores[candidate],
    0,
  );
  return {
    ranking,
    engagement,
    unconstrainedEngagement: leader.value < unconstrained ? list.engagementAt(unconstrained) : engagement,
    exposed: Math.max(0, leader.diversity),
    catalogue,
    shares,
    measure: measureName,
    floor,
  };
}

/** `bound` is on the shortlist's scale, and absent when the leader is proven to be the best. */
export function compliant(request: Request, leader: Leader, unconstrained: number, bound?: number): Reranked {
  const feed = describe(request, leader, unconstrained);
  const { engagement, unconstrainedEngagement } = feed;
  const highest = bound === undefined ? engagement : leader.list.engagementAt(bound);
  const upperBound = Math.max(engagement, Math.min(highest, unconstrainedEngagement));
  return { status: "ok", optimal: upperBound === engagement, ...feed, upperBound };
}

export function refused(
  request: Request,
  leader: Leader,
  unconstrained: number,
  { highest, proven, isRuledOut }: { highest: number; proven: boolean; isRuledOut: boolean },
): RerankRefusal {
  const feed = describe(request, leader, unconstrained);
  const highestUpperBound = Math.max(highest, feed.exposed);
  const within = leader.list.hasLimits ? " within the limits on shares" : "";
  const rule =
    leader.excess > 0
      ? "keeps every share of attention within its limits"
      : `reaches an exposed diversity of ${request.floor}${within}`;
  const reach = proven
    ? `is ${roundedDown(feed.exposed)}`
    : `lies ${between(feed.exposed, highestUpperBound)}`;
  const nearest =
    leader.excess > 0
      ? `The nearest found is outside them by ${leader.excess.toPrecision(3)} in all.`
      : `The highest that can be reached ${reach}.`;
  const refusal = isRuledOut
    ? refuse(
        leader.excess > 0 ? "shares-unreachable" : "floor-unreachable",
        `No feed of these candidates ${rule}. ${nearest}`,
      )
    : refuse(
        "search-stopped",
        `The search could neither find nor rule out a feed that ${rule}. ${nearest} Raise \`effort\`, or relax the rule.`,
      );
  return { ...refusal, ...feed, upperBound: feed.unconstrainedEngagement, highestUpperBound };
}
