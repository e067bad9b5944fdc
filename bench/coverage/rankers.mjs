import { fitClickModel, valueRerankings } from "../../packages/clickmodels/dist/index.js";
import { checkLog, tallyLog } from "../../packages/logs/dist/index.js";
import { auditPositionBias, RerankingComparison } from "../../packages/offpolicy/dist/index.js";
import { drawLog, FITTED, HONEST, ranksOf, trueValues } from "../../packages/offpolicy/test/scored-logs.mjs";
import { covers, percent } from "./measure.mjs";

const LOGS = {
  "Search, items alike": { feeds: 4000, queries: 200, spread: 0, base: 0.1 },
  Search: { feeds: 4000, queries: 200 },
  "Search, few queries": { feeds: 8000, queries: 30 },
  Recommender: { feeds: 6000, catalogue: 500 },
  "Most items seen once": { feeds: 4000, catalogue: 50_000 },
  "40 items, nearly alike": { feeds: 4000, catalogue: 40, spread: 0.1 },
  "Tastes, and unequal readers": { feeds: 4000, queries: 200, base: 0.3, taste: 0.7, keenness: 1 },
  "Readers who stop": { feeds: 4000, queries: 200, base: 0.3, stop: 0.7 },
};

function audited({ log }) {
  const tally = tallyLog(log);
  const { cells } = tally;
  return { cells, exposure: auditPositionBias({ cells, checks: checkLog({ tally }) }).exposure };
}

function compare({ log, rows }, targets, options) {
  const { clicks, ...served } = log;
  const queries = rows.map(({ query }) => query + 1);
  return new RerankingComparison({ names: targets.map((_, index) => String(index)) })
    .add({ ...served, rewards: clicks, queries, targets })
    .finish(options);
}

/** How often a score is refused as fitted to its log, given as scores and as the ranks that they imply. Where the audit gives no exposure, the true severity stands in. */
export const fitted = {
  title: "Scores refused as fitted",
  runs: 50,
  scenarios: LOGS,
  columns: Object.fromEntries(
    Object.keys({ ...HONEST, ...FITTED }).flatMap((name) =>
      [name, `${name}, as ranks`].map((column) => [column, percent]),
    ),
  ),
  trial(settings, seed) {
    const drawn = drawLog({ ...settings, seed });
    const { cells, exposure } = audited(drawn);
    const options = { cells, ...(exposure.status === "ok" ? { exposure } : { severity: 1 }) };
    return Object.values({ ...HONEST, ...FITTED }).flatMap((scorer) => {
      const targetScores = Float64Array.from(drawn.rows, scorer(drawn));
      return [{ targetScores }, { targetRanks: ranksOf(targetScores) }].map((target) =>
        Number(compare(drawn, [target], options).reason === "fitted-to-log"),
      );
    });
  },
};

/** Three rankers that know each item's appeal ever less well, under the log's own exposure or model of readers. */
export const rankers = {
  title: "Several rankers",
  runs: 100,
  scenarios: {
    "Search, items alike": LOGS["Search, items alike"],
    "Search, few queries": LOGS["Search, few queries"],
    Recommender: LOGS.Recommender,
    "Trusting readers": { ...LOGS.Recommender, feeds: 15_000, trust: 0.2 },
    "Readers who stop": { ...LOGS.Recommender, feeds: 3000, base: 0.3, stop: 0.7 },
  },
  columns: {
    Answered: percent,
    "A difference": percent,
    "All six": percent,
    DCG: percent,
    "Change in DCG": percent,
    "All queries listed": percent,
  },
  trial(settings, seed) {
    const drawn = drawLog({ ...settings, seed });
    const { log, rows, qualities, random } = drawn;
    const scores = [0.2, 0.5, 2].map((noise) => {
      const beliefs = qualities.map((quality) => quality * random.factor(noise));
      return Float64Array.from(rows, ({ item }) => beliefs[item]);
    });
    let result;
    if (settings.stop)
      result = valueRerankings({
        model: fitClickModel(log),
        ...log,
        targets: scores.map((each) => ({ scores: each })),
      });
    else {
      const { exposure } = audited(drawn);
      result = compare(
        drawn,
        scores.map((targetScores) => ({ targetScores })),
        { exposure },
      );
    }
    if (result.status !== "ok") return [0];
    const orders = [log.ranks, ...scores.map(ranksOf)];
    const [served, ...truths] = orders.map((ranks) => trueValues(drawn, ranks));
    const pairs = result.differences.map((each) =>
      covers(each, truths[each.a].clicks - truths[each.b].clicks),
    );
    const costs = result.targets.map(({ cost }, index) =>
      covers(cost, 1 - truths[index].clicks / served.clicks),
    );
    const [{ dcg }, , { queries }] = result.targets;
    const holds = ({ query, difference }) =>
      covers(
        difference,
        trueValues(drawn, orders[3], query - 1).clicks - trueValues(drawn, orders[0], query - 1).clicks,
      );
    return [
      1,
      pairs,
      Number([...pairs, ...costs].every(Boolean)),
      covers(dcg.target, truths[0].dcg),
      covers(dcg.difference, truths[0].dcg - served.dcg),
      queries && Number([...queries.gains, ...queries.losses].every(holds)),
    ];
  },
};
