import type { Leader } from "./leader";
import type { Relaxation } from "./relaxation";

const STEPS_IN_A_ROUND = 8;

/**
 * Looks for the tangent with the lowest bound, and leaves the relaxation there. The anchor follows the mean of the
 * sorted layouts, and the multiplier rises while that mean is under the floor. Each layout is offered on the way.
 */
export function tighten(relaxation: Relaxation, leader: Leader, rounds: number): Relaxation {
  const { anchor, subsidies, sorted, earning } = relaxation;
  const { viewpoints, floor, minShares, maxShares, hasLimits } = leader.list;
  const lowest = { bound: Infinity, multiplier: 0, anchor: anchor.slice(), subsidies: subsidies.slice() };
  relaxation.multiplier = 1;
  let [factor, wasUnder, hasTurned] = [4, false, false];
  for (let round = 0; round < rounds; round++) {
    for (let step = 0; step < STEPS_IN_A_ROUND; step++) {
      leader.offer(relaxation.solve().sorted);
      if (relaxation.bound < lowest.bound) {
        lowest.bound = relaxation.bound;
        lowest.multiplier = relaxation.multiplier;
        lowest.anchor.set(anchor);
        lowest.subsidies.set(subsidies);
      }
      const pace = 1 / (3 + round + step);
      for (let each = 0; each < viewpoints; each++) {
        const share = sorted.shares[each];
        anchor[each] += pace * (share - anchor[each]);
        if (!hasLimits) continue;
        const bonus = subsidies[each] + 2 * pace * (minShares[each] - share);
        const charge = subsidies[each] + 2 * pace * (maxShares[each] - share);
        subsidies[each] = Math.max(0, bonus) + Math.min(0, charge);
      }
    }
    if (!earning) continue;
    const isUnder = relaxation.anchored < floor;
    hasTurned ||= round > 0 && isUnder !== wasUnder;
    if (hasTurned) factor **= 0.6;
    relaxation.multiplier *= isUnder ? factor : 1 / factor;
    wasUnder = isUnder;
  }
  relaxation.multiplier = lowest.multiplier;
  anchor.set(lowest.anchor);
  subsidies.set(lowest.subsidies);
  return relaxation.solve();
}
