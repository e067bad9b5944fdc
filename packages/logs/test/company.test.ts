import fc from "fast-check";
import { expect, test } from "vitest";
import {
  checkCompanySums,
  checkLog,
  mergeCompanySums,
  refineItems,
  simulate,
  sumCompany,
  surveyLog,
  tallyLog,
} from "../src";
import { sumOverClickPairs } from "../src/company/click-pairs";
import { compareRows } from "../src/company/compared-rows";
import { sumCovariate } from "../src/company/covariate-sums";
import { neighbourStanding, standingOf } from "../src/company/standing";
import { anyRows, logOf, rowsOf } from "./rows";

const sampleOf = (log) => surveyLog(log, { keepCrawlers: true }).sample;
const simulated = (settings) => {
  const { log, scores, times } = simulate({
    model: "position",
    feeds: 8000,
    slots: 8,
    base: 0.12,
    dispersion: 0.6,
    ...settings,
  });
  return sampleOf({ ...log, scores, times });
};

test("standing leaves out the row itself, and neighbours count as one over their distance", () => {
  // Heights in a feed of three are 1/3, 0 and -1/3. Each item's other row is shrunk by two rows at 0.
  const rows = compareRows(sampleOf(logOf(rowsOf("abc", "acb"))));
  const standing = standingOf(rows);
  expect([...standing]).toEqual([1, -1, 0, 1, -1, 0].map((ninths) => expect.closeTo(ninths / 9, 12)));
  expect(neighbourStanding(rows, standing)[2]).toBeCloseTo(-1 / 9 + 1 / 18, 12);
});

test("a covariate's excess has the mean and variance of every way to place a cell's clicks", () => {
  const anyValues = fc.array(fc.integer({ min: -5, max: 5 }), { minLength: 2, maxLength: 7 });
  fc.assert(
    fc.property(anyValues, fc.nat(), (values, choice) => {
      const clicks = 1 + (choice % (values.length - 1));
      const placings = Array.from({ length: 2 ** values.length }, (_, bits) =>
        values.map((_, row) => (bits >> row) & 1),
      );
      const sums = placings
        .filter((placing) => placing.filter(Boolean).length === clicks)
        .map((placing) =>
          compareRows(sampleOf(logOf(rowsOf(...placing.map((click) => (click ? "A" : "a")))))),
        )
        .map((rows) => sumCovariate(rows, Float64Array.from(values)));
      const mean = (term) => sums.reduce((total, each) => total + term(each), 0) / sums.length;
      expect(mean(({ excess }) => excess)).toBeCloseTo(0, 5);
      expect(mean(({ excess }) => excess ** 2)).toBeCloseTo(sums[0].variance, 3);
    }),
    { numRuns: 25 },
  );
});

test("pairs of clicks count a row once for each other click, so click-free feeds change nothing", () => {
  const excessOf = (...feeds) => {
    const rows = compareRows(sampleOf(logOf(rowsOf(...feeds))));
    const values = Float64Array.from(rows.ranks, (rank, row) =>
      rank === 1 ? [6, 0, 3, 50, 70][row / 3] : 0,
    );
    return sumOverClickPairs(rows, values).excess;
  };
  // The top rows count 2, 1 and 0 times, for a mean of 4. Five clicks make six ordered pairs.
  expect(excessOf("ABC", "aBc", "Abc")).toBeCloseTo((2 * (6 - 4)) / (2 + 6 / 5), 5);
  expect(excessOf("ABC", "aBc", "Abc", "abc", "abc")).toBe(excessOf("ABC", "aBc", "Abc"));
});

test.each([
  [2, { model: "budget", budget: 2, appetite: 0.8, base: 0.2 }],
  [3, { model: "budget", budget: 3, base: 0.5, minClicks: 1 }],
  [undefined, { base: 0.9, dispersion: 0.1 }],
  [undefined, { base: 0.9, dispersion: 0.1, slots: 4, severity: 2 }],
  [undefined, { base: 0.5, slots: 2 }],
  [undefined, { base: 0.3, appetite: 1, minSlots: 1 }],
])("the limit on clicks is %s under %j", (limit, settings) => {
  expect(checkLog({ tally: tallyLog(simulated(settings)) }).clickFilter.clickLimit).toBe(limit);
});

test("the sums depend on neither ids nor the order of rows", () => {
  const rounded = (sums) =>
    JSON.parse(JSON.stringify(sums, (_, value) => (typeof value === "number" ? +value.toFixed(5) : value)));
  fc.assert(
    fc.property(anyRows, (rows) => {
      const disguised = rows
        .toReversed()
        .map((row) => ({ ...row, item: 9 - row.item, feed: `f${row.feed}` }));
      const [first, second] = [rows, disguised].map((each) =>
        rounded(sumCompany({ sample: sampleOf(logOf(each)) })),
      );
      expect(second).toEqual(first);
    }),
  );
});

test("shards add up, and twice the evidence is √2 times as strong", () => {
  const sums = sumCompany({ sample: simulated({ affinity: 0.6, sortNoise: 0.5 }) });
  const doubled = mergeCompanySums([sums, sums]);
  expect(doubled.rivals.sums).toEqual(sums.rivals.sums.map((sum) => expect.closeTo(2 * sum, 4)));
  expect(checkCompanySums(doubled).company.z).toBeCloseTo(Math.SQRT2 * checkCompanySums(sums).company.z, 4);
});

test("on sound logs of unequal readers, each z is about standard normal", () => {
  const checks = Array.from({ length: 40 }, (_, seed) =>
    checkCompanySums(
      sumCompany({ sample: simulated({ seed, feeds: 2000, catalogue: 60, sortNoise: 1, appetite: 0.8 }) }),
    ),
  );
  for (const zOf of [
    ({ company }) => company.z,
    ({ company }) => company.typicalityZ,
    ({ appealAbove }) => appealAbove.z,
  ]) {
    const mean = (power) => checks.reduce((total, each) => total + zOf(each) ** power, 0) / checks.length;
    expect(Math.abs(mean(1))).toBeLessThan(0.5);
    expect(mean(2)).toBeGreaterThan(0.5);
    expect(mean(2)).toBeLessThan(1.6);
  }
});

test.each([
  [[], { affinity: 0, days: 10 }],
  [["score"], { affinity: 0.5 }],
  [["time"], { ageing: 0.6, catalogue: 300 }, "scores"],
  [["context"], { queries: 40, catalogue: 60, candidates: 8, sortNoise: 0.4 }, "scores"],
])("items are split by %j under %j", (refinedBy, settings, ...omitted) => {
  const sample = simulated(settings);
  for (const name of omitted) sample[name] = undefined;
  expect(refineItems({ sample }).refinedBy).toEqual(refinedBy);
});

test("a score that clicks decide is not taken for the ranker's", () => {
  const sample = simulated({ sortNoise: 1 });
  const { checks, refinedBy } = refineItems({
    sample: { ...sample, scores: Float64Array.from(sample.clicks) },
  });
  expect([checks.score.reason, refinedBy]).toEqual(["not-the-order", []]);
});

test("the time of a click does not set its row's period", () => {
  const sample = simulated({ sortNoise: 1, days: 10 });
  const times = sample.times.map((time, row) => time + sample.clicks[row] * 5 * 864e5);
  expect(refineItems({ sample: { ...sample, times } }).refinedBy).toEqual([]);
});
