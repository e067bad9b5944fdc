import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { diversity, InputError, LimitError, type RerankOptions, rerank } from "../src";
import { attention, fraction, list, measure, weights } from "./problems";

const limit = (kinds: number, none: number) =>
  fc.option(list(fc.oneof(fc.constant(none), fc.constant(none), fraction), kinds), {
    nil: undefined,
    freq: 2,
  });

/** Every measure and curve, with ties, negative scores, viewpoints with no candidate, and limits on shares. */
const requests = (candidates: [number, number], kinds: [number, number], slots: [number, number]) =>
  fc
    .tuple(...[candidates, kinds, slots].map(([min, max]) => fc.integer({ min, max })))
    .chain(([size, kinds, slots]) =>
      fc.tuple(
        fc.record({
          scores: fc
            .tuple(weights(size), fc.constantFrom(0, 0, -0.6))
            .map(([scores, shift]) => scores.map((score) => score + shift)),
          viewpoints: list(fc.integer({ min: 0, max: kinds - 1 }), size),
          catalogue: fc.constant([...Array(kinds).keys()]),
          slots: fc.constant(Math.min(size, slots)),
          floor: fraction,
          minShare: limit(kinds, 0).map((shares) => shares?.map((share) => share / 2)),
          maxShare: limit(kinds, 1),
        }),
        attention(Math.min(size, slots)),
        measure(kinds),
      ),
    )
    .map((parts) => Object.assign({}, ...parts));

/** A feed's figures, from the definitions alone. */
function judge(request, ranking: number[]) {
  const { scores, viewpoints, catalogue, severity = 1, exposure, floor, minShare, maxShare } = request;
  const { measure, positions, distances, bandwidth, target } = request;
  const looks = ranking.map((_, slot) => exposure?.[slot].exposure ?? (slot + 1) ** -severity);
  const total = looks.reduce((sum, look) => sum + look);
  const shares = catalogue.map(() => 0);
  for (const [slot, candidate] of ranking.entries()) shares[viewpoints[candidate]] += looks[slot] / total;
  const exposed = diversity({ shares, measure, positions, distances, bandwidth, target });
  const within = shares.every(
    (share, each) => share >= (minShare?.[each] ?? 0) - 1e-9 && share <= (maxShare?.[each] ?? 1) + 1e-9,
  );
  const engagement = ranking.reduce((sum, candidate, slot) => sum + looks[slot] * scores[candidate], 0);
  return { engagement, exposed, within, complies: within && exposed >= floor - 1e-9 };
}

function everyOrder(size: number, slots: number): number[][] {
  if (slots === 0) return [[]];
  return everyOrder(size, slots - 1).flatMap((top) =>
    [...Array(size).keys()].filter((next) => !top.includes(next)).map((next) => [...top, next]),
  );
}

function expectSound(request, result) {
  const found = judge(request, result.ranking);
  expect(new Set(result.ranking).size).toBe(request.slots);
  expect(result.engagement).toBeCloseTo(found.engagement, 9);
  expect(result.exposed).toBeCloseTo(found.exposed, 9);
  expect(result.status === "ok").toBe(found.complies);
}

