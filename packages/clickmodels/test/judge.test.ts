import { expect, test } from "vitest";
import { correctClicks, fitClickModel, Judge, judgeItems, widenFall } from "../src/index";
import { mean, random, rowsWhere, shuffled, simulate } from "./simulate.mjs";

const coverage = ({ items, low, high }, appeals) =>
  mean(items.map((item, at) => Number(low[at] <= appeals[item] && appeals[item] <= high[at])));
const byItem = (judged) =>
  Object.fromEntries(judged.items.map((item, at) => [item, judged.relevance[at].toFixed(7)]));
const curveOf = (point) => [1, 2, 3, 4, 5, 6].map((rank) => ({ rank, exposure: 1 / rank, ...point?.(rank) }));

test.each([{}, { stop: 0.7 }, { budget: 2, severity: 0.4 }, { trust: 0.3 }, { catalogue: 12_000 }])(
  "intervals hold the true relevance among the readers %j",
  (readers) => {
    const { log, appeals } = simulate({ catalogue: 1000, feeds: 15_000, ...readers });
    const covered = coverage(judgeItems({ model: fitClickModel(log), ...log }), appeals);
    expect(covered).toBeGreaterThan(0.9);
    expect(covered).toBeLessThan(0.99);
  },
);

test("judgments are nearer the truth than clicks per look, and than the prior alone", () => {
  const { log, appeals } = simulate({ catalogue: 1000, noise: 2 });
  const judged = judgeItems({ severity: 1, ...log });
  const error = (values) => mean(judged.items.map((item, at) => (values[at] - appeals[item]) ** 2));
  expect(error(judged.relevance)).toBeLessThan(
    0.7 * error(judged.clicks.map((clicks, at) => clicks / judged.looks[at])),
  );
  expect(error(judged.relevance)).toBeLessThan(0.8 * error(judged.prior));
});

test("counts: much evidence overrules the prior, and little leans on it and says so", () => {
  const { log } = simulate();
  const counts = {
    items: ["buried", "buried", "rare"],
    ranks: [5, 6, 6],
    impressions: [50_000, 60_000, 1],
    clicks: [8000, 8000, 1],
  };
  const judged = new Judge({ severity: 1 })
    .add(counts)
    .add(log)
    .finish({ gradeEdges: [0.5, 0.75] });
  expect(judged.items.slice(0, 2)).toEqual(["buried", "rare"]);
  expect(judged.looks[0]).toBeCloseTo(20_000, 6);
  expect(judged.relevance[0]).toBeCloseTo(0.8, 1);
  expect(judged.relevance[1]).toBeLessThan(0.5);
  expect([...judged.leansOnPrior.slice(0, 2), ...judged.grades.slice(0, 2)]).toEqual([0, 1, 2, 0]);
});

test("a rank that first comes in a later batch gets its looks", () => {
  const judge = new Judge({ severity: 1 });
  for (const rank of [2, 40_000, 5])
    judge.add({ items: [rank], ranks: [rank], impressions: [80_000], clicks: [1] });
  const { looks, usualRanks } = judge.finish();
  expect([...looks, ...usualRanks].map(Math.round)).toEqual([40_000, 2, 16_000, 2, 40_000, 5]);
});

test("batches in any order give the judgments of the whole", () => {
  const { log } = simulate({ stop: 0.5, feeds: 2000 });
  const model = fitClickModel(log);
  const judge = new Judge({ model });
  for (const part of [2, 0, 1])
    judge.add(
      shuffled(
        rowsWhere(log, (row) => log.feeds[row] % 3 === part),
        part,
      ),
    );
  expect(byItem(judge.finish())).toEqual(byItem(judgeItems({ model, ...log })));
});

test("the offsets of an audit's exposure take out trust, and its uncertainty widens the intervals", () => {
  const { log, appeals } = simulate({ trust: 0.3, base: 0.15, catalogue: 400 });
  const curve = curveOf((rank) => ({ exposure: (1 - 0.3 / rank) / rank }));
  const forClicks = { curve, offsets: curve.map(({ rank }) => 0.3 / rank ** 2) };
  const exact = judgeItems({ exposure: { curve: curveOf(), forClicks }, ...log });
  expect(coverage(exact, appeals)).toBeGreaterThan(0.9);
  expect(coverage(judgeItems({ severity: 1, ...log }), appeals)).toBeLessThan(0.5);
  const doubted = judgeItems({ exposure: { ...forClicks, uncertainty: { severityError: 0.2 } }, ...log });
  expect(doubted.low.every((low, at) => low < exact.low[at] || exact.usualRanks[at] === 1)).toBe(true);
});

test("an exposure that cannot move clicks to other ranks gives its refusal", () => {
  const rerankingRefusal = { status: "refused", reason: "cascade-or-budget", message: "Readers stop." };
  const input = { exposure: { curve: curveOf(), rerankingRefusal }, items: [1], ranks: [1], clicks: [1] };
  expect([judgeItems(input), correctClicks(input)]).toEqual([rerankingRefusal, rerankingRefusal]);
});

