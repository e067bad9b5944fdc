import { auditLog } from "../../packages/audit/dist/index.js";
import { simulate } from "../../packages/logs/dist/index.js";
import { covers, decimal, halfWidth, percent } from "./measure.mjs";

const FEED = {
  model: "position",
  feeds: 20_000,
  slots: 10,
  catalogue: 1000,
  popularity: 0.6,
  base: 0.08,
  dispersion: 0.7,
};
const RANKER = { ...FEED, affinity: 0, sortNoise: 0.6 };
const BEST_OF_40 = { ...RANKER, candidates: 40, base: 0.04 };
const SEARCH = {
  ...FEED,
  queries: 300,
  candidates: 12,
  misjudgement: 0.7,
  sortNoise: 0.4,
  popularity: 0,
  dispersion: 0.4,
};
const SEGMENTS = {
  ...FEED,
  segments: 200,
  catalogue: 100,
  candidates: 100,
  sortNoise: 0.3,
  base: 0.03,
  popularity: 0,
  dispersion: 0.6,
};
const NEWS = { ...RANKER, catalogue: 600, popularity: 0, base: 0.2, dispersion: 0.5 };
const CHOICE = { ...RANKER, model: "choice", base: undefined, feeds: 10_000 };
const KEEN = { ...RANKER, base: 0.15, dispersion: 0.5, appetite: 0.8 };

/** The audit of a simulated log that holds only the extra columns named in `logged`. The true severity is 1. */
function audited({ logged = [], audit, ...settings }, seed) {
  const { log, ...columns } = simulate({ ...settings, seed });
  const pairs =
    logged.includes("queries") &&
    log.items.map((item, row) => item + settings.catalogue * columns.queries[row]);
  const extra = Object.fromEntries(logged.map((name) => [name, columns[name]]));
  return auditLog({ log: { ...log, ...extra, ...(pairs && { items: pairs }) }, ...audit });
}

/** Whether a check on flaws changed or refused the estimate. Taking each feed's clicks as given is no such change. */
function isDisturbed({ flaws, corrections, severity }) {
  if (severity.status === "ok")
    return corrections.some((name) => name !== "clicked-feeds" && name !== "swaps");
  return Object.values(flaws).some((check) => check.verdict === "found");
}

/** Whether a mere hint of a flaw widened the interval. */
const isWidened = ({ severity }) =>
  severity.assumptions?.some(({ code }) => code === "ranker-suspected") ?? false;

const exposureCoverage = ({ exposure }) =>
  exposure.curve?.slice(1).map((point) => covers(point, 1 / point.rank));

export const sound = {
  title: "Sound logs",
  runs: 100,
  scenarios: {
    "Sorted by quality, with a score and a time": { ...RANKER, days: 14, logged: ["scores", "times"] },
    "Best 10 of 40": BEST_OF_40,
    "Sparse: 30,000 items": { ...RANKER, catalogue: 30_000 },
    "Search, with its query": { ...SEARCH, logged: ["queries"] },
    "Unequally keen readers": { ...RANKER, base: 0.05, dispersion: 0.5, appetite: 0.8 },
    "20 readers who differ in severity": {
      ...RANKER,
      readers: 20,
      severitySpread: 0.15,
      logged: ["readers"],
    },
    "Only feeds with a click": { ...RANKER, minClicks: 1 },
    "One choice in each feed": CHOICE,
    "Personalised, swaps in half the feeds": {
      ...RANKER,
      affinity: 0.5,
      swaps: 0.5,
      logged: ["plannedRanks"],
    },
  },
  columns: {
    Disturbed: percent,
    Widened: percent,
    Answered: percent,
    Mean: decimal,
    "Half-width": decimal,
    Severity: percent,
  },
  trial(scenario, seed) {
    const result = audited(scenario, seed);
    const { severity } = result;
    return [
      Number(isDisturbed(result)),
      Number(isWidened(result)),
      Number(severity.status === "ok"),
      severity.estimate,
      halfWidth(severity),
      covers(severity, 1),
    ];
  },
};

