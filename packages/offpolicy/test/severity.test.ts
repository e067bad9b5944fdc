import { simulate, tallyLog } from "@feedaudit/logs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { estimateSeverity, scoreBucketEdges } from "../src";
import { answered, codesOf, expectClose, expectCovers, simulated } from "./fixtures";

const oneItem = { items: ["a", "a"], ranks: [1, 2], impressions: [1000, 1000], clicks: [200, 100] };

function cellsOf(log: Parameters<typeof tallyLog>[0]) {
  const { items, ranks, clicks, impressions, feedLengths } = tallyLog(log).cells;
  return { items, ranks, clicks, impressions, feedLengths };
}

describe("by hand", () => {
  it("reads half the clicks at rank 2 as severity 1, with the binomial error of a log rate ratio", () => {
    const severity = answered(estimateSeverity(oneItem));
    expect(severity.estimate).toBeCloseTo(1, 7);
    expect(severity.standardError).toBeCloseTo(Math.sqrt(0.8 / 200 + 0.9 / 100) / Math.LN2, 5);
    expect(severity).toMatchObject({ method: "likelihood", itemsUsed: 1, interval: { level: 0.95 } });
    expect(codesOf(severity)).toEqual(expect.arrayContaining(["order-unchecked", "lengths-unknown"]));
  });

  it("does not take a better item on top for position bias, unless told that order was random", () => {
    const cells = {
      items: [0, 0, 1, 1],
      ranks: [1, 2, 1, 2],
      impressions: [900, 100, 100, 900],
      clicks: [360, 40, 10, 90],
    };
    expect(answered(estimateSeverity(cells)).estimate).toBeCloseTo(0, 7);
    expect(answered(estimateSeverity({ ...cells, randomised: true })).estimate).toBeCloseTo(
      Math.log2(370 / 130),
      6,
    );
  });

  it("gives each feed length its own effect", () => {
    const cells = {
      items: [0, 0, 0, 0],
      ranks: [1, 2, 1, 4],
      impressions: [1000, 1000, 1000, 1000],
      clicks: [400, 400, 100, 100],
    };
    expect(
      answered(estimateSeverity({ ...cells, feedLengths: [2, 2, 4, 4], length: "served" })).estimate,
    ).toBeCloseTo(0, 6);
    expect(answered(estimateSeverity(cells)).estimate).toBeGreaterThan(0.2);
  });

  it("regresses log rates for log-ols", () => {
    const cells = {
      items: [0, 0, 1, 1],
      ranks: [1, 2, 1, 2],
      impressions: [100, 100, 100, 100],
      clicks: [40, 20, 40, 10],
    };
    const severity = answered(estimateSeverity({ ...cells, method: "log-ols" }));
    expect(severity.estimate).toBeCloseTo(1.5, 12);
    expect(severity.standardError).toBeCloseTo(0.5, 12);
    expect(severity.interval.high).toBeCloseTo(1.5 + 12.7062 * 0.5, 3);
  });

  it("applies the threshold to cells pooled over lengths", () => {
    const cells = {
      items: [0, 0, 0, 0],
      ranks: [1, 1, 2, 2],
      feedLengths: [2, 3, 2, 3],
      impressions: [60, 60, 60, 60],
      clicks: [20, 20, 10, 10],
    };
    expect(answered(estimateSeverity({ ...cells, minImpressions: 120 })).estimate).toBeCloseTo(1, 6);
    expect(estimateSeverity({ ...cells, minImpressions: 121 })).toMatchObject({ reason: "too-little-data" });
  });
});

