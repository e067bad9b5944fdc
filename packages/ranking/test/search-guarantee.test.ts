import fc from "fast-check";
import { expect, test } from "vitest";
import { bestFeed, enumerateFeeds } from "../src";
import { checkProblem } from "../src/feeds/problem";
import { Incumbent } from "../src/search/incumbent";
import { settleTies } from "../src/search/maximise";
import { SlotSpace } from "../src/search/slots/slot-space";
import { walk } from "../src/search/tree";
import { answered, problems } from "./problems";

const timeLimit = Number.POSITIVE_INFINITY;
const small = problems(20_000);
const numRuns = 300;

test("the search returns the very feed that enumeration does", async () => {
  await fc.assert(
    fc.asyncProperty(small, async (problem) => {
      const expected = enumerateFeeds(problem);
      const found = await bestFeed({ ...problem, timeLimit });
      if (expected.status === "ok") {
        expect(found).toMatchObject({ optimal: true, ranking: expected.ranking, gap: 0 });
        return;
      }
      const highestReachable = expect.closeTo(expected.highestReachable, 8);
      expect(found).toMatchObject({ reason: "floor-unreachable", highestProven: true, highestReachable });
    }),
    { numRuns },
  );
});

test("a floor at the very highest reachable value is met, and one just past it is not", async () => {
  await fc.assert(
    fc.asyncProperty(small, async (problem) => {
      const top = enumerateFeeds({ ...problem, floor: 3 });
      if (top.status === "ok") throw new Error("No measure reaches 3");
      const floor = Math.max(0, top.highestReachable);
      const { ranking } = answered(enumerateFeeds({ ...problem, floor }));
      expect(await bestFeed({ ...problem, floor, timeLimit })).toMatchObject({ optimal: true, ranking });
      expect(await bestFeed({ ...problem, floor: floor + 2e-9, timeLimit })).toMatchObject({
        reason: "floor-unreachable",
      });
    }),
    { numRuns: numRuns / 4 },
  );
});

test("whenever it is stopped, its bounds hold and its claims are true", async () => {
  const workLimits = fc.integer({ min: 0, max: 34 }).map((power) => 1.4 ** power - 1);
  await fc.assert(
    fc.asyncProperty(small, workLimits, async (problem, workLimit) => {
      const truth = enumerateFeeds(problem);
      const found = await bestFeed({ ...problem, timeLimit, workLimit });
      if (found.status === "ok") {
        const { engagement, ranking } = answered(truth);
        expect(found.upperBound).toBeGreaterThanOrEqual(engagement - 1e-13);
        expect(found.engagement).toBeLessThanOrEqual(engagement + 1e-12);
        expect(problem.blind ? found.displayed : found.exposed).toBeGreaterThanOrEqual(problem.floor - 1e-9);
        if (found.optimal) expect(found.ranking).toEqual(ranking);
      } else if (truth.status === "ok") {
        expect(found.reason).toBe("search-stopped");
        expect(found.highestUpperBound).toBeGreaterThanOrEqual(problem.floor - 1e-9);
      } else {
        expect(found.highestUpperBound).toBeGreaterThanOrEqual(truth.highestReachable);
      }
    }),
    { numRuns },
  );
});

// Problems small enough to enumerate are normally proven before any region is cut, and mostly solved by annealing.
// Here the bounds work alone, from a poor feed and a crude grid.
test("cutting regions and refining grids never loses the answer", () => {
  let divided = 0;
  fc.assert(
    fc.property(small, fc.constantFrom(3, 20, 200), (drawn, resolution) => {
      const options = { ...drawn, blind: false };
      const truth = enumerateFeeds(options);
      const top = enumerateFeeds({ ...options, floor: 3 });
      fc.pre(truth.status === "ok");
      const problem = checkProblem(options);
      const incumbent = new Incumbent(
        problem,
        "engagement",
        Int32Array.from(top.ranking),
        problem.unconstrained,
      );
      const space = new SlotSpace(incumbent);
      for (const size of [resolution, 3 * resolution]) Array.from(space.refine(size, 20_000));
      if (space.parts.length > 1) divided++;
      expect(incumbent.upperBound).toBeGreaterThanOrEqual(truth.engagement - 1e-13);

      const quest = { cutoff: truth.engagement - 1e-11, reach: (feed: Int32Array) => incumbent.offer(feed) };
      const walkAll = function* () {
        for (const part of space.parts) yield* walk(yield* part.tree(), quest);
      };
      Array.from(walkAll());
      const firstTied = incumbent.feed.slice();
      Array.from(settleTies(incumbent, space, firstTied));
      expect(Array.from(firstTied)).toEqual(truth.ranking);
    }),
    { numRuns: numRuns / 2 },
  );
  expect(divided).toBeGreaterThan(10);
});