export const flaws = {
  title: "Flawed logs",
  runs: 50,
  scenarios: {
    "Personalised 0.5": { ...RANKER, affinity: 0.5 },
    "Personalised 0.3": { ...RANKER, affinity: 0.3 },
    "Personalised 0.15": { ...RANKER, affinity: 0.15 },
    "Personalised 0.5, best 10 of 40": { ...BEST_OF_40, affinity: 0.5 },
    "Personalised 0.5, with a score": { ...RANKER, affinity: 0.5, logged: ["scores"] },
    "Personalised 0.15, with a score": { ...RANKER, affinity: 0.15, logged: ["scores"] },
    "Personalised 0.5, only clicked feeds": { ...RANKER, affinity: 0.5, minClicks: 1 },
    "The same, unequal readers": { ...RANKER, affinity: 0.5, minClicks: 1, appetite: 0.8 },
    "Personalised 0.5, one choice in each feed": { ...CHOICE, affinity: 0.5 },
    "Segments 0.6": SEGMENTS,
    "Segments 0.2": { ...SEGMENTS, taste: 0.2 },
    "Ageing 0.6, with a time": { ...NEWS, ageing: 0.6, logged: ["times"] },
    "Ageing 0.15, with a time": { ...NEWS, ageing: 0.15, base: 0.12, logged: ["times"] },
    "Ageing 0.6, no time": { ...NEWS, ageing: 0.6 },
    "Query not logged 0.6": SEARCH,
    "Query not logged 0.2": { ...SEARCH, taste: 0.2 },
    "Query not logged 0.6, fixed order": { ...SEARCH, sortNoise: 0 },
    "Trust 0.15": { ...RANKER, trust: 0.15 },
    "Trust 0.05": { ...RANKER, trust: 0.05 },
    "Trust 0.015": { ...RANKER, trust: 0.015 },
    "Budget of 2, unequal readers": { ...KEEN, model: "budget", budget: 2 },
    "Stop 0.3, unequal readers": { ...KEEN, stop: 0.3 },
    "1% crawlers": { ...RANKER, crawlers: 0.01 },
    "0.1% crawlers": { ...RANKER, crawlers: 0.001 },
    "1% crawlers that click half the rows": { ...RANKER, crawlers: 0.01, crawlerClicks: 0.5 },
    "Shuffled order": { ...FEED, feeds: 3000, shuffle: true },
    "Clicked rows first": { ...FEED, feeds: 3000, clickedFirst: true },
    "Budget of 1": { ...FEED, feeds: 3000, model: "budget", base: 0.2 },
    "Scroll depth, undeclared": { ...FEED, feeds: 3000, scrolled: true },
  },
  columns: {
    "Plain fit": decimal,
    "Corrected or widened": percent,
    Refused: percent,
    Missed: percent,
    "Corrected mean": decimal,
    "Half-width": decimal,
    Severity: percent,
    Exposure: percent,
    "Missed, but within the stated size": percent,
  },
  trial(scenario, seed) {
    const result = audited(scenario, seed);
    const { severity, uncorrected } = result;
    if (severity.status === "refused") return [uncorrected?.estimate, 0, 1, 0];
    if (isDisturbed(result) || isWidened(result)) {
      const corrected = [
        severity.estimate,
        halfWidth(severity),
        covers(severity, 1),
        exposureCoverage(result),
      ];
      return [uncorrected?.estimate, 1, 0, 0, ...corrected];
    }
    const stated = Math.max(...Object.values(result.flaws).map(({ couldMiss = 0 }) => couldMiss ?? Infinity));
    const isWithin = Math.abs(severity.estimate - 1) <= stated + halfWidth(severity);
    return [severity.estimate, 0, 0, 1, undefined, undefined, undefined, undefined, Number(isWithin)];
  },
};
