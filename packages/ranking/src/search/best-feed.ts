import { checkOptionNames } from "@feedaudit/contract";
import {
  type BestFeed,
  type Finding,
  type FloorUnreachable,
  feedFound,
  floorUnreachable,
  relativeGap,
  type SearchStopped,
  type StopReason,
  searchStopped,
} from "../feeds/outcome";
import { checkProblem, type FeedProblem, PROBLEM_OPTIONS, type Problem } from "../feeds/problem";
import { diversityCeiling } from "../measures/diversity-ceiling";
import { FLOOR_TOLERANCE, meetsFloor } from "../measures/floor";
import { Budget, LIMIT_OPTIONS, type SearchLimits, type Steps } from "./budget";
import { Incumbent } from "./incumbent";
import { maximise, settleTies } from "./maximise";
import { diverseFeed } from "./starting-feed";

// For any λ ≥ 0, a feed that meets the floor earns at most `engagement + λ (diversity − floor)`, and every bound is a
// bound on that. Heuristics choose the multipliers, anchors and starting feeds, which affect only speed.
//
// The search first maximises diversity, until some feed meets the floor. It then maximises engagement in the same way
// (`maximise`), and last settles ties. `slots/` has the bounds for a floor on exposed diversity. `counts/` has those
// for slots that all weigh the same, where only the number that each viewpoint gets matters.

/** What a search can end with. */
export type SearchResult = BestFeed | FloorUnreachable | SearchStopped;

/**
 * The feed with the most engagement among those whose diversity meets the floor. It ends with a proven
 * optimum, with a proof that the floor is unreachable or, at a limit, with its best feed and a bound that no
 * feed can exceed. If it stops with neither a feed nor a proof, it refuses with `search-stopped`.
 */
export async function bestFeed(options: FeedProblem & SearchLimits): Promise<SearchResult> {
  checkOptionNames(options, [...PROBLEM_OPTIONS, ...LIMIT_OPTIONS]);
  const problem = checkProblem(options);
  const budget = new Budget(options);
  const diverse = await searchDiversity(problem, budget);
  return searchFrom(problem, diverse, budget);
}

/** The most diverse feed, or the first one found that meets the floor. */
export async function searchDiversity(
  problem: Problem,
  budget: Budget,
): Promise<Finding & { diversity: number }> {
  const incumbent = new Incumbent(problem, "diversity", diverseFeed(problem), diversityCeiling(problem));
  const settled = (): boolean => incumbent.proven || meetsFloor(incumbent.value, problem.floor);
  const closeEnough = (): boolean => isUnreachable(problem, incumbent) && budget.accepts(incumbent);
  const limit = await budget.run(
    until(maximise(incumbent), () => settled() || closeEnough()),
    () => ({ floor: problem.floor, engagement: null, upperBound: problem.unconstrained, gap: null }),
  );
  const { feed, value, upperBound } = incumbent;
  return { feed, diversity: value, upperBound, stoppedBy: incumbent.proven ? null : (limit ?? "gap") };
}

/** Finishes the search, given what is known of the most diverse feed. */
export async function searchFrom(
  problem: Problem,
  diverse: Finding & { diversity: number },
  budget: Budget,
): Promise<SearchResult> {
  if (meetsFloor(diverse.diversity, problem.floor)) return searchEngagement(problem, diverse.feed, budget);
  if (diverse.stoppedBy === null || isUnreachable(problem, diverse))
    return floorUnreachable(problem, diverse);
  return searchStopped(problem, diverse, diverse.stoppedBy);
}

/** The best feed, starting from one that meets the floor. */
export async function searchEngagement(
  problem: Problem,
  start: Int32Array,
  budget: Budget,
): Promise<BestFeed> {
  const incumbent = new Incumbent(problem, "engagement", start, problem.unconstrained);
  incumbent.offer(new Int32Array(problem.slots).fill(incumbent.byRelevance[0]));
  let feed = incumbent.feed;
  let finished = false;
  function* prove(): Steps {
    const space = yield* maximise(incumbent);
    feed = feed.slice();
    yield* settleTies(incumbent, space, feed);
    finished = true;
  }
  const limit = await budget.run(
    until(prove(), () => budget.accepts(incumbent)),
    () => ({
      floor: problem.floor,
      engagement: incumbent.value,
      upperBound: incumbent.upperBound,
      gap: relativeGap(incumbent.value, incumbent.upperBound),
    }),
  );
  const stoppedBy: StopReason | null = finished ? null : (limit ?? "gap");
  return feedFound(problem, {
    feed,
    upperBound: incumbent.proven ? incumbent.value : incumbent.upperBound,
    stoppedBy,
  });
}

export function isUnreachable(problem: Problem, diversity: { upperBound: number }): boolean {
  return diversity.upperBound <= problem.floor - FLOOR_TOLERANCE;
}

function* until(steps: Steps<unknown>, done: () => boolean): Steps {
  while (!done()) {
    const step = steps.next();
    if (step.done) return;
    yield step.value;
  }
}
