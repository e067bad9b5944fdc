import { checkOptionNames } from "@feedaudit/contract";
import { checkNumbers, NON_NEGATIVE } from "../arguments";
import { checkProblem, type FeedProblem, PROBLEM_OPTIONS } from "../feeds/problem";
import { meetsFloor } from "../measures/floor";
import type { MeasureName } from "../measures/measure";
import { isUnreachable, type SearchResult, searchDiversity, searchEngagement, searchFrom } from "./best-feed";
import { Budget, LIMIT_OPTIONS, type SearchLimits } from "./budget";

const DEFAULT_POINTS = 11;
const ABOVE_ANY_MEASURE = 2;

/** A problem to solve at several floors. The limits are for the whole frontier, but `gap` is for each point. */
export interface FrontierOptions extends Omit<FeedProblem, "floor">, SearchLimits {
  /** By default, 11 even steps from 0 to the highest diversity found. */
  floors?: ArrayLike<number>;
}

/** The best feed at each floor, from the lowest floor to the highest. */
export interface Frontier {
  status: "ok";
  measure: MeasureName;
  blind: boolean;
  points: (SearchResult & { floor: number })[];
}

/** What each level of diversity costs. Cost never falls as the floor rises, even where a search stops early. */
export async function costFrontier(options: FrontierOptions): Promise<Frontier> {
  checkOptionNames(options, [
    "floors",
    ...PROBLEM_OPTIONS.filter((name) => name !== "floor"),
    ...LIMIT_OPTIONS,
  ]);
  const base = checkProblem({ ...options, floor: 0 });
  const given =
    options.floors === undefined ? undefined : checkNumbers("floors", options.floors, NON_NEGATIVE).sort();
  const budget = new Budget(options);
  const top = given === undefined ? ABOVE_ANY_MEASURE : (given.at(-1) ?? 0);
  const mostDiverse = await searchDiversity(
    { ...base, floor: top },
    budget.portion((given?.length ?? DEFAULT_POINTS) + 1),
  );
  const floors =
    given ??
    Array.from(
      { length: DEFAULT_POINTS },
      (_, step) => (mostDiverse.diversity * step) / (DEFAULT_POINTS - 1),
    );

  // From the top down, since a feed that meets one floor is a start for every lower one.
  const points: Frontier["points"] = [];
  let start: Int32Array | undefined;
  for (let index = floors.length - 1; index >= 0; index--) {
    const problem = { ...base, floor: floors[index] };
    const portion = budget.portion(index + 1);
    let result: SearchResult;
    if (start === undefined) {
      const decided = meetsFloor(mostDiverse.diversity, problem.floor) || isUnreachable(problem, mostDiverse);
      result = await searchFrom(
        problem,
        decided ? mostDiverse : await searchDiversity(problem, portion),
        portion,
      );
    } else result = await searchEngagement(problem, start, portion);
    if (result.status === "ok") start = Int32Array.from(result.ranking);
    points.unshift({ floor: problem.floor, ...result });
  }
  return { status: "ok", measure: base.measureName, blind: base.blind, points };
}
