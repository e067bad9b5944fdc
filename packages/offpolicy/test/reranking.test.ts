import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { evaluateReranking, RerankingEvaluator } from "../src";
import { answered, auditOf, codesOf, expectClose, expectCovers, simulated } from "./fixtures";

const HIDDEN = Number.NaN;

/** The same feed, served `times` times. */
function repeated<Feed extends Record<string, number[]>>(feed: Feed, times = 100) {
  const columns = Object.entries(feed).map(([name, values]) => [name, Array(times).fill(values).flat()]);
  const feedOffsets = Array.from({ length: times + 1 }, (_, index) => index * feed.ranks.length);
  return { ...(Object.fromEntries(columns) as Feed), feedOffsets };
}

const swapped = repeated({ ranks: [1, 2], rewards: [1, 0], targetRanks: [2, 1] });

describe("by hand", () => {
  it("halves a click that moves from rank 1 to 2", () => {
    const result = answered(evaluateReranking({ ...swapped, severity: 1 }));
    expect(result).toMatchObject({
      logged: { estimate: 1 },
      target: { estimate: 0.5 },
      cost: { estimate: 0.5 },
      verdict: "worse",
    });
    expect(result).toMatchObject({
      unit: "feed",
      feeds: 100,
      exposureSource: "posited",
      unserved: { slots: 0, share: 0 },
    });
    expect(result.bySeverity.find(({ severity }) => severity === 2)?.cost.estimate).toBe(0.75);
  });

  it("finds no cost in the served order, at any severity", () => {
    const result = answered(evaluateReranking({ ...swapped, targetRanks: swapped.ranks, severity: 1 }));
    expect(result).toMatchObject({
      cost: { estimate: 0, interval: { low: 0, high: 0 } },
      verdict: "inconclusive",
      verdictFlips: [],
    });
  });

  it("finds where the verdict flips", () => {
    // Per feed, the target earns 2 × 2^−η + 2^η against 3, which breaks even at η = 1.
    const result = answered(
      evaluateReranking({
        ...repeated({ ranks: [1, 2], rewards: [2, 1], targetRanks: [2, 1] }, 5000),
        severity: 0.5,
      }),
    );
    expect(result.verdictFlips.at(0)).toMatchObject({ from: "worse", severity: expect.closeTo(1, 1) });
    expect(result.verdictFlips.at(-1)).toMatchObject({ to: "better", severity: expect.closeTo(1, 1) });
  });

  it("sorts scores into the served slots, ties in served order", () => {
    const feed = { ranks: [7, 1, 4, 2], rewards: [1, 2, 4, 8] };
    const byScore = evaluateReranking({ ...repeated({ ...feed, targetScores: [9, 0, 5, 5] }), severity: 1 });
    expect(answered(byScore)).toEqual(
      evaluateReranking({ ...repeated({ ...feed, targetRanks: [1, 7, 4, 2] }), severity: 1 }),
    );
  });

  it("sorts long feeds alike", () => {
    const ranks = Array.from({ length: 90 }, (_, index) => 90 - index);
    const byScore = evaluateReranking({
      ...repeated({ ranks, rewards: ranks, targetScores: ranks.map((rank) => Number(rank > 45)) }, 10),
      severity: 1,
    });
    const targetRanks = ranks.map((rank) => (rank > 45 ? rank - 45 : rank + 45));
    expect(answered(byScore)).toEqual(
      evaluateReranking({ ...repeated({ ranks, rewards: ranks, targetRanks }, 10), severity: 1 }),
    );
  });

  it("values rows alone when there are no feeds", () => {
    const result = answered(evaluateReranking({ ...swapped, feedOffsets: undefined, severity: 1 }));
    expect(result).toMatchObject({ unit: "impression", logged: { estimate: 0.5 }, cost: { estimate: 0.5 } });
    expect(codesOf(result)).toContain("no-feeds");
  });
});

