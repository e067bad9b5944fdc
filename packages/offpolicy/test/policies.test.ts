import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as offpolicy from "../src";
import { answered, codesOf, expectClose, expectCovers } from "./fixtures";

const { clippedIps, directMethod, doublyRobust, ips, naive, PolicyEvaluator, snips, ValueEstimator } =
  offpolicy;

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

describe("by hand", () => {
  // Weights 4, 0.5, 1 and 0.5.
  const logged = {
    rewards: [1, 0, 1, 0],
    loggingPropensities: [0.1, 0.4, 0.5, 0.8],
    targetPropensities: [0.4, 0.2, 0.5, 0.4],
  };
  const modelled = { ...logged, predictions: [0.5, 0.5, 0.5, 0.5], targetValues: [0.6, 0.6, 0.6, 0.6] };

  it.each([
    ["naive", naive({ rewards: logged.rewards }), 0.5],
    ["IPS", ips(logged), 5 / 4],
    ["SNIPS", snips(logged), 5 / 6],
    ["clipped IPS", clippedIps({ ...logged, cap: 2 }), 3 / 4],
    ["the direct method", directMethod({ targetValues: [0.2, 0.4] }), 0.3],
    ["doubly robust", doublyRobust(modelled), 0.6 + 2 / 4],
    ["self-normalised", offpolicy.selfNormalisedDoublyRobust(modelled), 0.6 + 2 / 6],
    ["switch", offpolicy.switchDoublyRobust({ ...modelled, threshold: 1 }), 0.6],
    [
      "shrinkage",
      offpolicy.shrinkageDoublyRobust({ ...modelled, shrinkage: 4 }),
      0.6 + (0.4 + 0.4 - 8 / 17) / 4,
    ],
  ])("computes %s", (_, result, expected) => {
    expect(answered(result).estimate).toBeCloseTo(expected, 12);
  });

  it("describes the weights", () => {
    const result = answered(new PolicyEvaluator().add(logged).finish());
    expect(result).toMatchObject({
      effectiveSampleSize: 36 / 17.5,
      meanWeight: 1.5,
      largestWeight: 4,
      largestWeightShare: 0.8,
    });
    expect(result.weightSpread.map(({ low, rows }) => [low, rows])).toEqual([
      [0.5, 2],
      [1, 1],
      [2, 0],
      [4, 1],
    ]);
  });

  it("lets the denominator of SNIPS vary", () => {
    const residuals = [4 / 6, -2.5 / 6, 1 / 6, -2.5 / 6];
    expect(answered(snips(logged)).standardError).toBeCloseTo(
      (Math.hypot(...residuals) * Math.sqrt(4 / 3)) / 6,
      12,
    );
  });

  it("gives a log without clicks Wilson's upper limit", () => {
    expectClose(answered(naive({ rewards: [0], counts: [100] })).interval, {
      low: 0,
      high: 3.841459 / 103.841459,
      level: 0.95,
    });
  });

  it("allows for a heavy row that earned nothing", () => {
    const result = answered(
      ips({
        rewards: [1, 0, 0],
        counts: [50, 9949, 1],
        loggingPropensities: [1, 1, 1e-4],
        targetPropensities: [0.5, 0.5, 0.5],
      }),
    );
    expect(result.estimate).toBeCloseTo(0.0025, 12);
    expectCovers(result, 0.25);
  });

  it("spans SNIPS, and says why, when weights do not average 1", () => {
    const result = answered(
      ips({
        rewards: [1, 0],
        counts: [5000, 5000],
        loggingPropensities: [1, 1],
        targetPropensities: [0.5, 0.5],
      }),
    );
    expect(codesOf(result)).toContain("weights-off-one");
    expectCovers(result, 0.5);
  });

  it("values a ranking from its rank propensities", () => {
    const propensities = offpolicy.rankPropensities({ ranks: [2, 1], severity: 1 });
    expectClose(propensities, [1 / 3, 2 / 3]);
    expect(offpolicy.policyValue({ propensities, relevance: [0.3, 0.9] })).toBeCloseTo(0.7, 12);
  });

  it.each([
    ["no-overlap", { loggingPropensities: [0, 0.4, 0.5, 0.8] }],
    ["no-overlap", { targetPropensities: [0, 0, 0, 0] }],
    ["too-little-data", { feeds: [7, 7, 7, 7] }],
    ["too-little-data", { counts: [0, 0, 0, 0] }],
  ])("refuses with %s", (reason, change) => {
    expect(ips({ ...logged, ...change })).toMatchObject({ status: "refused", reason });
    expect(new PolicyEvaluator().add({ ...logged, ...change }).finish()).toMatchObject({
      status: "refused",
      reason,
    });
  });
});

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

describe("exact expectations over every log of two rows", () => {
  const three = (values: fc.Arbitrary<number>) => fc.array(values, { minLength: 3, maxLength: 3 });
  const policy = three(percent(5, 100)).map((odds) =>
    odds.map((each) => each / (odds[0] + odds[1] + odds[2])),
  );
  const rates = three(percent(0, 100));
  const trueValue = (propensities: number[], relevance: number[]) =>
    offpolicy.policyValue({ propensities, relevance });

  function expectation(
    logging: number[],
    relevance: number[],
    estimate: (actions: number[], rewards: number[]) => { estimate: number },
  ) {
    const outcomes = [0, 1, 2].flatMap((action) =>
      [0, 1].map((reward) => ({
        action,
        reward,
        chance: logging[action] * (reward ? relevance[action] : 1 - relevance[action]),
      })),
    );
    return outcomes
      .flatMap((one) =>
        outcomes.map(
          (other) =>
            one.chance *
            other.chance *
            estimate([one.action, other.action], [one.reward, other.reward]).estimate,
        ),
      )
      .reduce((sum, each) => sum + each);
  }
  const pick = (values: number[], actions: number[]) => actions.map((action) => values[action]);

  it("IPS is unbiased", () => {
    fc.assert(
      fc.property(policy, policy, rates, (logging, target, relevance) => {
        const mean = expectation(logging, relevance, (actions, rewards) =>
          answered(
            ips({
              rewards,
              loggingPropensities: pick(logging, actions),
              targetPropensities: pick(target, actions),
            }),
          ),
        );
        expect(mean).toBeCloseTo(trueValue(target, relevance), 10);
      }),
      { numRuns: 30 },
    );
  });

  it("doubly robust is unbiased when either part is right", () => {
    fc.assert(
      fc.property(
        policy,
        policy,
        policy,
        rates,
        rates,
        fc.boolean(),
        (logging, target, wrongPolicy, relevance, wrongModel, modelIsRight) => {
          const [assumed, model] = modelIsRight ? [wrongPolicy, relevance] : [logging, wrongModel];
          const mean = expectation(logging, relevance, (actions, rewards) =>
            answered(
              doublyRobust({
                rewards,
                loggingPropensities: pick(assumed, actions),
                targetPropensities: pick(target, actions),
                predictions: pick(model, actions),
                targetValues: actions.map(() => trueValue(target, model)),
              }),
            ),
          );
          expect(mean).toBeCloseTo(trueValue(target, relevance), 10);
        },
      ),
      { numRuns: 40 },
    );
  });
});
