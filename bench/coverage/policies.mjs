import { simulate } from "../../packages/logs/dist/index.js";
import * as offpolicy from "../../packages/offpolicy/dist/index.js";
import { covers, percent } from "./measure.mjs";
import { createRandom } from "./random.mjs";

const ITEMS = 34;
const mean = (values) => values.reduce((sum, each) => sum + each, 0) / values.length;

/** The logging policy favours the better items as `rank^−severity`; the target is uniform. */
function draw({ rows, severity, clickRate, feedSize, revenue }, seed) {
  const relevance = Float64Array.from(
    { length: ITEMS },
    (_, item) => clickRate * (1.3 - (0.6 * item) / (ITEMS - 1)),
  );
  const { log, propensities } = simulate({ model: "logged", feeds: rows, severity, relevance, seed });
  const random = createRandom(seed);
  const rewards = Float64Array.from(log.clicks);
  const predictions = new Float64Array(rows);
  // The reward model is wrong on purpose: it inflates every item by a fifth.
  const model = relevance.map((rate) => 1.2 * rate);
  let spending = 1;
  for (let row = 0; row < rows; row++) {
    predictions[row] = model[log.items[row]];
    if (revenue && row % (feedSize ?? 1) === 0) spending = random.exponential();
    rewards[row] *= spending;
  }
  const feedOffsets =
    feedSize && Uint32Array.from({ length: rows / feedSize + 1 }, (_, feed) => feed * feedSize);
  const loggedPolicy = offpolicy.rankPropensities({ ranks: relevance.map((_, item) => item + 1), severity });
  return {
    logged: {
      rewards,
      feedOffsets,
      loggingPropensities: propensities,
      targetPropensities: new Float64Array(rows).fill(1 / ITEMS),
    },
    modelled: { predictions, targetValues: new Float64Array(rows).fill(mean(model)) },
    loggedTruth: offpolicy.policyValue({ propensities: loggedPolicy, relevance }),
  };
}

export const policies = {
  title: "Policies",
  scenarios: {
    "Mild weights, 30% clicks, 2,000 rows": { rows: 2000, severity: 0.5, clickRate: 0.3 },
    "Mild weights, 30% clicks, 100 rows": { rows: 100, severity: 0.5, clickRate: 0.3 },
    "Heavy weights, 0.5% clicks, 20,000 rows": { rows: 20_000, severity: 2, clickRate: 0.005 },
    "Extreme weights, 0.5% clicks, 20,000 rows": { rows: 20_000, severity: 3, clickRate: 0.005 },
    "Heavy weights, revenue, 5,000 rows": { rows: 5000, severity: 2, clickRate: 0.1, revenue: true },
    "Revenue shared in feeds of 20, 5,000 rows": {
      rows: 5000,
      severity: 0.5,
      clickRate: 0.5,
      revenue: true,
      feedSize: 20,
    },
  },
  columns: Object.fromEntries(
    ["Normal IPS", "Naive", "IPS", "SNIPS", "Clipped", "DR", "Self-normalised DR", "Switch", "Shrinkage"].map(
      (name) => [name, percent],
    ),
  ),
  trial(scenario, seed) {
    const { logged, modelled, loggedTruth } = draw(scenario, seed);
    const truth = scenario.clickRate;
    const { naive, ips, snips, clippedIps } = new offpolicy.PolicyEvaluator().add(logged).finish();
    const rows = { ...logged, ...modelled };
    const targetAnswers = [
      ips,
      snips,
      clippedIps,
      offpolicy.doublyRobust(rows),
      offpolicy.selfNormalisedDoublyRobust(rows),
      offpolicy.switchDoublyRobust({ ...rows, threshold: 10 }),
      offpolicy.shrinkageDoublyRobust({ ...rows, shrinkage: 100 }),
    ];
    return [
      Number(Math.abs(ips.estimate - truth) <= 1.96 * ips.standardError),
      covers(naive, loggedTruth),
      ...targetAnswers.map((answer) => covers(answer, truth)),
    ];
  },
};