describe("items that were never served", () => {
  it.each([
    [[1, 2, 3], [2, 3, HIDDEN], 1],
    [[1, 2, 3], [1, 2, 6], 1],
    [[1, 2, 4], [4, 2, 1], 0],
    [[1, 2, 3], [1, 2, HIDDEN], 0],
  ])("counts the gaps when ranks %j become %j", (ranks, targetRanks, gaps) => {
    const { unserved } = answered(
      evaluateReranking({ ...repeated({ ranks, rewards: [1, 0, 0], targetRanks }), severity: 1 }),
    );
    expect(unserved.slots).toBe(100 * gaps);
  });

  it("withholds `worse` only when they could make up the loss", () => {
    expect(evaluateReranking({ ...swapped, severity: 1, unservedSlots: 2 })).toMatchObject({
      verdict: "worse",
    });
    const many = answered(evaluateReranking({ ...swapped, severity: 1, unservedSlots: 200 }));
    expect(many).toMatchObject({
      verdict: "inconclusive",
      cost: { estimate: 0.5 },
      unserved: { share: 0.5 },
    });
    expect(codesOf(many)).toContain("unserved-items");
  });

  it("keeps `better`, which they can only add to", () => {
    const promoted = repeated({ ranks: [1, 2], rewards: [0, 1], targetRanks: [3, 1] });
    expect(evaluateReranking({ ...promoted, severity: 1 })).toMatchObject({
      verdict: "better",
      unserved: { slots: 100 },
    });
  });
});

describe("a tiny log", () => {
  it.each([
    [[1, 0, 0, 0], 0.5],
    [[1, 0, 1, 0], 0.5],
    [[1, 0, 0, 1], -0.25],
  ])("gives the cost of rewards %j, and no verdict", (rewards, cost) => {
    const twoFeeds = repeated({ ranks: [1, 2], targetRanks: [2, 1] }, 2);
    const result = answered(evaluateReranking({ ...twoFeeds, rewards, severity: 1 }));
    expect(result).toMatchObject({ cost: { estimate: cost }, verdict: "inconclusive" });
  });

  it("covers the truth at least 95% of the time, over every outcome of two feeds", () => {
    const feeds = repeated({ ranks: [1, 2, 3], targetRanks: [3, 2, 1] }, 2);
    const chances = [0.6, 0.4 / 2, 0.3 / 3];
    const truth = 1 - (0.6 / 3 + 0.4 / 2 + 0.3) / 0.9;
    let covered = 0;
    let all = 0;
    for (let outcome = 1; outcome < 2 ** 6; outcome++) {
      const rewards = feeds.ranks.map((_, row) => (outcome >> row) & 1);
      const chance = rewards.reduce(
        (product, click, row) => product * Math.abs(1 - click - chances[row % 3]),
        1,
      );
      const { low, high } = answered(evaluateReranking({ ...feeds, rewards, severity: 1 })).cost.interval;
      all += chance;
      if (low <= truth && truth <= high) covered += chance;
    }
    expect(covered / all).toBeGreaterThan(0.95);
  });
});

