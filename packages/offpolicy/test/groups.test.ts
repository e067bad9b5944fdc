import fc from "fast-check";
import { expect, test } from "vitest";
import { compareEstimates, curveShifts } from "../src";

const Z = 1.959963985;
const around = (estimate, error = 1) => ({
  estimate,
  interval: { low: estimate - Z * error, high: estimate + Z * error, level: 0.95 },
});
const compare = (estimates, options) => compareEstimates({ estimates, ...options });

test("two estimates are compared by the z of their difference", () => {
  const { verdict, p, mean, spread, difference } = compare([around(0), around(4)]);
  expect(verdict).toBe("differ");
  expect(p).toBeCloseTo(0.004678, 5);
  expect(mean).toBeCloseTo(2);
  // Q is 8 / (1 + spread²), which is 1 at √7, and 5.024 at the interval's low end.
  expect(spread.estimate).toBeCloseTo(Math.sqrt(7));
  expect(spread.interval.low).toBeCloseTo(Math.sqrt(8 / 5.0239 - 1), 3);
  expect(difference.estimate).toBe(4);
  expect(difference.interval.low).toBeCloseTo(4 - Z * Math.SQRT2);
  expect(compare([around(0), around(4)], { comparisons: 20 }).verdict).toBe("inconclusive");
});

test("one outlier is found among many, and makes no other stand out", () => {
  const estimates = Array.from({ length: 1000 }, (_, at) => around(at % 2 ? 1 : -1));
  expect(compare(estimates).verdict).toBe("inconclusive");
  expect(compare([...estimates, around(5)]).standOut).toMatchObject([{ index: 1000 }]);
  expect(compare([...estimates.slice(0, 4), around(50, 0.1)]).standOut).toMatchObject([{ index: 4 }]);
});

test("an interval that leans counts by the side that faces the others", () => {
  const leaning = (low, high) => ({ estimate: 4, interval: { low, high, level: 0.95 } });
  expect(compare([around(0), leaning(3, 20)]).verdict).toBe("differ");
  expect(compare([around(0), leaning(-12, 5)]).verdict).toBe("inconclusive");
});

test("exact estimates differ only if they are unequal", () => {
  expect(compare([around(0, 0), around(0, 0), around(0, 0)])).toMatchObject({ p: 1, mean: 0 });
  expect(compare([around(0, 0), around(0, 0), around(1, 0)]).standOut).toMatchObject([{ index: 2 }]);
});

test("the error of a shared curve cancels so far as it moves estimates alike", () => {
  const on = (curve, estimate, shift) => ({
    ...around(estimate, Math.hypot(1, shift)),
    onCurve: { curve, interval: around(estimate).interval, shifts: [shift] },
  });
  const { p } = compare([around(0), around(4)]);
  expect(compare([on("a", 0, 10), on("a", 4, 10)]).p).toBeCloseTo(p, 9);
  expect(compare([on("a", 0, 10), on("b", 4, 10)]).p).toBeGreaterThan(0.7);
  // The difference has a variance of 1 + 1 + 6².
  const opposed = compare([on("a", 0, 3), on("a", 4, -3)]);
  expect(opposed.p).toBeCloseTo(compare([around(0, 0), around(4, Math.sqrt(38))]).p, 6);
});

test("a curve's shifts give the variance of the delta method", () => {
  const curve = [1, 2, 3].map((rank) => ({ rank, exposure: 1 / rank }));
  const logCovariance = [
    [0, 0, 0],
    [0, 4, 1],
    [0, 1, 2],
  ];
  const gradient = [0, 5, 1, -2];
  const free = curveShifts({ curve, uncertainty: { logCovariance } })(gradient);
  expect(Math.hypot(...free.shifts) ** 2).toBeCloseTo(4 - 4 + 8);
  const { shifts } = curveShifts({ curve, uncertainty: { severityError: 0.1 } })(gradient);
  expect(shifts).toEqual([expect.closeTo(0.1 * Math.log(2 / 9), 9)]);
});

test("order, origin and unit change no verdict, and the spread lies in its interval", () => {
  const estimate = fc.tuple(fc.integer({ min: -50, max: 50 }), fc.integer({ min: 1, max: 20 }));
  fc.assert(
    fc.property(fc.array(estimate, { minLength: 2, maxLength: 12 }), (pairs) => {
      const { p, spread } = compare(pairs.map(([value, error]) => around(value, error)));
      const moved = compare(pairs.toReversed().map(([value, error]) => around(7 + value / 100, error / 100)));
      expect(moved.p).toBeCloseTo(p, 6);
      expect(100 * moved.spread.estimate).toBeCloseTo(spread.estimate, 4);
      expect(spread.interval.low).toBeLessThanOrEqual(spread.estimate);
      expect(spread.interval.high).toBeGreaterThanOrEqual(spread.estimate);
    }),
  );
});

test("too few estimates, or an endless interval, are errors", () => {
  expect(() => compare([around(0)])).toThrow(/two or more/);
  expect(() => compare([around(0), around(1, Infinity)])).toThrow(/estimates\[1\]/);
});

test("an interval from few feeds has heavy tails", () => {
  const among = (odd) => compare([...Array.from({ length: 20 }, () => around(0, 0.1)), odd]).verdict;
  expect([
    among(around(4)),
    among({ ...around(4), degrees: 5 }),
    among({ ...around(4), degrees: 500 }),
  ]).toEqual(["differ", "inconclusive", "differ"]);
});

test("estimates that agree too well still leave room for a spread", () => {
  const apart = (gap) => compare(Array.from({ length: 40 }, (_, at) => around(at % 2 ? gap : -gap))).spread;
  expect(apart(0.1).estimate).toBe(0);
  // Q is 23.65 at the interval's top, against its 39 degrees.
  expect(apart(0.1).interval.high).toBeCloseTo(Math.sqrt(39 / 23.654 - 1), 3);
});
