import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { simulate } from "@feedaudit/logs";
import { describe, expect, test } from "vitest";
import { auditFiles, digestFiles, judgeFiles } from "../src/node";
import { readCsv, rowsOf, scratch } from "./logs";

const { path, csv } = scratch();
let runs = 0;

async function judged(file, options = {}) {
  const out = path(`judgments-${runs++}.csv`);
  const report = await judgeFiles({ files: [file], out, ...options });
  return { report, out, rows: existsSync(out) ? readCsv(out) : [] };
}

/** Each document holds its rank in all 400 feeds of a query, and is clicked in so many of them. */
function fixedOrder(query, clicks) {
  return Array.from({ length: 400 }, (_, feed) =>
    clicks.map((count, slot) => ({
      feed: `${query}-${feed}`,
      query,
      item: `doc${slot + 1}`,
      rank: slot + 1,
      click: Number((feed + 97 * slot) % 400 < count),
    })),
  ).flat();
}

describe("relevance", () => {
  test.each([
    ["position only", {}, { source: "audit", trust: false }],
    ["readers who stop", { stop: 0.7 }, { source: "readers" }],
    ["trusting readers", { trust: 0.3 }, { source: "audit", trust: true }],
    ["crawlers", { crawlers: 0.02 }, { source: "audit", trust: false }],
  ])("intervals hold the truth under %s", async (name, readers, basis) => {
    const world = simulate({
      model: "position",
      feeds: 20_000,
      slots: 6,
      base: 0.15,
      sortNoise: 1.5,
      seed: 3,
      ...readers,
    });
    const { report, rows } = await judged(csv(`${name}.csv`, rowsOf(world)));
    expect(report.basis).toMatchObject(basis);
    const truth = ({ item }) => Math.min(1, world.truth.qualities[item]);
    expect(rows).toHaveLength(200);
    expect(rows.filter((row) => row.low <= truth(row) && truth(row) <= row.high).length).toBeGreaterThan(176);
  });

  test("no order of rows changes a judgment", async () => {
    const rows = rowsOf(simulate({ model: "position", feeds: 3000, seed: 1 }));
    const [first, second] = [await judged(csv("a.csv", rows)), await judged(csv("b.csv", rows.toReversed()))];
    expect(readFileSync(second.out, "utf8")).toBe(readFileSync(first.out, "utf8"));
  });

  test("score buckets leave one judgment for each item", async () => {
    const world = simulate({ model: "position", affinity: 0.6, feeds: 10_000, seed: 1 });
    const file = csv(
      "scored.csv",
      rowsOf(world).map((row, at) => ({ ...row, s: world.scores[at] })),
    );
    const { report, rows } = await judged(file, { score: "s", trainingOut: path("scored-training.csv") });
    expect(rows).toHaveLength(200);
    expect(rows.reduce((sum, { impressions }) => sum + Number(impressions), 0)).toBe(120_000);
    expect(report.written[1].rows).toBe(120_000);
  });

  test("each group is judged apart", async () => {
    const rows = ["fr", "de"].flatMap((country) =>
      fixedOrder("q", country === "fr" ? [200, 20] : [40, 100]).map((row) => ({ ...row, country })),
    );
    const { rows: written } = await judged(csv("countries.csv", rows), { by: "country", severity: 1 });
    expect(written.map(({ group, item }) => `${group} ${item}`)).toEqual([
      "de doc2",
      "de doc1",
      "fr doc1",
      "fr doc2",
    ]);
  });
});

describe("a log whose order never changes", () => {
  // With looks of 1 / rank, the rates per look are 0.05, 0.4, 0.3, 0.2 and 0.75 for shoes, and fall in order for hats.
  const file = csv("fixed.csv", [
    ...fixedOrder("shoes", [20, 80, 40, 20, 60]),
    ...fixedOrder("hats", [200, 80, 40, 20, 8]),
  ]);

  test("is refused with the ways through, and nothing is written", async () => {
    const { report, out } = await judged(file);
    expect(report).toMatchObject({ status: "refused", written: [] });
    expect(report.message).toMatch(/`exposure`.*`severity`/);
    expect(existsSync(out)).toBe(false);
  });

  test("is judged at a given severity, with what is out of place", async () => {
    const { report, rows } = await judged(file, { severity: 1, gradeEdges: [0.25, 0.6] });
    const buried = rows.find(({ query, item }) => query === "shoes" && item === "doc5");
    expect(buried).toMatchObject({
      grade: "2",
      impressions: "400",
      clicks: "60",
      looks: "80.0",
      leans_on_prior: "0",
    });
    expect(Number(buried.relevance)).toBeCloseTo(0.73, 1);
    expect(report.buried.largest.map(({ query, item }) => [query, item])).toEqual([["shoes", "doc5"]]);
    expect(report.poorOnTop.largest[0]).toMatchObject({ query: "shoes", item: "doc1" });
    // In the best order shoes would earn 300 + 80 + 40 + 20 + 4 clicks, where they earned 220.
    expect(report.queryGains.map(({ query, clicks }) => [query, clicks])).toEqual([["shoes", 220]]);
    expect(report.queryGains[0].clicksToGain / 224).toBeCloseTo(0.95, 1);
  });

  test("takes a saved audit's curve, and its uncertainty", async () => {
    const audit = await auditFiles({
      files: [csv("moving.csv", rowsOf(simulate({ model: "position", feeds: 1000, seed: 2 })))],
    });
    writeFileSync(path("audit.json"), JSON.stringify(audit));
    const [saved, posited] = [
      await judged(file, { exposure: path("audit.json") }),
      await judged(file, { severity: audit.severity.estimate }),
    ];
    expect(saved.report.assumptions[0].code).toBe("saved-exposure");
    for (const [at, row] of saved.rows.entries()) {
      expect(row.relevance).toBe(posited.rows[at].relevance);
      expect(row.low < posited.rows[at].low).toBe(row.item !== "doc1");
    }
  });

  test("passes on a saved refusal, and names a file that is no audit", async () => {
    writeFileSync(path("refused.json"), JSON.stringify(await auditFiles({ files: [file] })));
    expect((await judged(file, { exposure: path("refused.json") })).report.message).toMatch(
      /gave no exposure/,
    );
    const cut = {
      schemaVersion: 1,
      command: "audit",
      exposure: { status: "ok", curve: [{ rank: 1, exposure: 1 }], assumptions: [] },
    };
    writeFileSync(path("cut.json"), JSON.stringify(cut));
    await expect(judged(file, { exposure: path("cut.json") })).rejects.toThrow(
      /lacks a whole exposure curve/,
    );
    await expect(judged(file, { exposure: file })).rejects.toThrow(/is not the JSON from/);
    await expect(judged(file, { exposure: path("absent.json") })).rejects.toThrow(/ENOENT/);
  });

  test("has no ids left to judge once it is a digest", async () => {
    await digestFiles({ files: [file], out: path("fixed.digest") });
    await expect(judged(path("fixed.digest"), { severity: 1 })).rejects.toThrow(/Give the log itself/);
  });
});

test.each([
  [{ severity: 1, exposure: "audit.json" }, "severity"],
  [{ gradeEdges: [0.5, 0.2] }, "gradeEdges"],
  [{ maxWeight: 10 }, "maxWeight"],
  [{ by: "country", qrelsOut: "qrels" }, "qrelsOut"],
  [{ quepidOut: "list.parquet" }, "quepidOut"],
])("%j is refused before any file is opened", async (options, argument) => {
  await expect(judgeFiles({ files: ["absent.csv"], ...options })).rejects.toMatchObject({ argument });
});
