import { checkOptionNames, LimitError } from "@feedaudit/contract";
import { checkNumber, FINITE } from "../arguments";
import { meetsFloor } from "../measures/floor";
import type { MeasureName } from "../measures/measure";
import { type BestFeed, type FloorUnreachable, feedFound, floorUnreachable } from "./outcome";
import {
  checkProblem,
  engagementOf,
  type FeedProblem,
  fillShares,
  PROBLEM_OPTIONS,
  type Problem,
} from "./problem";

/** The most feeds that `enumerateFeeds` will visit: 4 viewpoints in 12 slots. */
export const MAX_ENUMERATED_FEEDS = 4 ** 12;

/** A problem whose measure may be any function of the viewpoints' shares. The array it gets is reused. */
export interface EnumerationProblem extends Omit<FeedProblem, "measure"> {
  measure?: MeasureName | ((shares: Float64Array) => number);
}

/**
 * The best feed under a floor, by trying all `viewpoints ** slots` feeds. It assumes nothing about the
 * measure. Among feeds within 1e-12 of the best engagement, the lexicographically first wins.
 */
export function enumerateFeeds(options: EnumerationProblem): BestFeed | FloorUnreachable {
  checkOptionNames(options, PROBLEM_OPTIONS);
  const { measure } = options;
  if (typeof measure !== "function") return enumerate(checkProblem({ ...options, measure }));
  const result = enumerate({
    ...checkProblem({ ...options, measure: undefined }),
    diversityOf: (shares) => checkNumber("the measure's value", measure(shares), FINITE),
  });
  return result.status === "ok" ? { ...result, measure: "custom" } : result;
}

function enumerate(problem: Problem): BestFeed | FloorUnreachable {
  const { viewpoints, slots } = problem;
  if (viewpoints ** slots > MAX_ENUMERATED_FEEDS) {
    throw new LimitError(
      `Enumeration is limited to ${MAX_ENUMERATED_FEEDS} feeds, and ${viewpoints} viewpoints in ${slots} slots ` +
        `make ${viewpoints}^${slots}. Use bestFeed, which proves the same answer without visiting them all.`,
    );
  }
  const feed = new Int32Array(slots);
  const shares = new Float64Array(viewpoints);
  // Feeds come in lexicographic order, so the winner is the earliest record that is still tied with the
  // latest.
  let records: { feed: Int32Array; engagement: number }[] = [];
  let best = -Infinity;
  let mostDiverse = { feed, upperBound: -Infinity };
  do {
    const engagement = engagementOf(problem, feed);
    if (engagement <= best) continue;
    const diversity = problem.diversityOf(fillShares(shares, feed, problem.weights));
    if (meetsFloor(diversity, problem.floor)) {
      best = engagement;
      records = records.filter((record) => record.engagement >= best - problem.tieTolerance);
      records.push({ feed: feed.slice(), engagement });
    } else if (diversity > mostDiverse.upperBound) {
      mostDiverse = { feed: feed.slice(), upperBound: diversity };
    }
  } while (stepToNextFeed(feed, viewpoints));
  return records.length > 0
    ? feedFound(problem, { feed: records[0].feed, upperBound: best, stoppedBy: null })
    : floorUnreachable(problem, { ...mostDiverse, stoppedBy: null });
}

function stepToNextFeed(feed: Int32Array, viewpoints: number): boolean {
  for (let slot = feed.length - 1; slot >= 0; slot--) {
    if (++feed[slot] < viewpoints) return true;
    feed[slot] = 0;
  }
  return false;
}
