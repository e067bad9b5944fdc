import { diversityCeiling } from "../measures/diversity-ceiling";
import { FLOOR_TOLERANCE } from "../measures/floor";
import { Leader } from "./leader";
import { checkRequest, type RerankOptions } from "./options";
import { Relaxation, termsAround } from "./relaxation";
import { compliant, type RerankResult, refused } from "./result";
import { type Shortlist, shortlist } from "./shortlist";
import { Tabu } from "./tabu";
import { tighten } from "./tighten";
import { Walk } from "./walk";

// This search stays apart from `bestFeed`, whose proof rests on a viewpoint earning the same in any number of slots, and
// takes as long as it needs. Here each candidate has its own score and one slot, and the work is fixed and small.
//
// 1. Diversity lies under any tangent, and under a tangent the best feed is a sort by score plus a bonus for each
//    viewpoint. A few dozen such sorts give starting feeds and the bound (`tighten`). Limits on shares add to the bonuses.
// 2. `Tabu` gives a slot to another viewpoint, or swaps two, weaving across the floor. Tight limits on every share are
//    its hardest case, and gain most from more `effort`.
// 3. `Walk` tries the partial feeds that the same tangent cannot rule out, and proves the result if it finishes.

/** A problem with at most this many layouts is always solved exactly. */
const SMALL = 100_000;
/** Rounds of `tighten`. In a small problem, walking is quicker than finding a closer bound. */
const ROUNDS = 10;
const SMALL_ROUNDS = 4;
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

  const isSmall = countLayouts(list) <= SMALL;
  const rounds = isSmall ? SMALL_ROUNDS : ROUNDS;
  tighten(ofValue, leader, rounds);
  // A bound on diversity alone settles a floor that is not yet met, and spares an exact walk most of its nodes.
  const ofDiversity =
    isSmall || !leader.complies ? tighten(new Relaxation(list, around, 0), leader, rounds) : undefined;
  const walk = new Walk(leader, ofValue, ofDiversity);
  let proven = isSmall && walk.run(Infinity);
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
