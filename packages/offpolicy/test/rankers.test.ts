import { tallyLog } from "@feedaudit/logs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { evaluateReranking, RerankingComparison } from "../src";
import { FeedSample } from "../src/reranking/feed-sample";
import { PairSums } from "../src/reranking/pair-sums";
import { answered, auditOf, codesOf, expectClose, expectCovers } from "./fixtures";
import { drawLog, FITTED, HONEST, ranksOf, trueValues } from "./scored-logs.mjs";

const HIDDEN = Number.NaN;
const sum = (values: number[]) => values.reduce((total, each) => total + each, 0);

/** The feeds, served 100 times over. */
function served(...feeds: Record<string, number[]>[]) {
  const all = Array(100).fill(feeds).flat();
  const columns = Object.keys(feeds[0]).map((name) => [name, all.flatMap((feed) => feed[name])]);
  return { ...Object.fromEntries(columns), feeds: all.flatMap(({ ranks }, id) => ranks.map(() => id)) };
}

function rowsOf({ log: { clicks, ...log } }) {
  return { ...log, rewards: clicks };
}

describe("several targets", () => {
  const order = fc.shuffledSubarray([1, 2, 3, 4], { minLength: 4 });
  const feed = fc.record({
    rewards: fc.array(fc.nat(3), { minLength: 3, maxLength: 3 }),
    a: order,
    b: order,
  });

  it("differ by the mean and standard error of their values feed by feed, as do their DCGs", () => {
    const property = fc.property(
      fc.array(feed, { minLength: 10, maxLength: 25 }),
      fc.nat(25),
      (feeds, cut) => {
        const batchOf = (some) => ({
          feeds: some.flatMap((_, id) => Array(4).fill(id)),
          ranks: some.flatMap(() => [1, 2, 3, 4]),
          rewards: some.flatMap(({ rewards }) => [1, ...rewards]),
          targets: ["a", "b"].map((name) => ({ targetRanks: some.flatMap((each) => each[name]) })),
        });
        const [first, rest] = [feeds.slice(0, cut), feeds.slice(cut)].map((some) =>
          new RerankingComparison({ names: ["a", "b"] }).add(batchOf(some)),
        );
        const { differences, targets } = answered(first.merge(structuredClone(rest)).finish({ severity: 1 }));
        const byFeed = (gain) => {
          const values = feeds.map((each) =>
            sum([1, ...each.rewards].map((reward, slot) => reward * (slot + 1) * gain(each, slot))),
          );
          const mean = sum(values) / values.length;
          return [
            mean,
            Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1) / values.length),
          ];
        };
        const figures = ({ estimate, standardError }) => [estimate, standardError];
        expectClose(
          figures(differences[0]),
          byFeed(({ a, b }, slot) => 1 / a[slot] - 1 / b[slot]),
          1e-6,
        );
        expectClose(
          figures(targets[1].dcg.difference),
          byFeed(({ b }, slot) => 1 / Math.log2(1 + b[slot]) - 1 / Math.log2(2 + slot)),
          1e-6,
        );
      },
    );
    fc.assert(property, { numRuns: 30 });
  });

  const drawn = drawLog({ seed: 1, feeds: 4000, catalogue: 200 });
  const best = Float64Array.from(drawn.rows, ({ appeal }) => appeal);
  const compare = (targets, options) =>
    answered(
      new RerankingComparison({ names: targets.map((_, index) => `t${index}`) })
        .add({ ...rowsOf(drawn), targets })
        .finish(options),
    );
  const targets = [best, best.map((appeal) => -appeal), best].map((targetScores) => ({ targetScores }));
  const width = ({ interval }) => interval.high - interval.low;

  it("carry the error of the exposure into their differences, where it does not cancel", () => {
    const exposure = answered(auditOf(drawn.log).exposure);
    const { differences } = compare(targets, { exposure });
    const exact = compare(targets, { exposure: { curve: exposure.curve } }).differences;
    expect(width(differences[0])).toBeGreaterThan(1.1 * width(exact[0]));
    const [ofBest, ofWorst] = targets.map(
      ({ targetScores }) => trueValues(drawn, ranksOf(targetScores)).clicks,
    );
    expectCovers(differences[0], ofBest - ofWorst);
    expect(differences[1]).toMatchObject({
      a: "t0",
      b: "t2",
      estimate: 0,
      standardError: expect.closeTo(0, 12),
      verdict: "inconclusive",
    });
  });

  it("widen each interval for their number", () => {
    const [alone, among] = [1, 3].map(
      (count) => compare(targets.slice(0, count), { severity: 1 }).targets[0],
    );
    // Six intervals need 2.638 standard errors each.
    expect(width(among.cost) / width(alone.cost)).toBeCloseTo(2.638 / 1.96, 1);
    expect(among.target).toEqual(alone.target);
  });

  it("meet on the feeds that all cover, and one refusal leaves the others", () => {
    const targetSlots = drawn.rows.map(({ feed }) => (feed % 4 ? 0 : Number.NaN));
    const unfilled = { targetRanks: best.map(() => HIDDEN) };
    const result = compare([targets[0], { ...targets[1], targetSlots }, unfilled], { severity: 1 });
    expect(result.targets).toMatchObject([
      { feeds: 3000 },
      { feeds: 3000 },
      { name: "t2", reason: "no-overlap" },
    ]);
    expect(result.differences).toMatchObject([{ a: "t0", b: "t1", verdict: "better" }]);
  });
});

