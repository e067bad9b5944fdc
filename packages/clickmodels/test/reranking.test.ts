import fc from "fast-check";
import { expect, test } from "vitest";
import { fitClickModel, predictClicks, RerankingValuer, valueRerankings } from "../src/index";
import { jointCritical } from "../src/intervals";
import { Reader } from "../src/readers/reader";
import { FeedValuer } from "../src/reranking/feed-valuer";
import { anyAppeals, anyTerms, feedOf, modelWith } from "./fixtures";
import { rowsWhere, shuffled, simulate } from "./simulate.mjs";

/** Forty feeds of two rows, each with a click at the top. */
const rows = Array.from({ length: 80 }, (_, row) => row);
const pairs = {
  feeds: rows.map((row) => row >> 1),
  items: rows.map((row) => row % 2),
  ranks: rows.map((row) => 1 + (row % 2)),
  clicks: rows.map((row) => 1 - (row % 2)),
};
const position = modelWith({ slope: 1 }, [0.5, 0.2]);
const moved = (top, second) => ({ ranks: pairs.ranks.map((rank) => (rank === 1 ? top : second)) });

test("under the position model, each click counts by the ratio of its exposures", () => {
  const targets = [{ scores: pairs.ranks }, moved(1, 2), moved(Number.NaN, 1), moved(2, Number.NaN)];
  const values = valueRerankings({ model: position, ...pairs, targets });
  expect(values.targets.map(({ cost }) => cost.estimate)).toEqual(
    [0.5, 0, 1, 0.5].map((cost) => expect.closeTo(cost, 9)),
  );
  expect(values.targets.map(({ verdict }) => verdict)).toEqual([
    "worse",
    "inconclusive",
    "worse",
    "inconclusive",
  ]);
  expect(values.targets.map(({ unservedSlots }) => unservedSlots)).toEqual([0, 0, 0, 40]);
  expect(values.differences[0]).toMatchObject({
    a: 0,
    b: 1,
    estimate: expect.closeTo(-0.5, 9),
    verdict: "worse",
  });
});

test("an error in the appeals cancels to the first order, under any readers", () => {
  const property = fc.property(anyTerms, anyAppeals, (terms, appeals) => {
    const items = [...appeals.keys()];
    const truth = modelWith(
      terms,
      appeals.map((appeal, item) => appeal + 1e-4 * Math.cos(item)),
    );
    const clicks = predictClicks({ model: truth, ...feedOf(items) });
    const ranks = Uint16Array.from(items, (item) => item + 1);
    const feeds = {
      ranks,
      appeals: new Float64Array(appeals),
      targets: [{ ranks, sources: new Uint16Array(items).reverse() }],
    };
    const values = new Float64Array(2);
    new FeedValuer(new Reader(truth.fitted.terms, 10), 8).value(feeds, clicks, 0, items.length, values);
    const reversed = predictClicks({ model: truth, ...feedOf(items.toReversed()) });
    expect(values[1]).toBeCloseTo(
      reversed.reduce((sum, chance) => sum + chance),
      6,
    );
  });
  fc.assert(property);
});

test.each([{ stop: 0.7 }, { budget: 2, keenness: 0.8 }, { trust: 0.3, base: 0.15 }, { fromLastClick: true }])(
  "the true gain of a better ranker is found among the readers %j",
  (readers) => {
    const { log, appeals, costOf } = simulate({ feeds: 20_000, ...readers });
    const scores = log.items.map((item) => appeals[item]);
    const [{ cost, verdict }] = valueRerankings({
      model: fitClickModel(log),
      ...log,
      targets: [{ scores }],
    }).targets;
    expect(Math.abs(cost.estimate - costOf(scores))).toBeLessThan(3 * cost.standardError);
    expect(verdict).toBe("better");
  },
);

test("batches in any order give the value of the whole, and the model's error widens it", () => {
  const { log } = simulate({ stop: 0.5, feeds: 3000 });
  const model = fitClickModel(log);
  const costUnder = (model) =>
    valueRerankings({ model, ...log, targets: [{ scores: log.items }] }).targets[0].cost;
  const valuer = new RerankingValuer({ model });
  for (const part of [1, 0]) {
    const batch = shuffled(
      rowsWhere(log, (row) => log.feeds[row] % 2 === part),
      part,
    );
    valuer.add({ ...batch, targets: [{ scores: batch.items }] });
  }
  const { interval, standardError } = costUnder(model);
  expect(valuer.finish().targets[0].cost.interval.low).toBeCloseTo(interval.low, 8);
  const exact = { ...model, fitted: { ...model.fitted, names: [], rivals: [] } };
  expect(costUnder(exact).standardError).toBeLessThan(0.95 * standardError);
});

test("refusals and faults", () => {
  const value = (targets, log = pairs) => valueRerankings({ model: position, ...log, targets });
  expect(value([moved(1, 11)])).toMatchObject({ targets: [{ target: { estimate: expect.closeTo(1, 9) } }] });
  expect(value([moved(2, 1)], { ...pairs, clicks: rows.map(() => 0) })).toMatchObject({
    reason: "too-little-data",
  });
  expect(
    valueRerankings({ model: { ...position, onlyClickedFeeds: true }, ...pairs, targets: [moved(2, 1)] }),
  ).toMatchObject({ reason: "only-clicked-feeds" });
  expect(() => value([])).toThrow(/one or more/);
  expect(() => value([{}])).toThrow(/either ranks or scores/);
  expect(() => value([moved(1, 1)])).toThrow(/no other row of its feed/);
  expect(() => value([{ scores: rows.map(() => Number.NaN) }])).toThrow(/scores\[0\] is NaN/);
});

test("DCG counts each click per look, an unserved item adds only its rank's looks, and intervals widen with their number", () => {
  const replaced = { ...moved(1, Number.NaN), slots: rows.map(() => 100) };
  const [swapped, cut] = valueRerankings({
    model: position,
    ...pairs,
    targets: [moved(2, 1), replaced],
  }).targets;
  expect(swapped.dcg.difference.estimate).toBeCloseTo(1 / Math.log2(3) - 1, 9);
  expect(cut.unservedSlots).toBe(40);
  expect(cut.target.interval.high).toBeCloseTo(1.5, 6);
  expect([1, 5, 50].map(jointCritical)).toEqual(
    [1.959964, 2.575829, 3.290527].map((z) => expect.closeTo(z, 5)),
  );
});
