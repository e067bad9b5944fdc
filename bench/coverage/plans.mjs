import { auditLog } from "../../packages/audit/dist/index.js";
import { simulate, tallyLog } from "../../packages/logs/dist/index.js";
import { planSwaps } from "../../packages/offpolicy/dist/index.js";
import { covers, halfWidth, percent } from "./measure.mjs";

const USUAL = {
  model: "position",
  slots: 10,
  base: 0.08,
  catalogue: 5000,
  affinity: 0,
  severity: 1,
  swaps: 0.5,
};
const PRECISION = 0.2;
const PILOT_FEEDS = 100_000;

function expectedClicks({ appeals }, ranks, severity) {
  return appeals.reduce((sum, appeal, row) => sum + Math.min(1, appeal) * ranks[row] ** -severity, 0);
}

const pilots = new Map();

/** Plans from an ordinary log of the scenario: once told its severity, and once not. */
function plansFor(scenario) {
  if (!pilots.has(scenario)) {
    const { swaps: share, ...world } = { ...USUAL, ...scenario };
    const { cells } = tallyLog(simulate({ ...world, seed: 0, feeds: PILOT_FEEDS }).log);
    const goal = { cells, share, precision: PRECISION };
    pilots.set(scenario, [planSwaps({ ...goal, severity: world.severity }), planSwaps(goal)]);
  }
  return pilots.get(scenario);
}

const twoPlaces = (value) => value.toFixed(2);

export const plans = {
  title: "Swap experiments, as a multiple of their plan",
  columns: {
    "Feeds needed": { median: twoPlaces },
    Cost: twoPlaces,
    "Feeds, severity unknown": { median: twoPlaces },
    "Cost, of the worst": twoPlaces,
    Coverage: percent,
  },
  scenarios: {
    "10 rows, severity 1, half swapped": {},
    "A tenth of the clicks": { base: 0.008 },
    "Twice the clicks": { base: 0.16 },
    "3 rows": { slots: 3 },
    "30 rows": { slots: 30 },
    "2 to 20 rows": { slots: 20, minSlots: 2 },
    "Severity 0.3": { severity: 0.3 },
    "Severity 2": { severity: 2 },
    "5% swapped": { swaps: 0.05 },
    "All swapped": { swaps: 1 },
    Personalised: { affinity: 0.8, base: 0.05 },
    "Personalised, best 10 of 40": { affinity: 0.8, base: 0.02, candidates: 40 },
    "Unequally keen readers": { appetite: 0.8 },
  },
  trial(scenario, seed) {
    const [known, unknown] = plansFor(scenario);
    const world = { ...USUAL, ...scenario };
    const served = simulate({ ...world, seed, feeds: known.feeds });
    const severity = auditLog({
      log: { ...served.log, plannedRanks: served.plannedRanks },
      length: "served",
    }).severity;
    if (severity.status === "refused") return [];
    // A half-width shrinks with the root of the number of feeds.
    const needed = known.feeds * (halfWidth(severity) / PRECISION) ** 2;
    const [swapped, planned] = [served.log.ranks, served.plannedRanks].map((ranks) =>
      expectedClicks(served, ranks, world.severity),
    );
    const cost = 1 - swapped / planned;
    return [
      needed / known.feeds,
      cost / known.cost,
      needed / unknown.feeds,
      cost / unknown.cost,
      covers(severity, world.severity),
    ];
  },
};
