import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { auditPositionBias, type Checks, exposureWeights, MAX_CURVE_RANK } from "../src";
import { answered, expectClose } from "./fixtures";

const notRun = { status: "refused", reason: "no-feed-id", message: "" } as const;
const checks: Checks = { exchangeability: notRun, clickFilter: notRun, form: notRun };

type Cell = [item: number, rank: number, clicks: number, length?: number];

function auditCells(cells: Cell[], impressions = 1e4) {
  const column = (index: number) => cells.map((cell) => cell[index] ?? 1);
  const counts = { items: column(0), ranks: column(1), clicks: column(2), feedLengths: column(3) };
  return auditPositionBias({
    cells: { ...counts, impressions: cells.map(() => impressions) },
    checks,
    length: "served",
  });
}

const atRanks = (item: number, clicks: number[], first = 1) =>
  clicks.map((count, index): Cell => [item, first + index, count]);

describe("the free curve", () => {
  it("recovers any exposure from exact counts, through item and length effects", () => {
    const factors = (length: number) =>
      fc.array(fc.integer({ min: 1, max: 20 }), { minLength: length, maxLength: length });
    fc.assert(
      fc.property(factors(6), factors(4), factors(2), (exposures, appeals, byLength) => {
        const cells = appeals.flatMap((appeal, item) =>
          byLength.flatMap((factor, length) =>
            [item, item + 1, item + 2].map(
              (slot): Cell => [item, slot + 1, 50 * appeal * factor * exposures[slot], 6 + length],
            ),
          ),
        );
        const curve = auditCells(cells, 1e6).curve?.map(({ exposure }) => exposure);
        expectClose(
          curve,
          exposures.map((exposure) => exposure / exposures[0]),
          2e-4,
        );
      }),
    );
  });

  it("adds the errors of the links in a chain", () => {
    const { curve = [] } = auditCells([...atRanks(0, [800, 400]), ...atRanks(1, [100, 90], 2)]);
    const logVariance = (...clicks: number[]) =>
      clicks.reduce((sum, count) => sum + (1 - count / 1e4) / count, 0);
    expect(curve[0]).toEqual({ rank: 1, exposure: 1, interval: { low: 1, high: 1, level: 0.95 } });
    expect(curve[2].exposure).toBeCloseTo(0.45, 4);
    expect(Math.log(curve[2].interval.high / 0.45)).toBeGreaterThanOrEqual(
      1.959 * Math.sqrt(logVariance(800, 400, 100, 90)),
    );
  });

  it("is not sure of a link that is one impression, clicked", () => {
    const cells = {
      items: [0, 0, 1, 1],
      ranks: [1, 2, 2, 3],
      impressions: [1e4, 1e4, 1e4, 1],
      clicks: [2000, 1000, 1000, 1],
    };
    const { exposure, interval } = auditPositionBias({ cells, checks, length: "served" }).curve?.[2] ?? {};
    expect(exposure).toBeCloseTo(5, 2);
    expect(interval?.low).toBeLessThan(1 / 3);
  });

  it("has no value at a rank without clicks, without a link to the top, or linked one way only", () => {
    const cells = [
      ...atRanks(0, [800, 400, 0, 200]),
      ...atRanks(1, [60, 50], 5),
      [2, 4, 0],
      [2, 7, 30],
    ] as Cell[];
    expect(auditCells(cells).curve?.map(({ rank }) => rank)).toEqual([1, 2, 4]);
  });

  it("is relative to the top rank that the log holds", () => {
    expect(auditCells(atRanks(0, [600, 400, 300], 2)).curve?.[0]).toMatchObject({ rank: 2, exposure: 1 });
  });

  it("gives no exposure when the power law fails and nothing links to the top", () => {
    const audit = auditCells([[0, 1, 500], ...atRanks(1, [900, 100, 800], 2)]);
    expect(audit.exposure).toMatchObject({ reason: "too-little-data" });
  });

  it("shares levels between deep ranks when items are served at too many of them", () => {
    const ranks = new Uint16Array(3000 * 300).map((_, cell) => 1 + (cell % 300));
    const exposureAt = (rank: number) => (rank === 2 ? 0.8 : rank ** -0.5);
    const cells = {
      items: new Uint32Array(ranks.length).map((_, cell) => cell / 300),
      ranks,
      impressions: new Float64Array(ranks.length).fill(1e6),
      clicks: new Float64Array(ranks).map((rank) => Math.round(1e5 * exposureAt(rank))),
    };
    const { curve = [], shape } = auditPositionBias({ cells, checks });
    expect(shape?.powerLaw.degreesOfFreedom).toBeLessThan(50);
    expect(curve).toHaveLength(300);
    for (const { rank, exposure } of curve) expect(exposure / exposureAt(rank)).toBeCloseTo(1, 2);
  });

  it("stops at its limit, while the power law covers every rank", () => {
    const clicks = Array.from({ length: 2000 }, (_, index) => Math.round(9000 / Math.sqrt(index + 1)));
    const audit = auditCells(atRanks(0, clicks));
    expect(audit.curve).toHaveLength(MAX_CURVE_RANK);
    expect(audit.exposure).toMatchObject({ source: "power-law", curve: { length: 2000 } });
  });
});

describe("shapes", () => {
  const geometric = auditCells(atRanks(0, [1600, 800, 400, 200, 100]));

  it("tells geometric decay from a power law, and then acts on the free curve", () => {
    expect(geometric.shape?.geometric.ratio).toBeCloseTo(0.5, 3);
    expect(geometric.shape?.geometric.p).toBeGreaterThan(0.99);
    expect(geometric.shape?.powerLaw).toMatchObject({ degreesOfFreedom: 3 });
    expect(geometric.shape?.powerLaw.statistic).toBeCloseTo(92.8647, 3);
    // Chi-squared's tail there is 5.3e-20, far below what one minus its distribution function can give.
    expect((geometric.shape?.powerLaw.p ?? 0) / 5.3e-20).toBeCloseTo(1, 1);
    expect(geometric.exposure).toMatchObject({ source: "free-curve", curve: geometric.curve });
  });

  it("carries a covariance that matches the counts", () => {
    const { uncertainty } = answered(auditCells(atRanks(0, [1600, 200, 800])).exposure);
    const { logCovariance } = uncertainty as { logCovariance: number[][] };
    expect(logCovariance[0]).toEqual([0, 0, 0]);
    expect(logCovariance[1][1] / (0.84 / 1600 + 0.98 / 200)).toBeCloseTo(1, 1);
    // The two ranks share only the error of the top one.
    const correlation = logCovariance[1][2] / Math.sqrt(logCovariance[1][1] * logCovariance[2][2]);
    expect(correlation).toBeCloseTo(1 / 1600 / Math.sqrt((1 / 1600 + 1 / 200) * (1 / 1600 + 1 / 800)), 4);
  });

  it("cannot test a shape on two ranks", () => {
    expect(auditCells(atRanks(0, [800, 400]))).toMatchObject({
      shape: { powerLaw: { p: null } },
      exposure: { source: "power-law" },
    });
  });

  it("tabulates inverse weights", () => {
    const weights = exposureWeights({ exposure: answered(geometric.exposure) });
    expectClose(
      weights.map(({ weight }) => weight),
      [1, 2, 4, 8, 16],
      1e-4,
    );
    expect(weights[1]).toMatchObject({
      rank: 2,
      source: "free-curve",
      exposureLow: geometric.curve?.[1].interval.low,
    });
  });
});
