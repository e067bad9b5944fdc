import { readFileSync } from "node:fs";
import { simulate } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { failure, json, prose, rowsOf, scratch, text } from "./feedaudit";

const { path, csv, simulated } = scratch();
const SORTED = ["position", "--feeds", 20_000, "--slots", 5, "--base", 0.15, "--sort-noise", 1];

test("a log gives feeds, cost and time, and its digest the same feeds and cost", async () => {
  const log = await simulated("sound.csv", ...SORTED, "--days", 10);
  const { plan, severityFrom } = await json("plan", log);
  expect(severityFrom).toBe("audit");
  expect(plan.feedsPerDay / 2000).toBeCloseTo(1, 2);
  expect(plan.days).toBeCloseTo(plan.feeds / plan.feedsPerDay, 3);
  expect(plan.cost).toBeLessThan(plan.worstCost);
  expect(await prose("plan", log)).toMatch(
    /Serve about [\d,]+ feeds, with a swap in 10% of them.* takes about \d+ days/,
  );

  await text("digest", log, "--out", path("sound.digest"));
  const stored = (await json("plan", path("sound.digest"))).plan;
  expect([stored.feeds, stored.cost, stored.days]).toEqual([plan.feeds, plan.cost, undefined]);
});

test("a plan can be shown as a page, also without a log", async () => {
  await text("plan", "--click-rate", 0.05, "--html", path("plan.html"));
  expect(readFileSync(path("plan.html"), "utf8")).toMatch(/Serve about [\d,]+ feeds.*<figure><svg/s);
});

test("a log that the audit refuses is planned at its worst cost", async () => {
  const log = await simulated("fixed.parquet", "ranked", "--exploration", 0, "--feeds", 2000);
  expect((await json("audit", log)).severity.status).toBe("refused");
  const { plan, severityFrom } = await json("plan", log);
  expect([severityFrom, plan.cost]).toEqual(["unknown", plan.worstCost]);
  expect((await json("plan", log, "--severity", 1)).plan.cost).toBeLessThan(plan.cost);
});

test("a shuffled log lends only its totals", async () => {
  const { plan } = await json("plan", await simulated("shuffled.csv", ...SORTED, "--shuffle"));
  const fromRate = await json("plan", "--click-rate", plan.clicksPerFeed / 5, "--slots", 5);
  expect(plan.feeds / fromRate.plan.feeds).toBeCloseTo(1, 3);
  expect(plan.assumptions[0].message).toContain("--click-rate");
});

test("dates count as whole days, and a wrong clock stretches nothing", async () => {
  const rows = rowsOf(simulate({ model: "position", feeds: 700, slots: 3, base: 0.3 })).map((row) => ({
    ...row,
    timestamp: row.feed === 1 ? "1999-01-01" : `2024-03-0${1 + (row.feed % 7)}`,
  }));
  expect((await json("plan", csv("dates.csv", rows))).plan.feedsPerDay).toBeCloseTo(100, 0);
});

test.each([
  [[], "or a log"],
  [["absent.csv", "--click-rate", 0.1], "either a click rate or a log"],
  [["absent.csv", "--share", 10], "--share"],
])("plan %j is an error", async (args, message) => {
  expect(await failure("plan", ...args)).toContain(message);
});

test("simulate writes the columns that its options add, less those omitted", async () => {
  const flags = ["position", "--feeds", 2, "--queries", 3, "--days", 1, "--readers", 5, "--swaps", 1];
  const lines = async (...more) =>
    readFileSync(await simulated("all.csv", ...flags, ...more), "utf8")
      .trim()
      .split("\n");
  const all = await lines();
  expect(all[0]).toBe("feed,item,rank,click,score,timestamp,user_id,query,planned_rank");
  expect(all.at(-1)).toContain(",2024-01-01 12:00:00,");
  expect((await lines("--omit", "score,query"))[0]).toBe(
    "feed,item,rank,click,timestamp,user_id,planned_rank",
  );
  expect(await failure("simulate", ...flags, "--omit", "click", "--out", path("no.csv"))).toContain(
    "planned_rank",
  );
});
