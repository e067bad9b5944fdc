import { checkLog, measureReaders, simulate, tallyLog } from "@feedaudit/logs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  auditPositionBias,
  conditionOnClicks,
  estimateSeverity,
  evaluateReranking,
  exposureWeights,
} from "../src";
import { instrumentZ, solveInstrument } from "../src/flaws/instrument";
import { wideningForReaders } from "../src/flaws/returning-readers";
import { answered, auditOf, codesOf, expectCovers, simulated } from "./fixtures";

describe("an instrument", () => {
  const zAt = (sums) => (severity) =>
    instrumentZ(
      { clusters: [0, 0], ranks: [1, 2], sums, squares: [100, 25] },
      { weights: Float64Array.of(0, 1, 2 ** severity) },
    );

  it("is solved where its weighted sum is 0, with the values that it does not reject", () => {
    // -200 + 100 w = ±1.96 √(100 + 25 w²) at w = 1.741 and 2.298.
    const { estimate, interval } = solveInstrument(zAt([-200, 100]), 1.4, 0.95);
    expect([estimate, 2 ** interval.low, 2 ** interval.high]).toEqual(
      [1, 1.7402, 2.2986].map((value) => expect.closeTo(value, 2)),
    );
  });

  it.each([0.3, 1, 1.05, 2.4])("finds a steep root and its limits exactly, from %d", (start) => {
    const { estimate, interval } = solveInstrument((severity) => Math.sinh(20 * (1 - severity)), start, 0.95);
    const reach = Math.asinh(1.959963984540054) / 20;
    expect([estimate, interval.low, interval.high]).toEqual(
      [1, 1 - reach, 1 + reach].map((value) => expect.closeTo(value, 8)),
    );
  });

  it("gives nothing when it is too weak to set a limit", () => {
    expect(solveInstrument(zAt([-10, 5]), 1.4, 0.95)).toBeUndefined();
  });
});

describe("trust", () => {
  const checks = checkLog({ tally: tallyLog(simulated({ model: "position" })) });
  const chance = (appeal, rank, severity, trust) =>
    rank ** -severity * (appeal + (1 - appeal) * (rank <= 2 ? trust / rank : 0));

  /** Counts with no noise. Better items are served higher. */
  function exactAudit(severity, trust) {
    const cells = Array.from({ length: 40 * 8 }, (_, cell) => {
      const [item, rank] = [cell >> 3, 1 + (cell % 8)];
      const impressions = Math.round(1e6 / (1 + Math.abs(rank - 8 + item / 5)));
      return {
        item,
        rank,
        impressions,
        clicks: Math.round(impressions * chance(0.02 * 1.07 ** item, rank, severity, trust)),
      };
    });
    const column = (name) => cells.map((cell) => cell[name]);
    return auditPositionBias({
      cells: {
        items: column("item"),
        ranks: column("rank"),
        impressions: column("impressions"),
        clicks: column("clicks"),
      },
      checks,
    });
  }

  it("is taken off exactly, whatever the severity", () => {
    fc.assert(
      fc.property(fc.integer({ min: 5, max: 15 }), fc.integer({ min: 3, max: 12 }), (tenths, hundredths) => {
        const [severity, trust] = [tenths / 10, hundredths / 100];
        const audit = exactAudit(severity, trust);
        expect(audit.correction).toBe("trust");
        expect(audit.uncorrected.estimate).toBeGreaterThan(severity + 0.03);
        expect(answered(audit.severity).estimate).toBeCloseTo(severity, 2);
        // An item's corrected label is the same at every rank.
        const labels = exposureWeights({ exposure: answered(audit.exposure) }).map(
          ({ rank, offset, weight }) => (chance(0.1, rank, severity, trust) - offset) * weight,
        );
        expect(labels).toEqual(labels.map(() => expect.closeTo(labels[0], 4)));
        expect(labels[0]).toBeCloseTo(0.1 * (1 - trust), 2);
      }),
      { numRuns: 15 },
    );
  });

  it("is not found where there is none", () => {
    expect(exactAudit(1, 0)).toMatchObject({
      flaws: { slopeByAppeal: { verdict: "passed" } },
      severity: { estimate: expect.closeTo(1, 3) },
    });
  });

  it("does not move with an item in a re-ranking", () => {
    // Appeals of 0.1 above and 0.6 below earn 0.1 + 0.2 and 0.3. Reversed, they earn 0.6 + 0.2 and 0.05.
    const rows = Array.from({ length: 200 }, (_, row) => row);
    const exposure = { curve: [1, 2].map((rank) => ({ rank, exposure: 1 / rank })), offsets: [0.2, 0] };
    const { logged, target, cost } = answered(
      evaluateReranking({
        feeds: rows.map((row) => row >> 1),
        ranks: rows.map((row) => 1 + (row % 2)),
        targetRanks: rows.map((row) => 2 - (row % 2)),
        rewards: rows.map((row) => Number(row < 60)),
        exposure,
      }),
    );
    expect([logged, target, cost].map(({ estimate }) => estimate)).toEqual(
      [0.6, 0.85, 1 - 0.85 / 0.6].map((value) => expect.closeTo(value, 9)),
    );
  });
});

