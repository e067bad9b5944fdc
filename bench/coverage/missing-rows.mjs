import { auditLog } from "../../packages/audit/dist/index.js";
import { createLog, simulate } from "../../packages/logs/dist/index.js";
import { percent } from "./measure.mjs";
import { createRandom } from "./random.mjs";

const LOG = { model: "position", feeds: 10_000, slots: 10, catalogue: 200, base: 0.12, sortNoise: 1 };

export const missing = {
  title: "Logs that lack some rows",
  runs: 100,
  scenarios: {
    "Half of the unclicked rows kept": { by: "click", share: 0.5 },
    "5% of the unclicked rows kept": { by: "click", share: 0.05 },
    "30% of rows kept at random": { by: "chance", share: 0.3 },
    "30% of items kept": { by: "item", share: 0.3 },
    "70% of items kept, 3,000 feeds with few clicks": { by: "item", share: 0.7, feeds: 3000, base: 0.06 },
  },
  columns: { "Refused as sampled": percent },
  trial({ by, share, ...settings }, seed) {
    const { items, ranks, clicks } = simulate({ ...LOG, ...settings, seed }).log;
    const { uniform } = createRandom(seed);
    const isKept = Array.from({ length: LOG.catalogue }, () => uniform() < share);
    const rows = [...items.keys()].filter((row) =>
      by === "item" ? isKept[items[row]] : (by === "click" && clicks[row] === 1) || uniform() < share,
    );
    const kept = (column) => rows.map((row) => column[row]);
    const feeds = rows.map((row) => Math.floor(row / LOG.slots));
    const log = createLog({ feeds, items: kept(items), ranks: kept(ranks), clicks: kept(clicks) });
    return [Number(auditLog({ log, length: "served" }).severity.reason === "filtered-on-clicks")];
  },
};
