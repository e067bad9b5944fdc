import { auditTally, clicksPerLook, compareGroups } from "../../packages/audit/dist/index.js";
import { simulate, surveyLog, tallyLog } from "../../packages/logs/dist/index.js";
import { curveShifts, evaluateReranking, PolicyEvaluator } from "../../packages/offpolicy/dist/index.js";
import { ServedDiversity } from "../../packages/ranking/dist/index.js";
import { covers, percent } from "./measure.mjs";
import { createRandom } from "./random.mjs";

const SLOTS = 6;
const APPEALS = [0.5, 0.3, 0.15];

/** A saved curve whose severity missed the true 1 by its standard error. */
function savedCurve(random) {
  const severityError = 0.1;
  const severity = 1 + severityError * random.normal();
  const curve = Array.from({ length: SLOTS }, (_, slot) => ({
    rank: slot + 1,
    exposure: (slot + 1) ** -severity,
  }));
  return { curve, uncertainty: { severityError }, shared: true };
}

/** Feeds in random order. `lean` is the chance that a row has the first viewpoint outright, and readers differ in it. */
function serve({ feeds, readers }, lean, random) {
  const leanings = Array.from({ length: readers ?? 1 }, () => lean + (readers ? 0.3 * random.uniform() : 0));
  const column = (Type, valueAt) => Type.from({ length: feeds * SLOTS }, (_, row) => valueAt(row));
  const readerOf = (row) => Math.floor(row / SLOTS) % leanings.length;
  const ranks = column(Uint16Array, (row) => (row % SLOTS) + 1);
  const viewpoints = column(Uint32Array, (row) =>
    random.uniform() < leanings[readerOf(row)] ? 0 : Math.floor(3 * random.uniform()),
  );
  return {
    feedOffsets: Uint32Array.from({ length: feeds + 1 }, (_, feed) => feed * SLOTS),
    ranks,
    viewpoints,
    clicks: column(Uint8Array, (row) => random.uniform() < APPEALS[viewpoints[row]] / ranks[row]),
    ...(readers && { readers: column(Uint32Array, (row) => readerOf(row) + 1) }),
  };
}

/** One group's result, where `effect` is how far its truth is from the others'. */
const RESULTS = {
  audit({ feeds }, effect, { seed }) {
    const settings = {
      model: "position",
      feeds,
      slots: SLOTS,
      catalogue: 20,
      base: 0.25,
      severity: 1 + effect,
      seed,
    };
    return auditTally({ tally: tallyLog(simulate(settings).log) });
  },
  diversity(size, effect, { random, curve }) {
    const served = new ServedDiversity({ exposure: curve.curve, uncertainty: curve.uncertainty });
    served.add(serve(size, effect, random));
    const result = served.finish();
    const { interval, gradient } = served.exposedOnCurve(3);
    return {
      ...result,
      exposed: { ...result.exposed, onCurve: { ...curveShifts(curve)(gradient), interval } },
    };
  },
  reranking(size, effect, { random, curve }) {
    const { feedOffsets, ranks, clicks, viewpoints } = serve(size, effect, random);
    const targetScores = Array.from(viewpoints, (viewpoint) => APPEALS[viewpoint]);
    return evaluateReranking({ feedOffsets, ranks, rewards: clicks, targetScores, exposure: curve });
  },
  judge({ ownCurve, ...size }, effect, { random, curve }) {
    const { viewpoints: items, ...rows } = serve(size, effect, random);
    const survey = surveyLog({ ...rows, items });
    const exposure = ownCurve ? auditTally({ tally: survey.tally }).exposure : curve;
    if (exposure.status === "refused") return exposure;
    return {
      status: "ok",
      clicksPerLook: clicksPerLook({ survey, looks: { exposure }, isShared: !ownCurve }),
    };
  },
  policy({ feeds }, effect, { random }) {
    const chances = [0.8, 0.15, 0.05];
    const items = Array.from({ length: feeds }, () => random.choice(chances));
    const rewards = items.map((item) =>
      Number(random.uniform() < 0.05 + 0.05 * item + (item === 2 ? effect : 0)),
    );
    const loggingPropensities = items.map((item) => chances[item]);
    return new PolicyEvaluator({ target: "uniform" })
      .add({ rewards, loggingPropensities })
      .finish({ items: 3 });
  },
};

export const groups = {
  title: "Whether groups differ",
  runs: 200,
  scenarios: {
    "Severity, 2 equal groups": { kind: "audit", count: 2, feeds: 1000 },
    "7 equal": { kind: "audit", count: 7, feeds: 1000 },
    "40 equal, of 50 to 800 feeds": { kind: "audit", count: 40, feeds: (at) => 50 * 2 ** (at % 5) },
    "7, one higher by 0.2": { kind: "audit", count: 7, feeds: 1000, odd: 0.2 },
    "7, spread of 0.1": { kind: "audit", count: 7, feeds: 1000, spread: 0.1 },
    "Diversity on one curve, 7 equal": { kind: "diversity", count: 7, feeds: 1000 },
    "40 equal, of 6 readers each": { kind: "diversity", count: 40, feeds: 120, readers: 6 },
    "100 equal, of 10 feeds each": { kind: "diversity", count: 100, feeds: 10 },
    "7, one narrower": { kind: "diversity", count: 7, feeds: 1000, odd: 0.17 },
    "A ranker's gain on one curve, 7 equal": { kind: "reranking", count: 7, feeds: 1000 },
    "40 equal, of 40 feeds each": { kind: "reranking", count: 40, feeds: 40 },
    "7, one lower": { kind: "reranking", count: 7, feeds: 1000, odd: 0.7 },
    "Clicks per look, own curves, 7 equal": { kind: "judge", count: 7, feeds: 1000, ownCurve: true },
    "One curve, 20 equal, of 25 readers": { kind: "judge", count: 20, feeds: 400, readers: 25 },
    "One curve, 7, one higher": { kind: "judge", count: 7, feeds: 1000, odd: 0.25 },
    "A policy's gain, 30 equal": { kind: "policy", count: 30, feeds: 1500 },
    "7, one higher": { kind: "policy", count: 7, feeds: 1500, odd: 0.25 },
  },
  columns: {
    "Said to differ": percent,
    "Odd one named": percent,
    "Another named": percent,
    "Spread held": percent,
  },
  trial({ kind, count, feeds, readers, ownCurve, odd, spread = 0 }, seed) {
    const random = createRandom(seed);
    const curve = savedCurve(random);
    const results = Array.from({ length: count }, (_, at) => {
      const size = { feeds: typeof feeds === "function" ? feeds(at) : feeds, readers, ownCurve };
      const effect = odd && at === 0 ? odd : spread * random.normal();
      return { key: String(at), ...RESULTS[kind](size, effect, { random, curve, seed: 1000 * seed + at }) };
    });
    const command = kind === "reranking" || kind === "policy" ? "evaluate" : kind;
    const [comparison] = compareGroups({ command, groups: results }).comparisons;
    if (!comparison) return [];
    const named = comparison.standOut.map(({ key }) => key);
    return [
      Number(comparison.verdict === "differ"),
      odd && Number(named.includes("0")),
      spread ? undefined : Number(named.some((key) => !odd || key !== "0")),
      odd ? undefined : covers(comparison.spread, spread),
    ];
  },
};
