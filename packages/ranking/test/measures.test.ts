import fc from "fast-check";
import { expect, test } from "vitest";
import { describeFeed, diversity, effectiveViewpoints, MEASURES } from "../src";
import { concaveEnvelope, isConcave } from "../src/measures/concavity";
import { asFunction, createMeasure } from "../src/measures/measure";
import type { QuadraticMeasure } from "../src/measures/quadratic";
import { PUBLISHED, problems } from "./problems";

const shares = fc
  .array(fc.integer({ min: 0, max: 20 }), { minLength: 4, maxLength: 4 })
  .filter((weights) => weights.some(Boolean))
  .map((weights) => weights.map((weight) => weight / weights.reduce((a, b) => a + b)));

test("values worked by hand", () => {
  expect(diversity({ shares: [1, 1, 0, 0] })).toBeCloseTo(0.5, 14);
  expect(diversity({ shares: [3, 0, 0, 1], measure: "rao" })).toBeCloseTo(0.75, 14);
  expect(diversity({ shares: [1, 1, 0], measure: "rao", positions: [0, 1, 10] })).toBeCloseTo(0.1, 14);
  expect(diversity({ shares: [1, 1, 0], measure: "gaussian" })).toBeCloseTo((1 - Math.exp(-0.5)) / 2, 14);
  expect(diversity({ shares: [1, 1], measure: "gaussian", bandwidth: 1 })).toBeCloseTo(
    (1 - Math.exp(-2)) / 2,
    14,
  );
  expect(diversity({ shares: [1, 3], measure: "target", target: [2, 6] })).toBeCloseTo(1, 14);
  expect(diversity({ shares: [1, 0], measure: "target", target: [0, 1] })).toBeCloseTo(0, 14);
  expect(effectiveViewpoints({ shares: [2, 2, 2, 0] })).toBeCloseTo(3, 14);
});

test("target is one minus the Jensen-Shannon divergence", () => {
  const bits = (mix: number[]) =>
    -mix.reduce((total, share) => total + (share && share * Math.log2(share)), 0);
  fc.assert(
    fc.property(shares, shares, (mix, target) => {
      const divergence =
        bits(mix.map((share, index) => (share + target[index]) / 2)) - (bits(mix) + bits(target)) / 2;
      expect(diversity({ shares: mix, measure: "target", target })).toBeCloseTo(1 - divergence, 12);
    }),
  );
});

test("a distance matrix gives what its positions give", () => {
  const positions = [0, 1, 1.5, 7];
  const distances = positions.map((from) => positions.map((to) => Math.abs(from - to)));
  fc.assert(
    fc.property(shares, fc.constantFrom("rao" as const, "gaussian" as const), (mix, measure) => {
      expect(diversity({ shares: mix, measure, distances })).toBe(
        diversity({ shares: mix, measure, positions }),
      );
    }),
  );
});

test("every measure is concave on a line", () => {
  fc.assert(
    fc.property(shares, shares, fc.constantFrom(...MEASURES), (one, other, measure) => {
      const value = (mix: number[]) => diversity({ shares: mix, measure });
      const blend = one.map((share, index) => share + other[index]);
      expect(value(blend)).toBeGreaterThanOrEqual((value(one) + value(other)) / 2 - 1e-12);
    }),
  );
});

test("distances that break concavity are noticed, and get a concave measure above them", () => {
  const distances = [
    [0, 0.1, 1, 0.1],
    [0.1, 0, 0.1, 1],
    [1, 0.1, 0, 0.1],
    [0.1, 1, 0.1, 0],
  ];
  const measure = createMeasure({ measure: "rao", distances }, 4) as QuadraticMeasure;
  const envelope = concaveEnvelope(measure).measure;
  expect([isConcave(measure), isConcave(envelope)]).toEqual([false, true]);
  fc.assert(
    fc.property(shares, (mix) => {
      const [real, above] = [measure, envelope].map((each) => asFunction(each, 4)(Float64Array.from(mix)));
      expect(above).toBeGreaterThanOrEqual(real - 1e-12);
    }),
  );
});

test("squared distances, which are only just concave, count as concave", () => {
  const positions = [0, 1, 2, 7];
  const distances = positions.map((from) => positions.map((to) => (from - to) ** 2));
  expect(isConcave(createMeasure({ measure: "rao", distances }, 4) as QuadraticMeasure)).toBe(true);
});

test("a feed that buries a viewpoint", () => {
  const feed = describeFeed({
    ranking: [0, 0, 0, 0, 0, 0, 3, 3],
    relevance: PUBLISHED.relevance,
    measure: "rao",
  });
  const total = 761 / 280;
  const buried = (1 / 7 + 1 / 8) / total;
  expect(feed.displayed).toBeCloseTo(0.75, 14);
  expect(feed.exposed).toBeCloseTo(4 * buried * (1 - buried), 14);
  expect(feed.burial).toBeCloseTo(0.75 - feed.exposed, 14);
  expect(feed.unconstrainedEngagement).toBeCloseTo(0.9 * total, 14);
  expect(feed.cost).toBeCloseTo((buried * 0.75) / 0.9, 14);
  expect(feed.shares.displayed).toEqual([0.75, 0, 0, 0.25]);
  expect(feed.attention[3]).toBe(0.25);
});

test("flat attention gives no burial", () => {
  fc.assert(
    fc.property(problems(1e6), fc.array(fc.nat(), { minLength: 1, maxLength: 30 }), (problem, picks) => {
      const { slots: _slots, floor: _floor, blind: _blind, exposure: _exposure, ...options } = problem;
      const ranking = picks.map((pick) => pick % problem.relevance.length);
      expect(describeFeed({ ...options, ranking, severity: 0 }).burial).toBe(0);
    }),
  );
});
