import { FLOOR_TOLERANCE, type Problem } from "./problem";

/** `Σ attention × relevance` over the slots. */
export function engagementOf({ attention, relevance }: Problem, feed: ArrayLike<number>): number {
  let total = 0;
  for (let slot = 0; slot < feed.length; slot++) total += attention[slot] * relevance[feed[slot]];
  return total;
}

/** Writes each viewpoint's total slot weight into `shares`, and returns it. */
export function fillShares(
  shares: Float64Array,
  feed: ArrayLike<number>,
  weights: Float64Array,
): Float64Array {
  shares.fill(0);
  for (let slot = 0; slot < feed.length; slot++) shares[feed[slot]] += weights[slot];
  return shares;
}

/** The diversity that the floor applies to: displayed when the problem is blind, otherwise exposed. */
export function flooredDiversity(problem: Problem, feed: ArrayLike<number>): number {
  return problem.diversityOf(fillShares(new Float64Array(problem.viewpoints), feed, problem.weights));
}

export function meetsFloor(diversity: number, floor: number): boolean {
  return diversity >= floor - FLOOR_TOLERANCE;
}
