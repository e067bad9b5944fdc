import fc from "fast-check";
import { expect, test } from "vitest";
import { bestFeed, enumerateFeeds } from "../src";
import { problems } from "./problems";

const timeLimit = Number.POSITIVE_INFINITY;

test("the search returns the very feed that enumeration does", async () => {
  await fc.assert(
    fc.asyncProperty(problems(20_000), async (problem) => {
      const expected = enumerateFeeds(problem);
      const found = await bestFeed({ ...problem, timeLimit });
      if (expected.status === "ok") {
        expect(found).toMatchObject({ optimal: true, ranking: expected.ranking, gap: 0 });
        return;
      }
      const highestReachable = expect.closeTo(expected.highestReachable, 8);
      expect(found).toMatchObject({ reason: "floor-unreachable", highestProven: true, highestReachable });
    }),
    { numRuns: 600 },
  );
});
