import { simulate } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { auditFiles, digestFiles, evaluateFiles } from "../src/node";
import { rowsOf, scratch } from "./logs";

const { path, csv } = scratch();
const SLOTS = 6;
const STOP = 0.7;
const FEED = {
  model: "position",
  stop: STOP,
  feeds: 6000,
  slots: SLOTS,
  candidates: SLOTS,
  catalogue: 100,
  base: 0.25,
  dispersion: 0.6,
  sortNoise: 1,
};

/** Rows of readers who stop after a click, each with its item's quality as a new score. */
function drawn(settings = {}) {
  const simulation = simulate({ ...FEED, ...settings });
  const rows = rowsOf(simulation).map((row) => ({ ...row, next: simulation.truth.qualities[row.item] }));
  return { ...simulation, rows };
}

function expectedClicks(feed) {
  let [reading, clicks] = [1, 0];
  for (const [slot, { next }] of feed.entries()) {
    const chance = (reading * Math.min(1, next)) / (slot + 1);
    clicks += chance;
    reading -= STOP * chance;
  }
  return clicks;
}

function trueCost(rows) {
  let [served, sorted] = [0, 0];
  for (let start = 0; start < rows.length; start += SLOTS) {
    const feed = rows.slice(start, start + SLOTS);
    served += expectedClicks(feed);
    sorted += expectedClicks(feed.toSorted((one, other) => other.next - one.next));
  }
  return 1 - sorted / served;
}

const holds = ({ interval }, truth) => interval.low < truth && truth < interval.high;
const evaluate = (name, rows, options = {}) =>
  evaluateFiles({ files: [csv(name, rows)], targetScore: "next", ...options });
const { rows } = drawn();
const files = [csv("stop.csv", rows)];

test("an audit describes readers who stop, blames no ranker for them, and still gives no severity", async () => {
  const { severity, readers, flaws } = await auditFiles({ files });
  expect(severity.reason).toBe("cascade-or-budget");
  expect(holds(readers.behaviour.stopAfterClick[0], STOP)).toBe(true);
  expect(readers).not.toHaveProperty("fitted");
  expect(flaws.company.verdict).toBe("passed");
});

test("each group gets the valuation that it needs", async () => {
  const steady = drawn({ stop: 0 }).rows.map((row) => ({ ...row, feed: -row.feed, arm: "steady" }));
  const both = [...steady, ...rows.map((row) => ({ ...row, arm: "stopping" }))];
  const [plain, modelled] = (await evaluate("arms.csv", both, { by: "arm" })).groups;
  expect([plain.exposureSource, modelled.exposureSource]).toEqual(["power-law", "reader-model"]);
  expect(holds(modelled.cost, trueCost(rows))).toBe(true);
  expect(holds((await evaluate("posited.csv", rows, { severity: 1 })).cost, trueCost(rows))).toBe(false);
});

test("a budget that unequal readers hide from the audit still decides a re-ranking", async () => {
  const hidden = drawn({ model: "budget", stop: 0, budget: 2, appetite: 1, feeds: 2000, seed: 2 }).rows;
  const { severity, form } = await auditFiles({ files: [csv("hidden.csv", hidden)] });
  expect([severity.status, form.verdict]).toEqual(["ok", "readers-differ"]);
  expect((await evaluate("hidden.csv", hidden)).readers.behaviour.budget).toBe(2);
});

test("a target log values only its feeds, and allows for the items that it adds", async () => {
  const covered = rows
    .filter(({ feed }) => feed <= 3000)
    .map(({ feed, item, rank }) => ({ feed, item, rank }));
  const added = covered.map((row) => (row.rank === SLOTS && row.feed <= 300 ? { ...row, item: "new" } : row));
  const { feeds, unserved, target } = await evaluateFiles({ files, targetLog: csv("target.csv", added) });
  expect([feeds, unserved.slots]).toEqual([3000, 300]);
  const { estimate, interval } = target;
  // A tenth of the feeds get a new item, at a rank where one reader in six looks.
  expect(interval.high - estimate - (estimate - interval.low)).toBeCloseTo(0.1 / SLOTS, 2);
});

test("counts, and rewards other than clicks, are refused with a next step", async () => {
  await digestFiles({ files, out: path("stop.digest") });
  expect((await auditFiles({ files: [path("stop.digest")] })).readers.message).toContain("raw log");
  expect((await evaluateFiles({ files, targetScore: "next", reward: "next" })).message).toContain("`reward`");
});

test("a ranker that knows each reader's taste is refused, until its score is logged", async () => {
  const personal = drawn({ affinity: 0.8, feeds: 15_000 });
  expect((await evaluate("taste.csv", personal.rows)).reason).toBe("rank-confounded");
  const scored = personal.rows.map((row, at) => ({ ...row, score: personal.scores[at] }));
  const { readers, corrections } = await auditFiles({ files: [csv("scored.csv", scored)] });
  expect(corrections).toEqual(["score"]);
  expect(holds(readers.behaviour.fallWithRank, 1)).toBe(true);
});

test.each([0.7, 1])("a log that lacks %d of its feeds without a click gives no value", async (dropped) => {
  const all = drawn({ feeds: 15_000 }).rows;
  const clicked = new Set(all.filter(({ click }) => click).map(({ feed }) => feed));
  const kept = all.filter(({ feed }) => clicked.has(feed) || feed % 10 >= 10 * dropped);
  expect((await evaluate("filtered.csv", kept)).reason).toBe("only-clicked-feeds");
});
