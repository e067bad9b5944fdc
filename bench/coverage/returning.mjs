import { evaluateReranking, PolicyEvaluator } from "../../packages/offpolicy/dist/index.js";
import { covers, decimal, halfWidth, percent } from "./measure.mjs";
import { createRandom } from "./random.mjs";

const FEEDS = 4000;

/** Each reader leans to the first of two items or to the second. Over all readers they are equal, so no target gains. */
function drawLogs({ readerCount, taste, anonymous = 0 }, seed) {
  const { uniform } = createRandom(seed);
  const leanings = Array.from({ length: readerCount }, () => taste * (2 * uniform() - 1));
  const draw = () => (uniform() < anonymous ? 0 : 1 + Math.floor(readerCount * uniform() ** 2));
  const readers = Array.from({ length: FEEDS }, draw);
  const appeal = (reader, item) => 0.3 + (item ? -1 : 1) * (leanings[reader - 1] ?? 0);
  const choices = readers.map(() => Number(uniform() < 0.5));
  return {
    served: {
      feeds: readers.flatMap((_, feed) => [feed, feed]),
      readers: readers.flatMap((reader) => [reader, reader]),
      ranks: readers.flatMap(() => [1, 2]),
      targetRanks: readers.flatMap(() => [2, 1]),
      rewards: readers.flatMap((reader) => [
        uniform() < appeal(reader, 0),
        uniform() < appeal(reader, 1) / 2,
      ]),
    },
    drawn: {
      readers,
      rewards: readers.map((reader, row) => uniform() < appeal(reader, choices[row])),
      loggingPropensities: readers.map(() => 0.5),
      targetPropensities: choices.map((choice) => (choice ? 0.9 : 0.1)),
    },
  };
}

export const returning = {
  title: "Readers who return, with lasting tastes",
  columns: {
    "Re-ranking, readers unnamed": percent,
    "Re-ranking": percent,
    "Times as wide": decimal,
    "Policy, readers unnamed": percent,
    Policy: percent,
  },
  scenarios: {
    "10 readers": { readerCount: 10, taste: 0.25 },
    "50 readers": { readerCount: 50, taste: 0.25 },
    "1,000 readers": { readerCount: 1000, taste: 0.25 },
    "50 readers, and half anonymous": { readerCount: 50, taste: 0.25, anonymous: 0.5 },
    "50 readers, all alike": { readerCount: 50, taste: 0 },
    "Nobody returns": { readerCount: 100_000, taste: 0 },
  },
  trial(scenario, seed) {
    const { served, drawn } = drawLogs(scenario, seed);
    const [unnamed, named] = [{ readers: undefined }, {}].map((change) => ({
      cost: evaluateReranking({ ...served, ...change, severity: 1 }).cost,
      difference: new PolicyEvaluator().add({ ...drawn, ...change }).finish().difference,
    }));
    return [
      covers(unnamed.cost, 0),
      covers(named.cost, 0),
      halfWidth(named.cost) / halfWidth(unnamed.cost),
      covers(unnamed.difference, 0),
      covers(named.difference, 0),
    ];
  },
};