describe("a ranker that knows each reader", () => {
  const log = simulated({
    model: "position",
    feeds: 30_000,
    slots: 8,
    base: 0.1,
    affinity: 0.6,
    sortNoise: 0.5,
  });

  it("is corrected by rivals, in the severity, the curve and the exposure alike", () => {
    const { severity, uncorrected, correction, curve, exposure } = auditOf(log);
    expect([correction, uncorrected.interval.low > 1.25]).toEqual(["rivals", true]);
    expectCovers(answered(severity), 1);
    for (const point of [...curve, ...answered(exposure).curve]) expectCovers(point, 1 / point.rank);
    expect(codesOf(answered(exposure))).toContain("rivals-independent");
  });

  it("leaves log-ols its published figure, and says that it is not the truth", () => {
    const { severity, exposure } = auditOf(log, { method: "log-ols" });
    expect(answered(severity).estimate).toBe(
      answered(estimateSeverity({ ...tallyLog(log).cells, method: "log-ols" })).estimate,
    );
    expect(codesOf(answered(severity))).toContain("log-ols-uncorrected");
    expect(exposure).toEqual(auditOf(log).exposure);
  });
});

describe("conditioning on clicks", () => {
  it("weights each feed by its clicks over those expected, and undoes the bias of one choice a feed", () => {
    const { log, truth } = simulate({
      model: "choice",
      feeds: 20_000,
      slots: 4,
      catalogue: 30,
      sortNoise: 1,
      severity: 0.7,
    });
    const { feedWeights, cells, widening } = answered(conditionOnClicks(log));
    const expectedOf = (feed) =>
      [0, 1, 2, 3].reduce(
        (sum, slot) => sum + truth.qualities[log.items[4 * feed + slot]] * (slot + 1) ** -0.7,
        0,
      );
    for (const feed of [1, 2, 3, 4])
      expect(Math.log((feedWeights[feed] * expectedOf(feed)) / (feedWeights[0] * expectedOf(0)))).toBeCloseTo(
        0,
        0.5,
      );
    expect(answered(estimateSeverity(tallyLog(log).cells)).interval.low).toBeGreaterThan(0.75);
    expectCovers(answered(estimateSeverity(cells)), 0.7);
    expect(widening).toBeGreaterThan(1);
  });
});

describe("returning readers", () => {
  const { log } = simulate({ model: "position", feeds: 2000, slots: 5, catalogue: 20, base: 0.2 });
  const feeds = log.ranks.map((_, row) => 1 + Math.floor(row / 5));

  const wideningOf = (rows) => wideningForReaders(measureReaders({ ...rows, share: 1 }).clicks, 0.95);

  it("widen nothing when none returns, or when one id stands for everybody", () => {
    expect(wideningOf({ ...log, readers: feeds })).toBe(1);
    expect(wideningOf({ ...log, readers: feeds.map(() => 7) })).toBe(1);
  });

  it("double the interval when each does the same thing four times", () => {
    const fourTimes = (column) => [...column, ...column, ...column, ...column];
    const [items, ranks, clicks, readers] = [log.items, log.ranks, log.clicks, feeds].map(fourTimes);
    const feedOffsets = Uint32Array.from({ length: 8001 }, (_, feed) => 5 * feed);
    expect(wideningOf({ feedOffsets, items, ranks, clicks, readers })).toBeCloseTo(2, 0.7);
  });
});
