import { expect, test } from "vitest";
import { evaluateReranking, PolicyEvaluator, RerankingEvaluator, snips } from "../src";
import { addToReader, emptyReaderSums, readerWidening } from "../src/statistics/reader-sums";

const FEEDS = 2000;

function generator(seed: number): () => number {
  let state = 7919 * seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Each reader prefers the first of two choices or the second, by `taste`. Over all readers the two are equal. */
function people(seed: number, readerCount: number, taste: number) {
  const random = generator(seed);
  const leanings = Array.from({ length: readerCount }, () => taste * (2 * random() - 1));
  const readers = Array.from({ length: FEEDS }, () => 1 + Math.floor(readerCount * random()));
  const appeal = (reader: number, choice: number): number => 0.3 + (choice ? -1 : 1) * leanings[reader - 1];
  return { random, readers, appeal };
}

/** The target exchanges the two rows of every feed. */
function served(seed: number, readerCount: number, taste: number) {
  const { random, readers, appeal } = people(seed, readerCount, taste);
  return {
    feeds: readers.flatMap((_, feed) => [feed, feed]),
    readers: readers.flatMap((reader) => [reader, reader]),
    ranks: readers.flatMap(() => [1, 2]),
    targetRanks: readers.flatMap(() => [2, 1]),
    rewards: readers.flatMap((reader) => [random() < appeal(reader, 0), random() < appeal(reader, 1) / 2]),
  };
}

function drawn(seed: number, readerCount: number, taste: number) {
  const { random, readers, appeal } = people(seed, readerCount, taste);
  const choices = readers.map(() => Number(random() < 0.5));
  return {
    readers,
    rewards: readers.map((reader, row) => random() < appeal(reader, choices[row])),
    loggingPropensities: readers.map(() => 0.5),
    targetPropensities: choices.map((choice) => (choice ? 0.9 : 0.1)),
  };
}

const SEEDS = Array.from({ length: 60 }, (_, index) => index + 1);

function falseVerdicts(evaluate: (seed: number) => { status: string; verdict?: string }): number {
  return SEEDS.filter((seed) => evaluate(seed).verdict !== "inconclusive").length;
}

test("the factor is that of a hand-worked design, and 1 without named readers", () => {
  const [named, anonymous, placeholder] = [1, 1, 1].map(emptyReaderSums);
  for (let feed = 0; feed < 400; feed++) {
    const value = [feed % 2];
    addToReader(named, 1 + (feed % 4), value);
    addToReader(anonymous, 0, value);
    addToReader(placeholder, 9, value);
  }
  // Four readers with 100 equal feeds each: √(100 × 4 / 3), times Student's 3.182 over 1.960.
  expect(readerWidening(named, [1], 0.95)).toBeCloseTo(18.75, 2);
  expect([anonymous, placeholder].map((sums) => readerWidening(sums, [1], 0.95))).toEqual([1, 1]);
});

test("the tastes of a few readers give no verdict on a re-ranking", () => {
  const verdictOf = (seed: number, named: object) =>
    evaluateReranking({ ...served(seed, 20, 0.28), ...named, severity: 1 });
  expect(falseVerdicts((seed) => verdictOf(seed, { readers: undefined }))).toBeGreaterThan(20);
  expect(falseVerdicts((seed) => verdictOf(seed, {}))).toBeLessThanOrEqual(6);
});

test("nor on a query", () => {
  const queries = Array.from({ length: 2 * FEEDS }, (_, row) => 1 + ((row >> 1) % 2));
  const verdictOf = (seed: number, named: object) => {
    const { gains, losses } = evaluateReranking({
      ...served(seed, 20, 0.28),
      queries,
      ...named,
      severity: 1,
    }).queries;
    const clear = [...gains, ...losses].find(({ verdict }) => verdict !== "inconclusive");
    return { status: "ok", verdict: clear?.verdict ?? "inconclusive" };
  };
  expect(falseVerdicts((seed) => verdictOf(seed, { readers: undefined }))).toBeGreaterThan(15);
  expect(falseVerdicts((seed) => verdictOf(seed, {}))).toBeLessThanOrEqual(6);
});

test("nor on a policy, whose value is also covered", () => {
  const verdictOf = (seed: number, named: object) =>
    new PolicyEvaluator().add({ ...drawn(seed, 20, 0.28), ...named }).finish();
  expect(falseVerdicts((seed) => verdictOf(seed, { readers: undefined }))).toBeGreaterThan(20);
  expect(falseVerdicts((seed) => verdictOf(seed, {}))).toBeLessThanOrEqual(6);
  const covering = SEEDS.map((seed) => snips(drawn(seed, 20, 0.28))).filter(
    (value) => value.status === "ok" && value.interval.low < 0.3 && value.interval.high > 0.3,
  );
  expect(covering.length).toBeGreaterThanOrEqual(54);
});

test("readers who are all alike hardly widen an interval", () => {
  const errorOf = (seed: number, named: object): number => {
    const result = evaluateReranking({ ...served(seed, 1000, 0), ...named, severity: 1 });
    return result.status === "ok" ? result.cost.standardError : Number.NaN;
  };
  const ratios = SEEDS.map((seed) => errorOf(seed, {}) / errorOf(seed, { readers: undefined }));
  expect(ratios.reduce((sum, ratio) => sum + ratio) / ratios.length).toBeLessThan(1.04);
});

test("a reader who spans two merged parts counts as one", () => {
  const rows = served(1, 20, 0.28);
  const [first, second] = [0, FEEDS].map((start) => {
    const part = Object.entries(rows).map(([name, column]) => [name, column.slice(start, start + FEEDS)]);
    return new RerankingEvaluator().add(Object.fromEntries(part));
  });
  const merged = first.merge(structuredClone(second)).finish({ severity: 1 });
  const whole = evaluateReranking({ ...rows, severity: 1 });
  if (merged.status !== "ok" || whole.status !== "ok") throw new Error("Expected two answers.");
  expect(merged.cost.standardError).toBeCloseTo(whole.cost.standardError, 10);
});