describe("laws", () => {
  const seeds = fc.integer({ min: 1, max: 1e6 });

  it("gives rows what it gives cells, whatever their order and ids", () => {
    fc.assert(
      fc.property(
        seeds,
        fc.constantFrom("likelihood", "log-ols" as const),
        fc.boolean(),
        (seed, method, randomised) => {
          const log = simulated({
            model: "position",
            seed,
            feeds: 600,
            slots: 6,
            minSlots: 3,
            catalogue: 15,
            base: 0.3,
          });
          const offsets = [...(log.feedOffsets ?? [])];
          const lengths = offsets
            .slice(1)
            .flatMap((end, feed) => Array(end - offsets[feed]).fill(end - offsets[feed]));
          const options = { method, randomised, length: "served" } as const;
          const fromRows = estimateSeverity({
            items: Array.from(log.items, (item) => `item ${item}`).reverse(),
            ranks: [...log.ranks].reverse(),
            clicks: [...log.clicks].reverse(),
            feedLengths: lengths.reverse(),
            ...options,
          });
          expectClose(answered(fromRows), estimateSeverity({ ...cellsOf(log), ...options }));
        },
      ),
      { numRuns: 20 },
    );
  });

  it("finds the maximum that a search of the profile likelihood finds", () => {
    const cell = fc.record({
      item: fc.nat(3),
      rank: fc.integer({ min: 1, max: 40 }),
      clicks: fc.integer({ min: 1, max: 50 }),
      others: fc.nat(5000),
    });
    fc.assert(
      fc.property(fc.array(cell, { minLength: 12, maxLength: 30 }), (cells) => {
        const impressions = cells.map(({ clicks, others }) => clicks + others);
        const likelihood = (severity: number) => {
          const weights = cells.map(({ rank }, index) => impressions[index] * rank ** -severity);
          const totalOf = (item: number) =>
            weights.reduce((sum, weight, index) => sum + (cells[index].item === item ? weight : 0), 0);
          return cells.reduce(
            (sum, { item, clicks }, index) => sum + clicks * Math.log(weights[index] / totalOf(item)),
            0,
          );
        };
        const result = estimateSeverity({
          items: cells.map(({ item }) => item),
          ranks: cells.map(({ rank }) => rank),
          clicks: cells.map(({ clicks }) => clicks),
          impressions,
          force: true,
        });
        fc.pre(result.status === "ok" || result.reason !== "no-rank-variation");
        const { estimate } = answered(result);
        expect(likelihood(estimate)).toBeGreaterThan(
          Math.max(likelihood(estimate - 1e-4), likelihood(estimate + 1e-4)),
        );
      }),
    );
  });

  it("is unbiased on a long tail, where log-ols is not", () => {
    const cells = cellsOf(
      simulated({ model: "position", feeds: 20_000, catalogue: 20_000, popularity: 1, sortNoise: 1 }),
    );
    expectCovers(answered(estimateSeverity(cells)), 1);
    expect(answered(estimateSeverity({ ...cells, method: "log-ols" })).interval.high).toBeLessThan(0.7);
  });

  it.each([
    ["few items", { model: "ranked", feeds: 300 }],
    ["dominant items", { model: "position", feeds: 600, popularity: 2 }],
  ] as const)("covers at about its level with %s", (_, settings) => {
    const runs = Array.from({ length: 400 }, (_, seed) => {
      const { items, ranks, clicks } = simulate({ ...settings, seed }).log;
      return answered(estimateSeverity({ items, ranks, clicks })).interval;
    });
    const coverage = runs.filter(({ low, high }) => low <= 1 && high >= 1).length / runs.length;
    expect(coverage).toBeGreaterThanOrEqual(0.93);
    expect(coverage).toBeLessThanOrEqual(0.98);
  });

  it("converges although rare feed lengths have infinite effects", () => {
    const log = simulated({
      model: "position",
      feeds: 400,
      slots: 150,
      minSlots: 2,
      catalogue: 3000,
      severity: 0,
      base: 0.01,
    });
    expectCovers(answered(estimateSeverity({ ...cellsOf(log), length: "served" })), 0);
  });

  it("widens the interval when items disagree more than chance allows", () => {
    const base = { items: [0, 0, 1, 1, 2, 2], ranks: [1, 2, 1, 2, 1, 2], impressions: Array(6).fill(1e5) };
    const agreeing = answered(estimateSeverity({ ...base, clicks: [8000, 4000, 8000, 4000, 8000, 4000] }));
    const disagreeing = answered(estimateSeverity({ ...base, clicks: [8000, 3000, 8000, 4000, 8000, 5000] }));
    expect(disagreeing.standardError).toBeGreaterThan(10 * agreeing.standardError);
  });
});

describe("scores", () => {
  it("cuts twenty equal buckets, whatever the order", () => {
    const scores = Array.from({ length: 200 }, (_, index) => (index * 37) % 200);
    expect(scoreBucketEdges({ scores })).toEqual(Array.from({ length: 19 }, (_, edge) => 10 * (edge + 1)));
    expect(scoreBucketEdges({ scores: [3, 3, 3] })).toEqual([]);
    expect(scoreBucketEdges({ scores: [] })).toEqual([]);
  });

  it("removes the bias of a ranker that knows who likes an item", () => {
    const cells = {
      items: [0, 0, 0, 0],
      ranks: [1, 2, 1, 2],
      impressions: [900, 100, 100, 900],
      clicks: [360, 20, 10, 45],
    };
    expect(answered(estimateSeverity(cells)).estimate).toBeGreaterThan(2);
    expect(answered(estimateSeverity({ ...cells, scores: [0.9, 0.9, 0.1, 0.1] })).estimate).toBeCloseTo(1, 6);
  });
});

describe("refusals", () => {
  it.each([
    ["no-rank-variation", "items never move", { items: ["a", "b"] }],
    ["too-little-data", "there is no click", { clicks: [0, 0] }],
    ["too-little-data", "every impression is clicked", { clicks: [1000, 1000] }],
    ["too-little-data", "the fit is infinite", { clicks: [200, 0] }],
    ["too-little-data", "the fit is infinite, even when forced", { clicks: [0, 200], force: true }],
    ["too-little-data", "rank moves only with length", { feedLengths: [2, 3] }],
    ["too-little-data", "log-ols has no residual", { method: "log-ols" }],
    ["too-little-data", "the log is empty", { items: [], ranks: [], impressions: [], clicks: [] }],
  ] as const)("is %s when %s", (reason, _, change) => {
    expect(estimateSeverity({ ...oneItem, ...change })).toEqual({
      status: "refused",
      reason,
      message: expect.any(String),
    });
  });
});
