import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { evaluateSlates, SlateEstimator } from "../src";
import { answered, expectClose } from "./fixtures";

// Feeds of three slots from four items. A policy gives the chance of an item, given those above it.
const ITEMS = [0, 1, 2, 3];
const RANKS = [1, 2, 3];
const EXPOSURES = [1, 0.6, 0.3];
const sum = (values: number[]) => values.reduce((total, each) => total + each, 0);
type Policy = (item: number, above: number[]) => number;
type Reward = (feed: number[], slot: number) => number;

const withoutRepeats =
  (odds: number[]): Policy =>
  (item, above) =>
    above.includes(item) ? 0 : odds[item] / sum(odds.filter((_, other) => !above.includes(other)));
const slotBySlot =
  (odds: number[]): Policy =>
  (item, above) =>
    odds[(item + above.length) % 4] / sum(odds);
const always =
  (feed: number[]): Policy =>
  (item, above) =>
    Number(feed[above.length] === item);

const ALL = ITEMS.flatMap((a) => ITEMS.flatMap((b) => ITEMS.map((c) => [a, b, c])));
const given = (policy: Policy, feed: number[]) => feed.map((item, slot) => policy(item, feed.slice(0, slot)));
const chanceOf = (policy: Policy, feed: number[]) => given(policy, feed).reduce((all, each) => all * each);
const atSlot = (policy: Policy, item: number, slot: number) =>
  sum(ALL.filter((feed) => feed[slot] === item).map((feed) => chanceOf(policy, feed)));
const marginal = (policy: Policy, feed: number[]) => feed.map((item, slot) => atSlot(policy, item, slot));
const rewardsOf = (reward: Reward, feed: number[]) => feed.map((_, slot) => reward(feed, slot));
const truth = (policy: Policy, reward: Reward) =>
  sum(ALL.map((feed) => chanceOf(policy, feed) * sum(rewardsOf(reward, feed)))) / 3;

/** The estimate's mean over every feed that could be logged. Each is paired with a heavy, idle feed, so none is refused. */
function expectation(options, logging: Policy, reward: Reward, columns: (feed: number[]) => object) {
  const idle = {
    feeds: [0, 1],
    ranks: [1, 1],
    rewards: [0, 0],
    loggingPropensities: [0.01, 0.01],
    targetPropensities: [1, 1],
    predictions: [0, 0],
    targetValues: [0, 0],
    targetRanks: [1, 1],
    rankChances: [[1], [1]],
  };
  const terms = ALL.filter((feed) => chanceOf(logging, feed) > 0).map((feed) => {
    const rows = { feeds: [0, 0, 0], ranks: RANKS, rewards: rewardsOf(reward, feed), ...columns(feed) };
    return (
      chanceOf(logging, feed) * answered(new SlateEstimator(options).add(idle).add(rows).finish()).estimate
    );
  });
  return (sum(terms) * 5) / 3;
}

const ratios = (chances, logging: Policy, target: Policy) => (feed: number[]) => ({
  loggingPropensities: chances(logging, feed),
  targetPropensities: chances(target, feed),
});

const numbers = (length: number) =>
  fc.array(
    fc.integer({ min: 20, max: 100 }).map((value) => value / 100),
    { minLength: length, maxLength: length },
  );
/** An arbitrary function of some items. */
const lookUp = (table: number[], items: number[]) =>
  table[items.reduce((key, item) => 5 * key + item + 1, 0) % table.length];
const forAll = (check: (logging: number[], target: number[], table: number[]) => void) =>
  fc.assert(fc.property(numbers(4), numbers(4), numbers(31), check), { numRuns: 5 });

