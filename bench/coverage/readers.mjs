import { fitClickModel, judgeItems, valueRerankings } from "../../packages/clickmodels/dist/index.js";
import { mean, rowsWhere, simulate } from "../../packages/clickmodels/test/simulate.mjs";
import { covers, decimal, halfWidth, percent } from "./measure.mjs";

export const readers = {
  title: "Reader models",
  scenarios: {
    "Position only": {},
    "Stop after a click": { stop: 0.7 },
    "Satisfied, or give up": { severity: 0.3, satisfaction: 0.8, giveUp: 0.1 },
    "Look on from the last click": { fromLastClick: true },
    "Unequal, with a budget": { budget: 2, keenness: 0.8 },
    Trusting: { trust: 0.2, base: 0.15 },
    "Stop, items seen about twice": { stop: 0.7, catalogue: 20_000 },
  },
  columns: {
    "Fall with rank": percent,
    Relevance: percent,
    Cost: percent,
    "Cost, error": decimal,
    "Cost, half-width": decimal,
  },
  trial(settings, seed) {
    const { log, appeals, costOf } = simulate({ catalogue: 500, ...settings, seed });
    const model = fitClickModel(log);
    const { items, low, high } = judgeItems({ model, ...log });
    const scores = log.items.map((item) => appeals[item]);
    const [{ cost }] = valueRerankings({ model, ...log, targets: [{ scores }] }).targets;
    const truth = costOf(scores);
    return [
      covers(model.behaviour.fallWithRank, settings.severity ?? 1),
      items.map((item, at) => covers({ interval: { low: low[at], high: high[at] } }, appeals[item])),
      covers(cost, truth),
      cost.estimate - truth,
      halfWidth(cost),
    ];
  },
};

export const clicked = {
  title: "Relevance, from only the feeds with a click",
  scenarios: {
    "Position only": {},
    "Rare clicks": { base: 0.08, feeds: 20_000 },
    "Unequal readers": { base: 0.15, keenness: 1 },
    "Stop after a click": { stop: 0.7 },
  },
  columns: { "Under the true curve": percent, "Over the truth": decimal, "Under a model": percent },
  trial(settings, seed) {
    const { log: whole, appeals } = simulate({ ...settings, seed });
    const counts = new Map();
    for (const [row, feed] of whole.feeds.entries())
      counts.set(feed, (counts.get(feed) ?? 0) + whole.clicks[row]);
    const log = rowsWhere(whole, (row) => counts.get(whole.feeds[row]) > 0);
    const feedsByClicks = new Array(7).fill(0);
    for (const count of counts.values()) if (count > 0) feedsByClicks[count]++;
    const covered = ({ items, low, high }) =>
      items.map((item, at) => covers({ interval: { low: low[at], high: high[at] } }, appeals[item]));
    const byCurve = judgeItems({ severity: 1, feedsByClicks, ...log });
    return [
      covered(byCurve),
      mean(byCurve.relevance) / mean(appeals),
      covered(judgeItems({ model: fitClickModel(log), ...log })),
    ];
  },
};