describe("a target that covers part of the log", () => {
  const served = repeated({ ranks: [1, 2, 3, 4], rewards: [0, 1, 0, 0] }, 200);
  const byRow = (value: (feed: number, slot: number) => number) =>
    served.ranks.map((rank, row) => value(row >> 2, rank - 1));
  const firstOnly = (feeds: number) => byRow((feed, slot) => (feed < feeds ? [2, 1, 3, 4][slot] : HIDDEN));
  const lastReplaced = (feeds: number) => firstOnly(feeds).map((rank) => (rank === 4 ? HIDDEN : rank));

  it("leaves out the feeds that it says nothing about", () => {
    const targetSlots = byRow((feed) => (feed < 50 ? 4 : Number.NaN));
    const result = answered(
      evaluateReranking({ ...served, targetRanks: lastReplaced(50), targetSlots, severity: 1 }),
    );
    expect(result).toMatchObject({
      cost: { estimate: -1 },
      feeds: 50,
      uncovered: { feeds: 150, share: 0.75 },
      unserved: { slots: 50, share: 0.25 },
      notShown: { rows: 50 },
    });
    expect(codesOf(result)).toContain("partial-target");
  });

  it("counts slots by the rows at rank 1 when there are no feeds", () => {
    const { ranks, rewards } = served;
    const target = { targetRanks: lastReplaced(200), targetSlots: byRow(() => 4) };
    expect(answered(evaluateReranking({ ranks, rewards, ...target, severity: 1 })).unserved.slots).toBe(200);
  });

  it.each([0, 20, 100, 190])("is refused when only %i of 200 feeds have ranks", (feeds) => {
    const result = evaluateReranking({ ...served, targetRanks: firstOnly(feeds), severity: 1 });
    expect(result).toMatchObject({ reason: "no-overlap" });
  });

  it("is refused when it covers nothing, or its slots are malformed", () => {
    const evaluate = (slots: number) =>
      evaluateReranking({
        ...served,
        targetRanks: firstOnly(0),
        targetSlots: byRow(() => slots),
        severity: 1,
      });
    expect(evaluate(Number.NaN)).toMatchObject({ reason: "no-overlap" });
    expect(() => evaluate(-1)).toThrow("targetSlots[0] is -1");
  });

  it("is not confused with one that keeps the top row, or filters rows", () => {
    const notShownBy = (targetRanks: number[]) =>
      answered(evaluateReranking({ ...served, targetRanks, severity: 1 })).notShown;
    const top = byRow((_, slot) => (slot === 1 ? 1 : HIDDEN));
    expect(notShownBy(top)).toEqual({ rows: 600, share: 0.75, blankFeeds: 0 });
    const filtered = byRow((feed, slot) => ((feed >> slot) & 1 ? slot + 1 : HIDDEN));
    expect(notShownBy(filtered).blankFeeds).toBe(13);
  });
});

describe("laws", () => {
  const feed = fc.record({
    rewards: fc
      .array(fc.nat(3), { minLength: 4, maxLength: 4 })
      .map(([first, ...others]) => [first + 1, ...others]),
    targetRanks: fc.shuffledSubarray([1, 2, 3, 4, HIDDEN], { minLength: 4, maxLength: 4 }),
  });
  const feeds = fc.array(feed, { minLength: 10, maxLength: 25 });
  const rowsOf = (list: { rewards: number[]; targetRanks: number[] }[]) => ({
    feeds: list.flatMap((_, index) => Array(4).fill(index)),
    ranks: list.flatMap(() => [1, 2, 3, 4]),
    rewards: list.flatMap(({ rewards }) => rewards),
    targetRanks: list.flatMap(({ targetRanks }) => targetRanks),
  });
  const sum = (values: number[]) => values.reduce((total, each) => total + each, 0);

  it("matches the mean and standard error of values summed feed by feed", () => {
    fc.assert(
      fc.property(feeds, fc.constantFrom(0.5, 1, 2), (list, severity) => {
        const values = list.map(({ rewards, targetRanks }) =>
          sum(rewards.map((reward, slot) => reward * (((slot + 1) / targetRanks[slot]) ** severity || 0))),
        );
        const mean = sum(values) / values.length;
        const variance = sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1);
        const { target } = answered(evaluateReranking({ ...rowsOf(list), severity }));
        expectClose(
          [target.estimate, target.standardError],
          [mean, Math.sqrt(variance / values.length)],
          1e-6,
        );
      }),
      { numRuns: 40 },
    );
  });

  it("does not depend on batches or on the order of rows", () => {
    fc.assert(
      fc.property(feeds, fc.nat(25), (list, cut) => {
        const backwards = Object.entries(rowsOf(list.slice(cut))).map(([name, values]) => [
          name,
          values.reverse(),
        ]);
        const batched = new RerankingEvaluator()
          .add(Object.fromEntries(backwards))
          .add(rowsOf(list.slice(0, cut)));
        expectClose(
          answered(batched.finish({ severity: 1 })).cost,
          answered(evaluateReranking({ ...rowsOf(list), severity: 1 })).cost,
          1e-6,
        );
      }),
      { numRuns: 40 },
    );
  });

  it("still clusters once it keeps only a sample of the feeds", () => {
    const { feedOffsets, ranks, clicks } = simulated({
      model: "position",
      feeds: 5000,
      base: 0.6,
      severity: 0.2,
      appetite: 1,
    });
    const batch = { feedOffsets, ranks, rewards: clicks, targetRanks: ranks.map((rank) => 13 - rank) };
    const evaluator = new RerankingEvaluator().add(batch);
    const once = answered(evaluator.finish({ severity: 0.2 })).target.standardError;
    for (let copies = 1; copies < 64; copies++) evaluator.add(batch);
    expect((8 * answered(evaluator.finish({ severity: 0.2 })).target.standardError) / once).toBeCloseTo(1, 1);
  });
});