test("the items of one query inform each other", () => {
  const { uniform } = random(1);
  const queries = Array.from({ length: 3000 }, (_, item) => item % 300);
  const clicks = queries.map(
    (query) => [0, 1, 2, 3].filter(() => uniform() < (query % 2 ? 0.4 : 0.1)).length,
  );
  const counts = {
    items: [...queries.keys()],
    ranks: queries.map(() => 1),
    impressions: queries.map(() => 4),
    clicks,
  };
  const error = ({ relevance }) =>
    mean(queries.map((query, at) => Math.abs(relevance[at] - (query % 2 ? 0.4 : 0.1))));
  expect(error(judgeItems({ severity: 1, ...counts, queries }))).toBeLessThan(
    0.6 * error(judgeItems({ severity: 1, ...counts })),
  );
});

test("ranks that a curve lacks are counted, and say nothing", () => {
  const { log, appeals } = simulate();
  const judged = judgeItems({ exposure: { curve: curveOf().slice(0, 4) }, ...log });
  expect(judged.unexposedRows).toBe(12_000);
  expect(coverage(judged, appeals)).toBeGreaterThan(0.9);
});

test("corrected labels are worked by hand under a curve, and clipped", () => {
  const exposure = {
    curve: [
      { rank: 1, exposure: 0.5 },
      { rank: 2, exposure: 0.01 },
    ],
    offsets: [0.25, 0],
  };
  const { labels, weights, clippedRows } = correctClicks({
    exposure,
    ranks: [1, 1, 2, 3],
    clicks: [1, 0, 1, 1],
    maxWeight: 10,
  });
  expect([[...labels], [...weights], clippedRows]).toEqual([[1.5, -0.5, 10, 0], [2, 2, 10, 0], 1]);
});

test("corrected labels average the true relevance low in a feed, where most budgets are spent", () => {
  const { log, appeals } = simulate({ budget: 1, severity: 0.3, feeds: 20_000 });
  const { labels } = correctClicks({ model: fitClickModel(log), ...log });
  const low = [...labels.keys()].filter((row) => log.ranks[row] > 3);
  expect(
    Math.abs(mean(low.map((row) => labels[row])) / mean(low.map((row) => appeals[log.items[row]])) - 1),
  ).toBeLessThan(0.1);
});

test("refusals and faults", () => {
  const log = { feeds: [1, 1], items: ["a", "b"], ranks: [1, 2], clicks: [0, 0] };
  const model = fitClickModel(log);
  for (const result of [
    judgeItems({ severity: 1, ...log }),
    judgeItems({ model, ...log }),
    correctClicks({ model, ...log }),
  ])
    expect(result).toMatchObject({ status: "refused", reason: "too-little-data" });
  expect(() => judgeItems(log)).toThrow(/exactly one of model, exposure and severity/);
  expect(() => judgeItems({ model, ...log, impressions: [1, 1] })).toThrow(/needs the rows of each feed/);
  expect(() => judgeItems({ severity: 1, ...log, impressions: [1, 1], clicks: [2, 0] })).toThrow(/at most 1/);
  expect(() => judgeItems({ severity: 1, ...log, gradeEdges: [0.5, 0.1] })).toThrow(/gradeEdges\[1\]/);
  expect(() => judgeItems({ exposure: { curve: [{ rank: 1, exposure: -1 }] }, ...log })).toThrow(
    /curve\[0\].exposure/,
  );
  const judge = new Judge({ severity: 1 });
  expect(() => judge.add({ ...log, items: ["c", "c"], queries: ["x", "y"] })).toThrow(/belongs to one query/);
  expect(judge.add({ ...log, clicks: [1, 0] }).finish().items).toEqual(["a", "b"]);
});

test("the feeds that a log lacks bring relevance down by the share that was kept", () => {
  // Four rows, each clicked with a chance of 1 in 4, leave 175 of 256 feeds with a click.
  const feedsByClicks = [0, 108_000, 54_000, 12_000, 1000];
  const four = (value) => new Array(4).fill(value);
  const cells = {
    items: [1, 2, 3, 4],
    ranks: [1, 2, 3, 4],
    impressions: four(175_000),
    clicks: four(64_000),
    severity: 0,
  };
  const [kept, all] = [judgeItems(cells), judgeItems({ ...cells, feedsByClicks })];
  expect(all.relevance[0]).toBeCloseTo(0.25, 3);
  expect(all.high).toEqual(kept.high);
  expect(judgeItems({ ...cells, feedsByClicks: [5, 3, 1] }).low).toEqual(kept.low);
});

test("more doubt about the fall with rank widens the judgments of items served low, and moves none", () => {
  const { log } = simulate({ feeds: 2000, catalogue: 30 });
  const model = fitClickModel({ ...log, model: "position", unequalReaders: false });
  const [plain, doubted] = [model, widenFall({ model, error: 0.3 })].map((each) =>
    judgeItems({ model: each, ...log }),
  );
  expect(doubted.relevance).toEqual(plain.relevance);
  const lowest = plain.usualRanks.indexOf(Math.max(...plain.usualRanks));
  expect(doubted.low[lowest]).toBeLessThan(0.8 * plain.low[lowest]);
});
