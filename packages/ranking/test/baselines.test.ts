import fc from "fast-check";
import { expect, test } from "vitest";
import { enumerateFeeds, mmrFeed, popularityFeed, randomFeed, roundRobinFeed, tuneBaselines } from "../src";
import { answered, PUBLISHED, problems } from "./problems";

const catalogue = { relevance: [0.2, 0.8, 0.4], slots: 7 };

test("feeds worked by hand", () => {
  expect(roundRobinFeed(catalogue)).toEqual([1, 2, 0, 1, 2, 0, 1]);
  expect(roundRobinFeed({ ...catalogue, cycle: 2 })).toEqual([1, 2, 1, 2, 1, 2, 1]);
  expect(popularityFeed(catalogue)).toEqual([1, 1, 1, 1, 2, 2, 0]);
  expect(popularityFeed({ ...catalogue, exponent: 0 })).toEqual([1, 1, 1, 2, 2, 0, 0]);
  expect(mmrFeed({ ...catalogue, weight: 0 })).toEqual([1, 1, 1, 1, 1, 1, 1]);
  expect(mmrFeed({ ...catalogue, weight: 0.5 })).toEqual([1, 2, 0, 1, 1, 1, 1]);
  expect(mmrFeed({ ...catalogue, slots: 5, weight: 1, redundancy: "mean" })).toEqual([1, 2, 0, 1, 2]);
  expect(mmrFeed({ relevance: [1, 0.9, 0.1], slots: 2, weight: 0.9, measure: "rao" })).toEqual([0, 2]);
});

test("a random feed depends only on its seed, and favours no viewpoint", () => {
  const draw = (seed: number) => randomFeed({ ...catalogue, seed });
  expect(draw(5)).toEqual(draw(5));
  expect(randomFeed({ ...catalogue, seed: 5, rate: 0 })).toEqual([1, 1, 1, 1, 1, 1, 1]);
  const leaders = Array.from({ length: 900 }, (_, seed) => draw(seed)[0]);
  for (const viewpoint of [0, 1, 2]) {
    expect(Math.abs(leaders.filter((leader) => leader === viewpoint).length - 300)).toBeLessThan(50);
  }
});

test("no baseline beats the optimum, or meets an unreachable floor", () => {
  fc.assert(
    fc.property(problems(2_000), (problem) => {
      const best = enumerateFeeds(problem);
      for (const tuned of tuneBaselines(problem)) {
        if (tuned.status !== "ok") continue;
        expect(tuned.engagement).toBeLessThanOrEqual(answered(best).engagement + 2e-12);
        expect(problem.blind ? tuned.displayed : tuned.exposed).toBeGreaterThanOrEqual(problem.floor - 1e-9);
      }
    }),
    { numRuns: 80 },
  );
});

test("a tuned setting rebuilds its feed, and loss is measured against the reference", () => {
  const [mmr, roundRobin, popularity] = tuneBaselines({ ...PUBLISHED, floor: 0.7, reference: 2 }).map(
    answered,
  );
  expect(mmrFeed({ ...PUBLISHED, weight: mmr.setting.value, redundancy: mmr.setting.redundancy })).toEqual(
    mmr.ranking,
  );
  expect(popularityFeed({ ...PUBLISHED, exponent: popularity.setting.value })).toEqual(popularity.ranking);
  expect(roundRobin.setting).toEqual({ name: "cycle", value: 3 });
  expect(roundRobin.loss).toBe(1 - roundRobin.engagement / 2);
});

test("a baseline that cannot meet the floor says how near it came", () => {
  const [mmr] = tuneBaselines({ relevance: [1, 0.5], slots: 2, measure: "rao", floor: 0.95 });
  expect(mmr).toMatchObject({ reason: "floor-not-met", message: expect.stringContaining("0.889") });
});