describe("with the log's own exposure", () => {
  const log = simulated({ model: "position", sortNoise: 1 });
  const evaluator = new RerankingEvaluator().add({
    feedOffsets: log.feedOffsets,
    ranks: log.ranks,
    rewards: log.clicks,
    targetScores: log.items,
  });

  it.each([
    ["power-law", 1e-6],
    ["free-curve", 0.999_999],
  ])("carries the uncertainty and the assumptions of a %s", (source, alpha) => {
    const exposure = answered(auditOf(log, { alpha }).exposure);
    const result = answered(evaluator.finish({ exposure }));
    const exact = answered(evaluator.finish({ exposure: { curve: exposure.curve } }));
    expect(result.exposureSource).toBe(source);
    expect(result.cost.estimate).toBe(exact.cost.estimate);
    expect(result.cost.standardError).toBeGreaterThan(exact.cost.standardError);
    expectCovers(result.cost, answered(evaluator.finish({ severity: 1 })).cost.estimate);
    expect(codesOf(result)).toEqual(expect.arrayContaining(codesOf(exposure)));
    expect(codesOf(exact)).toContain("exposure-exact");
  });

  it("passes a refusal through, and a forced mark", () => {
    const cascade = simulated({ model: "cascade" }, { display: true });
    const { exposure } = auditOf({ ...cascade, displayed: undefined });
    expect(evaluator.finish({ exposure })).toBe(exposure);
    expect(evaluator.finish({ exposure: auditOf(cascade).exposure })).toMatchObject({
      reason: "cascade-or-budget",
    });
    expect(evaluator.finish({ exposure: auditOf(log, { force: true }).exposure })).not.toHaveProperty(
      "forced",
    );
    expect(
      evaluateReranking({ ...swapped, exposure: auditOf(cascade, { force: true }).exposure }),
    ).toMatchObject({ forced: true });
  });

  it("refuses scores on a log that stops at scroll depth", () => {
    const { exposure } = auditOf(simulated({ model: "position", scrolled: true }), { length: "scrolled" });
    expect(evaluator.finish({ exposure })).toMatchObject({ reason: "no-overlap" });
  });
});

describe("refusals", () => {
  it("names a rank that has no exposure", () => {
    const result = evaluateReranking({ ...swapped, exposure: { curve: [{ rank: 1, exposure: 1 }] } });
    expect(result).toMatchObject({ reason: "no-overlap", message: expect.stringContaining("rank 2") });
  });

  it("needs two feeds, and a logged value that is not 0", () => {
    const feed = { ranks: [1, 2], rewards: [1, 0], targetRanks: [2, 1] };
    expect(evaluateReranking({ ...repeated(feed, 1), severity: 1 })).toMatchObject({
      reason: "too-little-data",
    });
    expect(evaluateReranking({ ...repeated({ ...feed, rewards: [0, 0] }), severity: 1 })).toMatchObject({
      reason: "too-little-data",
    });
    expect(evaluateReranking({ ...repeated({ ...feed, rewards: [1, -1] }), severity: 1 })).toMatchObject({
      reason: "too-little-data",
    });
  });
});