describe("exact expectations over every feed", () => {
  it.each([
    ["wholeSlate", given, (feed, slot) => [slot, ...feed]],
    ["rewardInteraction", given, (feed, slot) => feed.slice(0, slot + 1)],
    ["itemPosition", marginal, (feed, slot) => [slot, feed[slot]]],
  ])("%s is unbiased under its assumption", (estimator, chances, matters) =>
    forAll((a, b, table) => {
      const [logging, target] = [withoutRepeats(a), withoutRepeats(b)];
      const reward = (feed, slot) => lookUp(table, matters(feed, slot));
      const mean = expectation({ estimator }, logging, reward, ratios(chances, logging, target));
      expect(mean).toBeCloseTo(truth(target, reward), 10);
    }),
  );

  it("pseudoInverse is unbiased when only the feed's total is seen", () =>
    forAll((a, b, table) => {
      const [logging, target] = [slotBySlot(a), withoutRepeats(b)];
      const reward = (feed, slot) =>
        slot === 0 ? sum(feed.map((item, at) => lookUp(table, [at, item]))) : 0;
      const mean = expectation(
        { estimator: "pseudoInverse" },
        logging,
        reward,
        ratios(marginal, logging, target),
      );
      expect(mean).toBeCloseTo(truth(target, reward), 10);
    }));

  it("cascadeDoublyRobust is unbiased with any model", () =>
    forAll((a, b, table) => {
      const [logging, target] = [withoutRepeats(a), withoutRepeats(b)];
      const reward = (feed, slot) => lookUp(table, feed.slice(0, slot + 1));
      const model = (items) => 2 * lookUp(table, [3, ...items]);
      const mean = expectation({ estimator: "cascadeDoublyRobust" }, logging, reward, (feed) => ({
        ...ratios(given, logging, target)(feed),
        predictions: feed.map((_, slot) => model(feed.slice(0, slot + 1))),
        targetValues: feed.map((_, slot) => {
          const above = feed.slice(0, slot);
          return sum(ITEMS.map((item) => target(item, above) * model([...above, item])));
        }),
      }));
      expect(mean).toBeCloseTo(truth(target, reward), 10);
    }));

  it.each([
    [0, [1, 1, 1]],
    [1, EXPOSURES],
    [2, EXPOSURES],
  ])("interpol is unbiased with a window of %d and exposures %j", (window, exposures) =>
    forAll((a, _, table) => {
      const [logging, order] = [withoutRepeats(a), [2, 0, 3]];
      const reward = (feed, slot) => EXPOSURES[slot] * table[feed[slot]];
      const mean = expectation({ estimator: "interpol", window, exposures }, logging, reward, (feed) => ({
        targetRanks: feed.map((item) => order.indexOf(item) + 1 || Number.NaN),
        rankChances: feed.map((item) => RANKS.map((rank) => atSlot(logging, item, rank - 1))),
      }));
      expect(mean).toBeCloseTo(truth(always(order), reward), 10);
    }),
  );
});

describe("by hand", () => {
  // Ratios 2 and 0.5 from the top of feed a, and 0.5 and 1 of feed b.
  const rows = {
    feeds: ["a", "b", "a", "b"],
    ranks: [2, 1, 1, 2],
    rewards: [1, 1, 1, 0],
    loggingPropensities: [0.4, 0.4, 0.4, 0.4],
    targetPropensities: [0.2, 0.2, 0.8, 0.4],
  };

  it.each([
    ["wholeSlate", 1 + 1 + 0.5],
    ["rewardInteraction", 2 + 1 + 0.5],
    ["itemPosition", 2 + 0.5 + 0.5],
    ["pseudoInverse", 1.5 + 1.5 + 0.5],
  ])("%s takes rows in any order, and merges", (estimator, total) => {
    expect(answered(evaluateSlates({ estimator, ...rows })).estimate).toBeCloseTo(total / 4, 12);
    const part = structuredClone(new SlateEstimator({ estimator }).add(rows));
    expectClose(
      new SlateEstimator({ estimator }).add(rows).merge(part).finish(),
      new SlateEstimator({ estimator }).add(rows).add(rows).finish(),
    );
  });

  it("needs feeds, each rank once, and a target within reach", () => {
    expect(() => evaluateSlates({ estimator: "wholeSlate", ...rows, feeds: undefined })).toThrow("feeds");
    expect(() => evaluateSlates({ estimator: "wholeSlate", ...rows, ranks: [1, 1, 1, 2] })).toThrow(
      "a rank that no other row of its feed has",
    );
    const fixed = {
      ...rows,
      targetRanks: [1, 2, 2, 1],
      rankChances: rows.ranks.map((rank) => [2 - rank, rank - 1]),
    };
    const interpol = (window, exposures) =>
      evaluateSlates({ estimator: "interpol", window, exposures, ...fixed });
    expect(interpol(0, [1, 0.5])).toMatchObject({ reason: "no-overlap" });
    expect(answered(interpol(1, [1, 0.5])).estimate).toBeCloseTo((2 + 0.5 + 0.5) / 4, 12);
    expect(() => interpol(1, [1])).toThrow("as far as");
  });
});
