import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as offpolicy from "../src";
import { answered, expectClose } from "./fixtures";

const { clippedIps, ips, naive, PolicyEvaluator, snips, ValueEstimator } = offpolicy;

const percent = (min: number, max: number) => fc.integer({ min, max }).map((value) => value / 100);
const row = fc.record({
  rewards: fc.oneof(fc.nat(1), percent(-200, 500)),
  loggingPropensities: percent(1, 100),
  targetPropensities: percent(1, 100),
  predictions: percent(0, 100),
  targetValues: percent(0, 100),
  counts: fc.integer({ min: 1, max: 4 }),
});
type Row = typeof row extends fc.Arbitrary<infer Value> ? Value : never;
const rows = fc.array(row, { minLength: 4, maxLength: 30 });
const WEIGHTED = ["rewards", "loggingPropensities", "targetPropensities"] as const;
const MODELLED = [...WEIGHTED, "predictions", "targetValues"] as const;

function columns<Name extends keyof Row>(entries: Row[], names: readonly Name[]) {
  return Object.fromEntries(names.map((name) => [name, entries.map((entry) => entry[name])])) as Record<
    Name,
    number[]
  >;
}

const estimators = fc.constantFrom<[offpolicy.EstimatorOptions, readonly (keyof Row)[]]>(
  [{ estimator: "naive" }, ["rewards"]],
  [{ estimator: "ips" }, WEIGHTED],
  [{ estimator: "snips" }, WEIGHTED],
  [{ estimator: "clippedIps", cap: 2 }, WEIGHTED],
  [{ estimator: "directMethod" }, ["targetValues"]],
  [{ estimator: "doublyRobust" }, MODELLED],
  [{ estimator: "selfNormalisedDoublyRobust" }, MODELLED],
  [{ estimator: "switchDoublyRobust", threshold: 2 }, MODELLED],
  [{ estimator: "shrinkageDoublyRobust", shrinkage: 3 }, MODELLED],
);

describe("laws", () => {
  it("equal policies give the naive mean and a full effective sample size", () => {
    fc.assert(
      fc.property(rows, (entries) => {
        const { rewards, loggingPropensities } = columns(entries, WEIGHTED);
        for (const estimator of [ips, snips]) {
          const result = answered(
            estimator({ rewards, loggingPropensities, targetPropensities: loggingPropensities }),
          );
          expectClose({ ...result, assumptions: [] }, naive({ rewards }));
          expect(result.effectiveSampleSize).toBe(entries.length);
        }
      }),
    );
  });

  it("SNIPS is unchanged by rescaling weights", () => {
    fc.assert(
      fc.property(rows, percent(1, 100), (entries, scale) => {
        const logged = columns(entries, WEIGHTED);
        const scaled = answered(
          snips({ ...logged, targetPropensities: logged.targetPropensities.map((each) => each * scale) }),
        );
        expectClose(scaled.interval, answered(snips(logged)).interval, 1e-6);
      }),
    );
  });

  it("cells equal rows, with or without feeds", () => {
    fc.assert(
      fc.property(rows, estimators, fc.boolean(), (cells, [options, names], withFeeds) => {
        const feeds = cells.map((_, cell) => `feed ${cell % 3}`);
        const repeat = <Value>(values: Value[]) =>
          values.flatMap((value, cell): Value[] => Array(cells[cell].counts).fill(value));
        const fromCells = new ValueEstimator(options).add({
          ...columns(cells, [...names, "counts"]),
          ...(withFeeds && { feeds }),
        });
        const fromRows = new ValueEstimator(options).add({
          ...columns(repeat(cells), names),
          ...(withFeeds && { feeds: repeat(feeds) }),
        });
        expectClose(answered(fromCells.finish()), fromRows.finish(), 1e-6);
      }),
    );
  });

  it("merged equals whole", () => {
    fc.assert(
      fc.property(rows, fc.nat(30), estimators, (entries, cut, [options, names]) => {
        const [first, second, whole] = [entries.slice(0, cut), entries.slice(cut), entries];
        const single = (part: Row[]) => new ValueEstimator(options).add(columns(part, names));
        expectClose(answered(single(second).merge(single(first)).finish()), single(whole).finish(), 1e-6);
        const all = (part: Row[]) => new PolicyEvaluator({ cap: 2 }).add(columns(part, WEIGHTED));
        expectClose(answered(all(second).merge(all(first)).finish()), all(whole).finish(), 1e-6);
      }),
    );
  });

  it("a uniform target whose size comes last equals one given up front", () => {
    fc.assert(
      fc.property(rows, fc.integer({ min: 1, max: 12 }), percent(50, 500), (entries, items, cap) => {
        const { rewards, loggingPropensities, counts } = columns(entries, [...WEIGHTED, "counts"]);
        const late = answered(
          new PolicyEvaluator({ target: "uniform", cap })
            .add({ rewards, loggingPropensities, counts })
            .finish({ items }),
        );
        const logged = {
          rewards,
          loggingPropensities,
          counts,
          targetPropensities: rewards.map(() => 1 / items),
        };
        for (const [name, result] of Object.entries({
          ips: ips(logged),
          snips: snips(logged),
          clippedIps: clippedIps({ ...logged, cap }),
        })) {
          const { estimate, standardError, interval } = answered(result);
          expectClose(late[name as "ips"], { estimate, standardError, interval }, 1e-6);
        }
      }),
    );
  });

  it("click cells equal their rows", () => {
    const cells = new PolicyEvaluator({ target: "uniform" }).addClickCells({
      impressions: [3, 1],
      clicks: [1, 1],
      loggingPropensities: [0.8, 0.2],
    });
    const single = new PolicyEvaluator({ target: "uniform" }).add({
      rewards: [1, 0, 0, 1],
      loggingPropensities: [0.8, 0.8, 0.8, 0.2],
    });
    expectClose(answered(cells.finish({ items: 2 })), single.finish({ items: 2 }));
  });

  it("copying each row within its feed adds no precision", () => {
    fc.assert(
      fc.property(rows, (entries) => {
        const doubled = columns(
          entries.flatMap((entry) => [entry, entry]),
          WEIGHTED,
        );
        const feedOffsets = Array.from({ length: entries.length + 1 }, (_, feed) => 2 * feed);
        const clustered = answered(
          new PolicyEvaluator({ cap: 1000 }).add({ ...doubled, feedOffsets }).finish(),
        );
        const { standardError } = answered(ips(columns(entries, WEIGHTED)));
        expectClose(
          [clustered.ips.standardError, clustered.clippedIps.standardError],
          [standardError, standardError],
          1e-5,
        );
      }),
    );
  });
});
