import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkLog, clickRateByRank, createLog, tallyLog, testForm } from "../src";
import { anyRows, isPreceded, logOf, rowsOf, tallyOf } from "./rows";

const check = (rows, options) => checkLog({ tally: tallyOf(rows), ...options });
const total = (values) => values.reduce((sum, value) => sum + value, 0);

function groupBy(rows, key) {
  return [...new Set(rows.map(key))].map((value) => rows.filter((row) => key(row) === value));
}

describe("exchangeability", () => {
  test("one feed of three, clicked on top", () => {
    // u is 1/6, 1/2 or 5/6: the excess is −1/3 and the variance 2/27.
    expect(check(rowsOf("Abc")).exchangeability.z).toBeCloseTo(-Math.sqrt(1.5), 12);
  });

  test("uses the mean and variance of every way to place a feed's clicks", () => {
    fc.assert(
      fc.property(anyRows, (rows) => {
        let excess = 0;
        let variance = 0;
        for (const feed of groupBy(rows, (row) => row.feed)) {
          const score = (clicked) => total(clicked.map((row) => (row.rank - 0.5) / feed.length));
          const clicked = feed.filter((row) => row.click);
          const scores = Array.from({ length: 2 ** feed.length }, (_, bits) =>
            feed.filter((_, at) => (bits >> at) & 1),
          )
            .filter((subset) => subset.length === clicked.length)
            .map(score);
          const mean = total(scores) / scores.length;
          excess += score(clicked) - mean;
          variance += total(scores.map((value) => (value - mean) ** 2)) / scores.length;
        }
        const { exchangeability } = check(rows);
        if (variance === 0) expect(exchangeability.reason).toBe("too-little-data");
        else expect(exchangeability.z).toBeCloseTo(excess / Math.sqrt(variance), 9);
      }),
    );
  });

  test("keeps the digits of a tiny p-value", () => {
    const { exchangeability } = check(rowsOf(...Array(100).fill("Ab")));
    expect(exchangeability.z).toBeCloseTo(-10, 12);
    expect(exchangeability.p / 1.5239706048321e-23).toBeCloseTo(1, 9);
    // f = 1, σ = 1/4 and cov(u, log rank) = log(2) / 8, in each of 100 feeds.
    expect(exchangeability.detectableSeverity).toBeCloseTo((1.959963985 * 2.5) / (12.5 * Math.LN2), 8);
  });

  test("clicks at the bottom are reversed, which refuses the form test", () => {
    const { exchangeability, form } = check(rowsOf(...Array(9).fill("aB")));
    expect(exchangeability.verdict).toBe("reversed");
    expect(form).toEqual({ status: "refused", reason: "order-not-established", message: expect.any(String) });
  });

  test.each([
    [["ab"], "no click"],
    [["A", "b"], "single row"],
    [["AB", "ab"], "not clicked too"],
  ])("says why %o cannot answer", (feeds, cause) => {
    expect(check(rowsOf(...feeds)).exchangeability.message).toContain(cause);
  });
});

test("identifiability counts clicked items that moved", () => {
  expect(check(rowsOf("Abc", "cba")).identifiability).toMatchObject({
    itemsWithVariation: 1,
    meanRankSpread: 2,
  });
  expect(check(rowsOf("Abc", "acb")).identifiability.verdict).toBe("no-rank-variation");
});