describe("rerank", () => {
  it("finds what trying every order finds", () => {
    fc.assert(
      fc.property(requests([1, 6], [2, 4], [1, 5]), (request) => {
        const result = rerank(request);
        expectSound(request, result);
        const all = everyOrder(request.scores.length, request.slots).map((order) => judge(request, order));
        const [within, complying] = [all.filter((feed) => feed.within), all.filter((feed) => feed.complies)];
        if (complying.length > 0) {
          expect(result).toMatchObject({ status: "ok", optimal: true, upperBound: result.engagement });
          expect(result.engagement).toBeCloseTo(Math.max(...complying.map((feed) => feed.engagement)), 9);
        } else if (within.length > 0) {
          expect(result).toMatchObject({ reason: "floor-unreachable" });
          expect(result.exposed).toBeCloseTo(Math.max(...within.map((feed) => feed.exposed)), 9);
        } else expect(result).toMatchObject({ reason: "shares-unreachable" });
      }),
      { numRuns: 300 },
    );
  }, 60_000);

  it("gives bounds and refusals that a longer search never breaks", () => {
    fc.assert(
      fc.property(requests([14, 30], [4, 6], [9, 11]), fc.constantFrom(0, 0.2), (request, effort) => {
        const [quick, long] = [rerank({ ...request, effort }), rerank({ ...request, effort: 10 })];
        expectSound(request, quick);
        expectSound(request, long);
        if (long.status === "ok") expect(quick.upperBound).toBeGreaterThanOrEqual(long.engagement - 1e-9);
        if (quick.status === "ok") return;
        if (long.status === "ok") expect(quick.reason).toBe("search-stopped");
        if (judge(request, long.ranking).within)
          expect(quick.highestUpperBound).toBeGreaterThanOrEqual(long.exposed - 1e-9);
      }),
      { numRuns: 80 },
    );
  }, 60_000);

  const worked = { scores: [9, 8, 7, 2], viewpoints: ["a", "a", "a", "b"], slots: 3 };

  it("lifts another viewpoint only as far as the floor needs", () => {
    // Third place holds 2/11 of attention, an entropy of 0.684. Second holds 3/11, which is 0.845.
    expect(rerank({ ...worked, floor: 0 }).ranking).toEqual([0, 1, 2]);
    expect(rerank({ ...worked, floor: 0.68 }).ranking).toEqual([0, 1, 3]);
    const { ranking, engagement, shares } = rerank({ ...worked, floor: 0.69 });
    expect(ranking).toEqual([0, 3, 1]);
    expect(engagement).toBeCloseTo(9 + 2 / 2 + 8 / 3, 12);
    expect(shares[1]).toBeCloseTo(3 / 11, 12);
  });

  it("takes limits on shares by name, or one for all", () => {
    expect(rerank({ ...worked, floor: 0, minShare: { b: 0.25 } }).ranking).toEqual([0, 3, 1]);
    expect(rerank({ ...worked, floor: 0, maxShare: 0.6 }).ranking).toEqual([3, 0, 1]);
  });

  it("refuses an unreachable floor with the most diverse feed", () => {
    const result = rerank({ ...worked, floor: 1 });
    expect(result).toMatchObject({ status: "refused", reason: "floor-unreachable", ranking: [3, 0, 1] });
    expect(result.status === "refused" && result.message).toContain("is 0.99403");
    const lone = rerank({ scores: [1, 2], viewpoints: [7, 7], floor: 0.1 });
    expect(lone).toMatchObject({ reason: "floor-unreachable", ranking: [1, 0], exposed: 0 });
  });

  it.each([8, 400])(
    "is repeatable, and near its bound, on 50 of 1,000 candidates in %i viewpoints",
    (kinds) => {
      const viewpoints = Array.from({ length: 1000 }, (_, index) => index % kinds);
      const scores = viewpoints.map((kind, index) => (2 + Math.sin(index * index)) / (1 + kind) ** 0.5);
      const request = { scores, viewpoints, slots: 50, floor: kinds === 8 ? 0.8 : 0.52 };
      const result = rerank(request);
      expect(result.status).toBe("ok");
      expect(result.engagement).toBeLessThan(result.unconstrainedEngagement);
      expect(result.upperBound / result.engagement).toBeLessThan(1.02);
      expect(rerank(request)).toEqual(result);
    },
  );

  it("gives a shorter feed when a request has fewer candidates than slots", () => {
    const request = { scores: [3, 2, 1], viewpoints: ["a", "a", "b"], floor: 0.8 };
    expect(rerank({ ...request, slots: 10 })).toEqual(rerank({ ...request, slots: 3 }));
  });

  it.each<[Partial<RerankOptions>, string]>([
    [{ scores: [1, Number.NaN, 1, 1] }, "scores[1]"],
    [{ viewpoints: ["a", "b", 1, "a"] }, "viewpoints[2]"],
    [{ viewpoints: ["a"] }, "viewpoints.length"],
    [{ slots: 0 }, "slots is 0"],
    [{ catalogue: ["a", "c"] }, "viewpoints[3]"],
    [{ catalogue: ["a", "b", "a"] }, "each viewpoint once"],
    [{ measure: "rao" }, "catalogue is missing"],
    [{ minShare: { c: 0.1 } }, "a key of minShare"],
    [{ maxShare: { a: 60 } }, "maxShare.a"],
    [{ effort: -1 }, "effort"],
  ])("names what is wrong with %o", (change, words) => {
    const call = () => rerank({ ...worked, floor: 0.5, ...change });
    expect(call).toThrow(InputError);
    expect(call).toThrow(words);
  });

  it("refuses a feed past its limit of size", () => {
    const many = new Array(1001).fill(1);
    expect(() => rerank({ scores: many, viewpoints: many, floor: 0 })).toThrow(LimitError);
  });
});