describe("the depth that was served", () => {
  const swapped = { ranks: [1, 2, 3], rewards: [1, 0, 0], targetRanks: [3, 2, 1] };

  it.each([4, 100])("cuts a target of %i slots", (slots) => {
    const valueWith = (count) =>
      evaluateReranking({ ...served({ ...swapped, targetSlots: [count, count, count] }), severity: 1 });
    expect(valueWith(slots)).toEqual(valueWith(3));
    expect(valueWith(slots).verdict).toBe("worse");
  });

  it("lets an unserved item earn only from those who look at its rank", () => {
    const upperWith = (slots) =>
      answered(
        evaluateReranking({
          ...served({ ...swapped, targetRanks: [1, 2, HIDDEN], targetSlots: Array(3).fill(slots) }),
          severity: 1,
        }),
      ).target.interval.high;
    expect(upperWith(3) - upperWith(2)).toBeCloseTo(1 / 3, 10);
  });

  it("is that of each feed if the platform set it, and is left open if nothing says", () => {
    const rows = served(
      { ...swapped, targetRanks: [1, 2, 3] },
      { ranks: [1], rewards: [1], targetRanks: [2] },
    );
    const valueAs = (length) => answered(evaluateReranking({ ...rows, severity: 1, length }));
    expect(["served", "scrolled", undefined].map((length) => valueAs(length).target.estimate)).toEqual([
      0.5, 0.75, 0.75,
    ]);
    expect(valueAs(undefined).target.interval.low).toBeCloseTo(
      valueAs("scrolled").target.interval.low - 0.25,
      10,
    );
    expect(codesOf(valueAs(undefined))).toContain("past-end");
  });
});

describe("queries", () => {
  const listFor = (drawn, scoreOf) => {
    const queries = drawn.rows.map(({ query }) => query + 1);
    const targetScores = Float64Array.from(drawn.rows, scoreOf);
    return {
      ranks: ranksOf(targetScores),
      ...answered(evaluateReranking({ ...rowsOf(drawn), queries, targetScores, severity: 1 })).queries,
    };
  };

  it("that a target mends or breaks come first, with their true change", () => {
    const drawn = drawLog({ seed: 1, feeds: 8000, queries: 12, base: 0.25 });
    const { gains, losses, ranks } = listFor(
      drawn,
      ({ query, appeal, rank }) => [appeal, -appeal][query] ?? -rank,
    );
    expect([gains, losses]).toMatchObject([
      [{ query: 1, verdict: "better" }],
      [{ query: 2, verdict: "worse" }],
    ]);
    expectCovers(
      losses[0].difference,
      trueValues(drawn, ranks, 1).clicks - trueValues(drawn, drawn.log.ranks, 1).clicks,
    );
  });

  it("get no verdict from luck alone", () => {
    const { compared, gains, losses } = listFor(
      drawLog({ seed: 1, feeds: 8000, queries: 200, spread: 0 }),
      ({ item }) => item,
    );
    expect(compared).toBeGreaterThan(50);
    expect([...gains, ...losses].map(({ verdict }) => verdict)).toEqual(Array(10).fill("inconclusive"));
  });
});