describe("the form test", () => {
  const oneCell = (impressions, preceded, clicks, clicksPreceded) =>
    testForm({
      impressions: [impressions],
      preceded: [preceded],
      clicks: [clicks],
      clicksPreceded: [clicksPreceded],
    });

  test("one table, by hand", () => {
    // 10 and 30 below a click, 30 and 30 otherwise. For one table the interval is Woolf's.
    const { z, oddsRatio, verdict } = oneCell(100, 40, 40, 10);
    expect(z).toBeCloseTo(-6 / Math.sqrt(576 / 99), 12);
    expect(verdict).toBe("cascade-or-budget");
    expect(oddsRatio.estimate).toBeCloseTo(1 / 3, 12);
    expect(oddsRatio.interval.high).toBeCloseTo(Math.exp(1.959963985 * Math.sqrt(0.2)) / 3, 7);
  });

  test("an odds ratio of zero or infinity still has a bound", () => {
    // One click in two rows falls on the other row with chance 1 / (1 + ψ), which is 0.025 at 39.
    expect(oneCell(2, 1, 1, 0).oddsRatio.interval).toMatchObject({ low: 0, high: expect.closeTo(39, 6) });
    expect(oneCell(2, 1, 1, 1).oddsRatio.interval).toMatchObject({
      low: expect.closeTo(1 / 39, 9),
      high: Infinity,
    });
  });

  test("counts give what rows give, for clicks and for display", () => {
    fc.assert(
      fc.property(anyRows, fc.integer({ min: 1, max: 6 }), (rows, minImpressions) => {
        const cells = groupBy(rows, (row) => `${row.item} ${row.rank}`);
        const count = (keep) => cells.map((cell) => cell.filter(keep).length);
        const fromCounts = (outcome) =>
          testForm({
            impressions: count(() => true),
            preceded: count((row) => isPreceded(row, rows)),
            clicks: count((row) => row[outcome]),
            clicksPreceded: count((row) => row[outcome] && isPreceded(row, rows)),
            minImpressions,
          });
        const { form, examination } = check(rows, { force: true, minImpressions });
        for (const [fromRows, expected] of [
          [form, fromCounts("click")],
          [examination, fromCounts("shown")],
        ]) {
          expect(fromRows.cellsUsed).toBe(expected.cellsUsed);
          expect(fromRows.z ?? 0).toBeCloseTo(expected.z ?? 0, 10);
        }
      }),
    );
  });

  test("is refused without a feed id or without its counts", () => {
    const bare = tallyLog(createLog({ items: [1], ranks: [1], clicks: [1] }));
    expect(checkLog({ tally: bare }).form.reason).toBe("no-feed-id");
    const tally = tallyOf(rowsOf(...Array(9).fill("Ab")));
    const { items, ranks, impressions, clicks } = tally.cells;
    const published = { ...tally, cells: { items, ranks, impressions, clicks } };
    expect(checkLog({ tally: published }).form.reason).toBe("counts-missing");
    const formCounts = { impressions: [100], preceded: [40], clicks: [40], clicksPreceded: [10] };
    expect(checkLog({ tally: { ...published, formCounts } }).form).toEqual(testForm(formCounts));
  });

  test("rejects counts that no log could give, and bad options", () => {
    expect(() => oneCell(10, 11, 1, 0)).toThrow("preceded[0] is 11");
    expect(() => oneCell(10, 8, 8, 5)).toThrow("clicksPreceded[0] is 5");
    expect(() => check(rowsOf("Ab"), { alpha: 1 })).toThrow("alpha is 1");
    expect(() => check(rowsOf("Ab"), { length: "long" })).toThrow("served or scrolled");
  });
});

test("no check changes when ids are relabelled", () => {
  fc.assert(
    fc.property(anyRows, (rows) => {
      const relabelled = rows.map((row) => ({ ...row, feed: `f${99 - row.feed}`, item: `i${7 - row.item}` }));
      expect(checkLog({ tally: tallyLog(logOf(relabelled)), force: true })).toEqual(
        check(rows, { force: true }),
      );
    }),
  );
});

test("click rate by rank, by hand", () => {
  const [first, second] = clickRateByRank({ tally: tallyOf(rowsOf("AB", ...Array(9).fill("ab"))) });
  expect(first).toMatchObject({ rank: 1, rate: 0.1 });
  expect(first.interval).toMatchObject({ low: expect.closeTo(0.0179, 4), high: expect.closeTo(0.4042, 4) });
  expect(first.afterClick).toBeUndefined();
  expect(second).toMatchObject({
    afterClick: { impressions: 1, rate: 1 },
    withoutClick: { impressions: 9, rate: 0 },
  });
});
