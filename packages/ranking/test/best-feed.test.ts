import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bestFeed, costFrontier, enumerateFeeds, MEASURES, type SearchProgress } from "../src";
import { answered, PUBLISHED, problems } from "./problems";

const timeLimit = Number.POSITIVE_INFINITY;
const LARGE = {
  relevance: Array.from({ length: 50 }, (_, index) => 0.9 * (index + 1) ** -0.9),
  slots: 50,
  floor: 0.7,
};

describe("known answers", () => {
  test.each([
    ["rao", true, [0, 0, 0, 0, 0, 0, 3, 3], 0.082],
    ["rao", false, [0, 0, 0, 3, 3, 3, 0, 0], 0.189],
    ["entropy", true, [0, 0, 0, 0, 0, 1, 2, 3], 0.107],
    ["entropy", false, [0, 0, 0, 1, 3, 1, 2, 2], 0.209],
    ["target", true, [0, 0, 0, 0, 0, 0, 1, 2], 0.059],
    ["target", false, [0, 0, 1, 0, 0, 2, 0, 0], 0.106],
  ] as const)("the published cost of a %s floor, blind %s", async (measure, blind, ranking, cost) => {
    const problem = { ...PUBLISHED, measure, blind, floor: 0.7 };
    const expected = { optimal: true, stoppedBy: null, ranking, cost: expect.closeTo(cost, 3) };
    expect(await bestFeed({ ...problem, timeLimit })).toMatchObject(expected);
    expect(enumerateFeeds(problem)).toMatchObject(expected);
  });

  test("16 slots, past enumeration, agree with SCIP's proof", async () => {
    const found = await bestFeed({ ...PUBLISHED, slots: 16, floor: 0.7, timeLimit });
    expect(found).toMatchObject({ optimal: true, engagement: expect.closeTo(2.411021895, 8) });
  });

  test("an unreachable floor comes with the highest value, printed so that it can be met", async () => {
    const found = await bestFeed({ relevance: [1, 0.5], slots: 2, measure: "rao", floor: 0.9, timeLimit });
    expect(found).toMatchObject({ highestReachable: expect.closeTo(8 / 9, 12), highestProven: true });
    expect(found).toHaveProperty("message", expect.stringContaining("can be reached is 0.888888."));
  });

  test("among equally relevant viewpoints the first feed that meets the floor wins", async () => {
    const found = await bestFeed({
      relevance: [1, 1],
      slots: 40,
      severity: 0,
      measure: "rao",
      floor: 0.75,
      timeLimit,
    });
    expect(found).toMatchObject({
      optimal: true,
      ranking: [...new Array(30).fill(0), ...new Array(10).fill(1)],
    });
  });

  test("enumeration takes any function of the shares", () => {
    const found = enumerateFeeds({
      relevance: [1, 0.5],
      slots: 3,
      measure: (shares) => Math.min(...shares),
      floor: 0.25,
    });
    expect(found).toMatchObject({
      measure: "custom",
      ranking: [0, 1, 0],
      exposed: expect.closeTo(3 / 11, 12),
    });
  });
});

describe("laws", () => {
  test("a higher floor never raises engagement", async () => {
    await fc.assert(
      fc.asyncProperty(
        problems(200_000),
        fc.double({ min: 0, max: 1, noNaN: true }),
        async (problem, share) => {
          const high = await bestFeed({ ...problem, timeLimit });
          fc.pre(high.status === "ok");
          const low = answered(await bestFeed({ ...problem, floor: share * problem.floor, timeLimit }));
          expect(low.engagement).toBeGreaterThanOrEqual(high.engagement - 2e-12);
        },
      ),
      { numRuns: 60 },
    );
  });

  test.each(MEASURES)(
    "past enumeration, %s proves one optimum whatever the units and the direction of the axis",
    async (measure) => {
      const relevance = [0.83, 0.2, 0.61, 0.37, 0.33, 0.12, 0.29, 0.15];
      const problem = { slots: 12, measure, floor: 0.66, timeLimit };
      const plain = answered(await bestFeed({ ...problem, relevance }));
      const mirrored = answered(
        await bestFeed({ ...problem, relevance: relevance.toReversed().map((value) => 1e6 * value) }),
      );
      expect(mirrored.engagement / 1e6).toBeCloseTo(plain.engagement, 11);
    },
  );
});

