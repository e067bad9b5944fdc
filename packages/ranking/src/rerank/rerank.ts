import { FLOOR_TOLERANCE } from "../feeds/problem";
import { diversityCeiling } from "../measures/diversity-ceiling";
import { Leader } from "./leader";
import { checkRequest, type RerankOptions } from "./options";
import { Relaxation, termsAround } from "./relaxation";
import { compliant, type RerankResult, refused } from "./result";
import { type Shortlist, shortlist } from "./shortlist";
import { Tabu } from "./tabu";
import { tighten } from "./tighten";
import { Walk } from "./walk";

// This search places distinct candidates, in a fixed and small amount of work. `bestFeed` lets a viewpoint fill any
// number of slots, and works until it has a proof. They share the measures and their tangents, and nothing else fits both.
//
// 1. Diversity lies under any tangent, and under a tangent the best feed is a sort by score plus a bonus for each
//    viewpoint. Eighty such sorts give starting feeds and the bound (`tighten`). Limits on shares add to the bonuses.
// 2. `Tabu` gives a slot to another viewpoint, or swaps two, weaving across the floor. Tight limits on every share are
//    its hardest case, and gain most from more `effort`.
// 3. `Walk` tries the partial feeds that the same tangent cannot rule out, and proves the result if it finishes.

/** A problem with at most this many layouts is always solved exactly. */
const SMALL = 100_000;
/** The work at an effort of 1. Long feeds get fewer steps, since each step tries more moves. */
const TABU_STEPS = 80;
const TABU_STEPS_WITH_LIMITS = 320;
const TABU_MOVES = 5_000_000;
const WALK_NODES = 1_000;
/** Covers the rounding in a bound. */
const MARGIN = 1e-12;

/**
 * The most engaging feed of these candidates whose exposed diversity meets the floor, with a bound that no such feed
 * exceeds. It reads no clock, so equal inputs give equal results. A refusal too holds a feed: the most diverse found.
 */
export function rerank(options: RerankOptions): RerankResult {
  const request = checkRequest(options);
  const list = shortlist(request);
  const { places, viewpoints, floor } = list;
  const leader = new Leader(list);
  const around = termsAround(list);
  const ofValue = new Relaxation(list, around, 1).solve();
  const unconstrained = ofValue.sorted.value;
  leader.offer(ofValue.sorted);
  if (leader.complies) return compliant(request, leader, unconstrained);

  tighten(ofValue, leader);
  const ofDiversity = leader.complies ? undefined : tighten(new Relaxation(list, around, 0), leader);
  const walk = new Walk(leader, ofValue, ofDiversity);
  let proven = countLayouts(list) <= SMALL && walk.run(Infinity);
  if (!proven) {
    const steps = Math.min(
      list.hasLimits ? TABU_STEPS_WITH_LIMITS : TABU_STEPS,
      TABU_MOVES / (places * (viewpoints + places / 2)),
    );
    new Tabu(leader, around, ofValue.multiplier).run(ofValue.sorted.layout, request.effort * steps);
    proven = walk.run(request.effort * WALK_NODES);
  }
  const depth = viewpoints <= 12 ? 2 : 1;
  if (leader.complies) {
    const bound = proven ? undefined : walk.boundOn(ofValue, depth) + MARGIN * (1 + ofValue.multiplier);
    return compliant(request, leader, unconstrained, bound);
  }
  const highest = proven
    ? leader.diversity
    : Math.min(diversityCeiling(list), floor + walk.boundOn(ofDiversity as Relaxation, depth) + MARGIN);
  const isRuledOut =
    leader.excess > 0 ? walk.leastExcess() > FLOOR_TOLERANCE : highest < floor - FLOOR_TOLERANCE;
  return refused(request, leader, unconstrained, { highest, proven, isRuledOut: proven || isRuledOut });
}

/** At least the number of layouts: the orders of all the candidates, or any viewpoint in each place. */
function countLayouts({ queues, places, viewpoints }: Shortlist): number {
  let [orders, placed] = [1, 0];
  for (const { length } of queues) for (let depth = 1; depth <= length; depth++) orders *= ++placed / depth;
  return Math.min(orders, viewpoints ** places);
}
