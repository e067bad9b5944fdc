import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fitClickModel, predictClicks, refitAppeals } from "../src/index";
import { mean, rowsWhere, shuffled, simulate } from "./simulate.mjs";

const seeds = fc.noBias(fc.integer({ min: 1, max: 1e6 }));
const between = (low, high) =>
  fc.noBias(fc.integer({ min: 100 * low, max: 100 * high })).map((hundredths) => hundredths / 100);

function expectNear({ estimate, standardError }, truth, widest) {
  expect(Math.abs(estimate - truth)).toBeLessThan(3.5 * standardError);
  expect(standardError).toBeLessThan(widest);
}

describe("each named model recovers its own truth", () => {
  const cases = {
    position: [{}, () => {}],
    trust: [{ trust: between(0.2, 0.3) }, ({ trust }, truth) => expectNear(trust, truth.trust, 0.08)],
    ubm: [
      { fromLastClick: fc.constant(true) },
      (found, truth) => expectNear(found.looksAwayFromClick, 3 ** -truth.severity, 0.05),
    ],
    dcm: [
      { stop: between(0.3, 0.8) },
      (found, truth) => expectNear(found.stopAfterClick[0], truth.stop, 0.03),
    ],
    dbn: [
      { satisfaction: between(0.5, 0.9), giveUp: between(0.1, 0.2) },
      (found, truth) => expectNear(found.giveUp, truth.giveUp, 0.04),
    ],
    budget: [{ budget: fc.constantFrom(1, 2, 3) }, (found, truth) => expect(found.budget).toBe(truth.budget)],
  };
  test.each(Object.keys(cases))("%s", (name) => {
    const [readers, check] = cases[name];
    const property = fc.property(
      fc.record({ seed: seeds, severity: between(0.25, 1), ...readers }),
      (truth) => {
        const { log, appeals } = simulate({ ...truth, feeds: 12_000 });
        const { behaviour, fitted, converged } = fitClickModel({
          ...log,
          model: name,
          unequalReaders: false,
        });
        expect(converged).toBe(true);
        expectNear(behaviour.fallWithRank, truth.severity, 0.12);
        check(behaviour, truth);
        expect(
          mean(fitted.items.map((item, at) => Math.abs(fitted.appeals[at] - appeals[item]))),
        ).toBeLessThan(0.06);
      },
    );
    fc.assert(property, { numRuns: 3, endOnFailure: true });
  });
});

test.each([
  ["position", false, {}],
  ["position", true, { keenness: 0.7 }],
  ["ubm", false, { fromLastClick: true }],
  ["dcm", false, { stop: 0.6 }],
  ["dbn", false, { severity: 0, satisfaction: 0.9, giveUp: 0.15 }],
  ["budget", true, { budget: 2, keenness: 0.5, base: 0.2, severity: 0.5 }],
  ["trust", false, { trust: 0.3, base: 0.15, feeds: 20_000, noise: 2 }],
  ["general", false, { fromLastClick: true, budget: 2 }],
])("held-out feeds pick %s, with unequal readers %s", (name, unequalReaders, readers) => {
  const model = fitClickModel(simulate(readers).log);
  expect(model).toMatchObject({ name, unequalReaders });
  const scores = model.comparison.map(({ logLikelihood }) => logLikelihood);
  expect(scores).toEqual(scores.toSorted((one, other) => other - one));
});

test("items served once get the appeal of their own row, though their feeds are pooled", () => {
  const { log } = simulate({ feeds: 3000, catalogue: 1_000_000 });
  const { fitted } = fitClickModel({ ...log, model: "position", unequalReaders: false });
  expect(new Set(fitted.items)).toEqual(new Set(log.items));
  const appealOf = new Map(fitted.items.map((item, at) => [item, fitted.appeals[at]]));
  const onTop = (click) =>
    log.items
      .filter((_, row) => log.ranks[row] === 1 && log.clicks[row] === click)
      .map((item) => appealOf.get(item));
  expect(mean(onTop(1))).toBeGreaterThan(mean(onTop(0)) + 0.03);
});

test("the held-out score is what new feeds give, even where most items are seen once or twice", () => {
  const { log } = simulate({ stop: 0.5, catalogue: 40_000, feeds: 16_000 });
  const [train, fresh] = [0, 1].map((half) => rowsWhere(log, (row) => log.feeds[row] % 2 === half));
  const model = fitClickModel({ ...train, model: "dcm", unequalReaders: false });
  const scores = predictClicks({ model, ...fresh }).map((chance, row) =>
    Math.log(fresh.clicks[row] ? chance : 1 - chance),
  );
  expect(Math.abs(mean(scores) - model.comparison[0].logLikelihood)).toBeLessThan(0.008);
  expectNear(model.behaviour.fallWithRank, 1, 0.1);
});

