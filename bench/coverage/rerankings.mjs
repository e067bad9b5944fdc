import { checkLog, simulate, tallyLog } from "../../packages/logs/dist/index.js";
import { auditPositionBias, RerankingEvaluator } from "../../packages/offpolicy/dist/index.js";
import { covers, percent } from "./measure.mjs";

/** Each target scores a row from its item's number, its item's quality and its served rank. */
const BY_QUALITY = ({ quality }) => quality;
const BY_NUMBER = ({ item }) => item;
const REVERSED = ({ rank }) => rank;

/** The expected clicks per feed of the served feeds, in their order and in the target's. */
function trueValues({ feedOffsets, items, ranks }, scores, qualities) {
  let logged = 0;
  let target = 0;
  const feeds = feedOffsets.length - 1;
  for (let feed = 0; feed < feeds; feed++) {
    for (let row = feedOffsets[feed]; row < feedOffsets[feed + 1]; row++) {
      let targetRank = 1;
      for (let other = feedOffsets[feed]; other < feedOffsets[feed + 1]; other++) {
        if (scores[other] > scores[row] || (scores[other] === scores[row] && other < row)) targetRank++;
      }
      logged += Math.min(1, qualities[items[row]]) / ranks[row] / feeds;
      target += Math.min(1, qualities[items[row]]) / targetRank / feeds;
    }
  }
  return { logged, target, cost: 1 - target / logged };
}

export const rerankings = {
  title: "Re-rankings",
  scenarios: {
    "Random order, sorted by quality": { model: "position", feeds: 2000, score: BY_QUALITY },
    "Sorted order, shuffled": { model: "position", feeds: 2000, sortNoise: 0.5, score: BY_NUMBER },
    "Sorted order, reversed": { model: "position", feeds: 2000, sortNoise: 0.5, score: REVERSED },
    "Sparse, sorted by quality": {
      model: "position",
      feeds: 3000,
      catalogue: 20_000,
      popularity: 1,
      sortNoise: 1,
      score: BY_QUALITY,
    },
    "12 items that barely move, shuffled": {
      model: "ranked",
      feeds: 1000,
      exploration: 0.05,
      score: BY_NUMBER,
    },
    "About 100 clicks, 30 slots, reversed": { model: "position", feeds: 300, slots: 30, score: REVERSED },
    "Unequal readers, sorted by quality": {
      model: "position",
      feeds: 2000,
      base: 0.04,
      dispersion: 0.5,
      appetite: 0.8,
      score: BY_QUALITY,
    },
  },
  columns: Object.fromEntries(
    [
      "Answered",
      "Logged",
      "Target",
      "Cost",
      "Cost, free curve",
      "Cost, true severity",
      "Cost, estimate taken as exact",
    ].map((name) => [name, percent]),
  ),
  trial({ score, ...settings }, seed) {
    const { log, truth } = simulate({ ...settings, seed });
    const { feedOffsets, items, ranks, clicks } = log;
    const targetScores = new Float64Array(items.length).map((_, row) =>
      score({ item: items[row], quality: truth.qualities[items[row]], rank: ranks[row] }),
    );
    const values = trueValues(log, targetScores, truth.qualities);
    const tally = tallyLog(log);
    const input = { cells: tally.cells, checks: checkLog({ tally }) };
    const { exposure } = auditPositionBias(input);
    const evaluator = new RerankingEvaluator().add({ feedOffsets, ranks, rewards: clicks, targetScores });
    const answer = evaluator.finish({ exposure });
    // At this level the power law is always rejected, so exposure is the free curve.
    const free = auditPositionBias({ ...input, alpha: 0.999_999 }).exposure;
    const costUnder = (options) => covers(evaluator.finish(options).cost, values.cost);
    return [
      Number(answer.status === "ok"),
      covers(answer.logged, values.logged),
      covers(answer.target, values.target),
      covers(answer.cost, values.cost),
      costUnder({ exposure: free }),
      costUnder({ severity: 1 }),
      exposure.curve && costUnder({ exposure: { curve: exposure.curve } }),
    ];
  },
};