describe("limits", () => {
  test("50 by 50 is certified to half a percent, and stops there when asked", async () => {
    const found = answered(await bestFeed({ ...LARGE, gap: 0.005, workLimit: 3e7, timeLimit }));
    expect(found).toMatchObject({ optimal: false, stoppedBy: "gap" });
    expect(found.gap).toBeLessThanOrEqual(0.005);
    expect(found.gap).toBe(found.upperBound / found.engagement - 1);
    expect(found.exposed).toBeGreaterThanOrEqual(0.7 - 1e-9);
  });

  test("a work limit is repeatable", async () => {
    const run = () => bestFeed({ ...LARGE, workLimit: 5e5, timeLimit });
    const first = await run();
    expect(first).toMatchObject({ status: "ok", stoppedBy: "work-limit" });
    expect(await run()).toEqual(first);
  });

  test("a timer can abort a running search, which reports progress and returns what it has", async () => {
    const controller = new AbortController();
    const reports: SearchProgress[] = [];
    const onProgress = (progress: SearchProgress) => {
      if (reports.push(progress) === 3) setTimeout(() => controller.abort());
    };
    const found = answered(await bestFeed({ ...LARGE, timeLimit, signal: controller.signal, onProgress }));
    expect(found.stoppedBy).toBe("signal");
    expect(found.upperBound).toBeLessThanOrEqual(reports[2].upperBound);
    expect(found.engagement).toBeGreaterThanOrEqual(reports[2].engagement ?? 0);
  });

  test("stopping with neither a feed nor a proof says so", async () => {
    const found = await bestFeed({ ...LARGE, measure: "gaussian", floor: 0.95, timeLimit: 0 });
    expect(found).toMatchObject({ status: "refused", reason: "search-stopped", stoppedBy: "time-limit" });
    expect(found).toHaveProperty("message", expect.stringContaining("before it could find, or rule out"));
  });

  test("a floor can be ruled out before the highest value is settled", async () => {
    const found = await bestFeed({ ...PUBLISHED, slots: 30, floor: 1.5, timeLimit: 0 });
    expect(found).toMatchObject({ reason: "floor-unreachable", highestProven: false });
    expect(found).toHaveProperty("message", expect.stringContaining("lies between"));
  });
});

describe("the frontier", () => {
  test("each point is what enumeration gives", async () => {
    await fc.assert(
      fc.asyncProperty(problems(2_000), async ({ floor, ...problem }) => {
        const { points } = await costFrontier({ ...problem, floors: [floor, 0.1, 0.95], timeLimit });
        expect(points.map((point) => point.floor)).toEqual([floor, 0.1, 0.95].sort());
        for (const point of points) {
          const expected = enumerateFeeds({ ...problem, floor: point.floor });
          expect(point).toMatchObject(
            expected.status === "ok" ? { ranking: expected.ranking } : { reason: expected.reason },
          );
        }
      }),
      { numRuns: 60 },
    );
  });

  test("by default it runs from 0 to the highest reachable value", async () => {
    const { points } = await costFrontier({ relevance: [1, 0.5], slots: 2, measure: "rao", timeLimit });
    expect(points).toHaveLength(11);
    expect(points[0]).toMatchObject({ floor: 0, cost: 0 });
    expect(points[10]).toMatchObject({ floor: expect.closeTo(8 / 9, 12), ranking: [0, 1] });
  });

  test("cost never falls as the floor rises, even with too little work", async () => {
    const { points } = await costFrontier({ ...LARGE, floor: undefined, workLimit: 3e5, timeLimit });
    const costs = points.map((point) => answered(point).cost);
    expect(costs).toEqual(costs.toSorted((a, b) => a - b));
  });
});