test("neither the order of rows, nor the names of feeds, nor the form of ids changes a digit", () => {
  const { log } = simulate({ stop: 0.5, feeds: 800, catalogue: 8 });
  const model = fitClickModel(log);
  const { feeds, ...columns } = log;
  expect(
    fitClickModel({ ...columns, feedOffsets: Array.from({ length: 801 }, (_, feed) => 6 * feed) }),
  ).toEqual(model);
  const renamed = { ...log, feeds: feeds.map((feed) => `feed ${feed}`), items: log.items.map(String) };
  fc.assert(
    fc.property(seeds, (seed) => void expect(fitClickModel(shuffled(renamed, seed))).toEqual(model)),
    { numRuns: 3 },
  );
});

test("skipped ranks and mixed lengths leave the fall with rank as it is", () => {
  const { log } = simulate({ slots: 30, feeds: 3000, severity: 0.8 });
  const ragged = rowsWhere(
    log,
    (row) => log.ranks[row] % 6 !== 5 && log.ranks[row] <= 3 + (log.feeds[row] % 28),
  );
  expectNear(fitClickModel(ragged).behaviour.fallWithRank, 0.8, 0.05);
});

test("a log of only the clicked feeds is recognised, and is not taken for readers who stop", () => {
  const { log } = simulate({ base: 0.2, feeds: 12_000 });
  const clicked = new Set(log.feeds.filter((_, row) => log.clicks[row]));
  const model = fitClickModel(rowsWhere(log, (row) => clicked.has(log.feeds[row])));
  expect(model).toMatchObject({ name: "position", onlyClickedFeeds: true });
  expect(model.behaviour.fallWithRank.estimate).toBeCloseTo(1, 1);
  expect(model.behaviour.fallWithRank.standardError).toBeGreaterThan(0.2);
});

test("where no item changes rank, the model predicts and claims nothing of position", () => {
  const { log } = simulate({ feeds: 2000 });
  const fixed = { ...log, items: log.ranks.map((rank, row) => `${log.feeds[row] % 50} ${rank}`) };
  const model = fitClickModel(fixed);
  expect(model.refusal?.reason).toBe("not-identifiable");
  expect(model.behaviour.fallWithRank.standardError).toBeGreaterThan(0.9);
  expect(mean(predictClicks({ model, ...fixed }))).toBeCloseTo(mean(log.clicks), 2);
});

test("any tiny log gives finite numbers and proper chances", () => {
  const row = fc.record({ item: fc.nat(4), gap: fc.integer({ min: 1, max: 3 }), click: fc.boolean() });
  const property = fc.property(
    fc.array(fc.array(row, { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 40 }),
    (feeds) => {
      const rows = feeds.flatMap((feed, id) =>
        feed.map((each, slot) => ({ ...each, id, rank: 3 * slot + each.gap })),
      );
      const column = (name) => rows.map((each) => each[name]);
      const log = {
        feeds: column("id"),
        items: column("item"),
        ranks: column("rank"),
        clicks: column("click"),
      };
      const model = fitClickModel(log);
      expect(JSON.stringify(model)).not.toContain("null");
      expect(predictClicks({ model, ...log }).every((chance) => chance > 0 && chance < 1)).toBe(true);
    },
  );
  fc.assert(property, { numRuns: 60 });
});

test.each([
  [{ ranks: [1, 1] }, /ranks\[1\] is 1; expected a rank that no other row/],
  [{ ranks: [0, 1] }, /ranks\[0\] is 0/],
  [{ clicks: [2, 0] }, /clicks\[0\] is 2/],
  [{ clicks: [1] }, /2 entries like the other columns/],
  [{ items: ["a", null] }, /items\[1\] is null/],
  [{ feeds: undefined }, /either feeds or feedOffsets/],
  [{ feeds: undefined, feedOffsets: [0, 1] }, /rise from 0 to 2/],
  [{ feeds: [], items: [], ranks: [], clicks: [] }, /at least one row/],
  [{ model: "pbm" }, /one of position, trust/],
  [{ modle: "ubm" }, /no such option/],
  [{ ranks: { length: 2_000_001 } }, /2,000,000 rows at most/],
])("bad input %j is named", (fault, message) => {
  expect(() =>
    fitClickModel({ feeds: [1, 1], items: ["a", "b"], ranks: [1, 2], clicks: [1, 0], ...fault }),
  ).toThrow(message);
});

test("appeals refitted for other items keep the readers, and match a fit on those items", () => {
  const { log } = simulate({ stop: 0.7, feeds: 3000, catalogue: 50 });
  const named = { model: "dcm", unequalReaders: false };
  const split = fitClickModel({
    ...log,
    ...named,
    items: log.items.map((item, row) => `${item} ${log.feeds[row] % 2}`),
  });
  const model = refitAppeals({ model: split, ...log });
  expect(model.behaviour).toEqual(split.behaviour);
  const direct = predictClicks({ model: fitClickModel({ ...log, ...named }), ...log });
  expect(
    mean(predictClicks({ model, ...log }).map((chance, row) => Math.abs(chance - direct[row]))),
  ).toBeLessThan(0.005);
});