describe.each([
  { feeds: 4000, queries: 200, spread: 0 },
  { feeds: 4000, queries: 200, taste: 0.7 },
  { feeds: 5000, catalogue: 500 },
])("a score on the log %j", (settings) => {
  const drawn = drawLog({ ...settings, seed: 1 });
  const { cells } = tallyLog(drawn.log);
  const outcomes = (scorer, force?: boolean, severity = 1) => {
    const targetScores = Float64Array.from(drawn.rows, scorer(drawn));
    return [{ targetScores }, { targetRanks: ranksOf(targetScores) }].map((target) =>
      evaluateReranking({ ...rowsOf(drawn), ...target, severity, cells, force }),
    );
  };

  it.each(Object.keys(HONEST))("is valued if it is honest: %s", (name) => {
    expect(outcomes(HONEST[name])).toMatchObject([{ status: "ok" }, { status: "ok" }]);
  });

  it("is told from a fitted one although the severity given is far too steep", () => {
    for (const scorer of Object.values(HONEST))
      expect(outcomes(scorer, false, 3)).toMatchObject([{ status: "ok" }, { status: "ok" }]);
    expect(outcomes(FITTED["The row's own click"], false, 3)[0]).toMatchObject({ reason: "fitted-to-log" });
  });

  it("is refused if it saw the clicks, unless forced", () => {
    const refused = { reason: "fitted-to-log" };
    expect(outcomes(FITTED["Clicks per look"])).toMatchObject([refused, refused]);
    expect(outcomes(FITTED["The row's own click"])[0]).toMatchObject(refused);
    expect(outcomes(FITTED["Clicks per look"], true)[0]).toMatchObject({ status: "ok", forced: true });
  });
});

it("ranks that follow each row's own click are refused under a measured exposure", () => {
  const drawn = drawLog({ seed: 1, feeds: 10_000, catalogue: 100 });
  const targetRanks = ranksOf(drawn.rows.map(FITTED["The row's own click"](drawn)));
  const options = { exposure: auditOf(drawn.log).exposure, cells: tallyLog(drawn.log).cells };
  expect(evaluateReranking({ ...rowsOf(drawn), targetRanks, ...options })).toMatchObject({
    reason: "fitted-to-log",
  });
});

it("sums by pair agree with a map, however they are merged", () => {
  const entries = fc.array(
    fc.tuple(fc.constantFrom(0, 1, 7, 2 ** 32 - 1), fc.constantFrom(0, 3, 4, 5, 65_535), fc.nat(9)),
    { maxLength: 60 },
  );
  const property = fc.property(entries, entries, (some, others) => {
    const expected = {};
    const [one, other] = [some, others].map((list) => {
      const sums = new PairSums();
      for (const [first, second, value] of list) {
        sums.add(first, second, value);
        expected[`${first} ${second}`] = (expected[`${first} ${second}`] ?? 0) + value;
      }
      return sums;
    });
    one.merge(other);
    const { firsts, seconds, sums } = one.pairs();
    expect(Object.fromEntries([...sums].map((value, at) => [`${firsts[at]} ${seconds[at]}`, value]))).toEqual(
      expected,
    );
  });
  fc.assert(property);
});

it("a sample of feeds ignores their order, keeps the important ones, and weighs as much as the log", () => {
  const ids = Array.from({ length: 20_000 }, (_, id) => id);
  const sampleOf = (order) => {
    const sample = new FeedSample(1);
    for (const id of order) {
      const at = sample.offer(Math.imul(id, 0x9e3779b1) >>> 0, id === 7 ? 1e6 : 1, 0, 1);
      if (at >= 0) sample.values[at] = id;
      sample.fitWithin(2000);
    }
    return { kept: [...sample.column(0).sort()], weight: sum([...sample.sampled().weights]) };
  };
  const { kept, weight } = sampleOf(ids);
  expect(sampleOf(ids.toReversed()).kept).toEqual(kept);
  expect(kept.length).toBeLessThanOrEqual(2000);
  expect(kept).toContain(7);
  expect(weight / ids.length).toBeCloseTo(1, 1);
});
