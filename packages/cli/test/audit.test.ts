import { existsSync, readFileSync } from "node:fs";
import { simulate } from "@feedaudit/logs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { failure, feedaudit, json, prose, rowsOf, scratch, text } from "./feedaudit";

const { path, csv, simulated } = scratch();
const known = await simulated(
  "known.parquet",
  "position",
  "--severity",
  0.8,
  "--base",
  0.15,
  "--feeds",
  20_000,
);

test("recovers the severity of a simulated log", async () => {
  const result = await json("audit", known);
  expect(result).toMatchObject({
    schemaVersion: 1,
    log: { feeds: 20_000, impressions: 240_000, items: 200 },
    exchangeability: { verdict: "ordered" },
    source: { columns: { feed: ["feed"], item: ["item"], rank: ["rank"], click: ["click"] } },
  });
  expect(Math.abs(result.severity.estimate - 0.8)).toBeLessThan(3 * result.severity.standardError);
});

test("says what it read and found, on one screen", async () => {
  const lines = (await text("audit", known)).split("\n");
  expect(lines.length).toBeLessThan(30);
  expect(lines.join(" ")).toMatch(/feed = feed.*Clicks lean to the top.*severity of 0\.\d\d \(95% interval/);
});

test.each([
  ["order-not-established", ["position", "--shuffle"]],
  ["no-rank-variation", ["ranked", "--exploration", 0]],
  ["filtered-on-clicks", ["position", "--base", 0.25, "--min-clicks", 2]],
])("refuses with %s, exits 0, and writes no weights", async (reason, model) => {
  const log = await simulated(`${reason}.parquet`, ...model, "--feeds", 5000);
  expect((await json("audit", log)).severity).toEqual({
    status: "refused",
    reason,
    message: expect.any(String),
  });
  const { code, stdout, stderr } = await feedaudit("audit", log, "--weights-out", path("none.csv"));
  expect([code, existsSync(path("none.csv"))]).toEqual([0, false]);
  expect(stdout).toContain(reason);
  expect(stderr).toContain("No weights");
});

test("readers who stop get no severity, but a description on one screen, and weights", async () => {
  const log = await simulated("stop.parquet", "position", "--stop", 0.7, "--base", 0.25, "--feeds", 5000);
  const { stdout } = await feedaudit("audit", log, "--weights-out", path("stop.csv"));
  expect(stdout.split("\n").length).toBeLessThan(40);
  expect(stdout.replace(/\s+/g, " ")).toMatch(
    /of readers click no more after their first.*cascade-or-budget/,
  );
  const [, top, second] = readFileSync(path("stop.csv"), "utf8").split("\n");
  expect(top).toMatch(/^1,1,.*reader-model/);
  // Half look at rank 2, less those who clicked the top row and stopped. A median appeal of 0.25 has a mean of 0.325.
  expect(Number(second.split(",")[1])).toBeCloseTo(0.5 * (1 - 0.7 * 0.325), 1);
});

test("marks a forced figure in the text too", async () => {
  const log = await simulated("forced.parquet", "cascade", "--feeds", 5000);
  expect(await prose("audit", log, "--force")).toContain("Forced past a failed check");
});

test("a display column tells a budget from a cascade, and gives the exposure", async () => {
  const log = await simulated("budget.parquet", "budget", "--examined", "--feeds", 20_000);
  const { form, examination, exposure } = await json("audit", log, "--alpha", 0.001);
  expect([form.verdict, examination.verdict, exposure.source]).toEqual([
    "cascade-or-budget",
    "position-compatible",
    "displayed",
  ]);
  expect(examination.severity.estimate).toBeCloseTo(1, 1);
});

test("--score removes the bias of a ranker that knows more than the item id", async () => {
  // Forty hidden variants share five ids, and the ranker sorts by the variant's quality.
  const simulation = simulate({
    model: "position",
    catalogue: 40,
    sortNoise: 1,
    base: 0.1,
    feeds: 20_000,
    slots: 6,
  });
  const rows = rowsOf(simulation).map((row) => ({
    ...row,
    item: row.item % 5,
    model: simulation.truth.qualities[row.item],
  }));
  const log = csv("personalised.csv", rows);
  expect((await json("audit", log, "--force")).severity.estimate).toBeGreaterThan(1.3);
  expect((await json("audit", log, "--force", "--score", "model")).severity.estimate).toBeCloseTo(1, 1);
});

test("a digest, and the log in any row order, give the same answer", async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(), async (seed) => {
      const rows = rowsOf(
        simulate({ model: "position", base: 0.3, catalogue: 15, feeds: 400, minSlots: 8, seed }),
      );
      const log = csv("rows.csv", rows);
      const scattered = csv(
        "scattered.csv",
        rows.toSorted((a, b) => a.item - b.item),
      );
      await text("digest", log, "--out", path("rows.digest"));
      const figures = async (file) => {
        const { log, exchangeability, form, severity } = await json(
          "audit",
          file,
          "--force",
          "--length",
          "served",
        );
        return [
          log,
          ...[exchangeability.z, form.z, severity.estimate, severity.interval.low].map((value) =>
            value.toFixed(8),
          ),
        ];
      };
      const expected = await figures(log);
      expect(await figures(scattered)).toEqual(expected);
      expect(await figures(path("rows.digest"))).toEqual(expected);
    }),
    { numRuns: 5 },
  );
});

test("groups are audited apart, and their keys stay text in the terminal and the weights", async () => {
  const arm = (key, severity) =>
    rowsOf(simulate({ model: "position", severity, base: 0.2, feeds: 4000 })).map((row) => ({
      ...row,
      feed: key + row.feed,
      arm: key,
    }));
  const log = csv("arms.csv", [...arm("\u001b[2Jsteep", 1.5), ...arm("=1+1", 0.5)]);
  const { groups } = await json("audit", log, "--by", "arm");
  expect(groups.map(({ severity }) => severity.estimate)).toEqual([
    expect.closeTo(1.5, 0),
    expect.closeTo(0.5, 0),
  ]);
  const printed = await text("audit", log, "--by", "arm", "--weights-out", path("weights.csv"));
  expect(printed).toContain("higher for \\u001b[2Jsteep");
  expect(printed).not.toContain("\u001b");
  const weights = readFileSync(path("weights.csv"), "utf8");
  expect(weights).toMatch(/^group,rank,exposure,exposureLow,exposureHigh,weight,source\n/);
  expect(weights).toContain("\n'=1+1,1,1,1,1,1,");
});

test("never writes weights over the log", async () => {
  const before = readFileSync(known);
  expect(await failure("audit", known, "--weights-out", known)).toContain("overwrite");
  expect(readFileSync(known).equals(before)).toBe(true);
});

test("says when the query or a score in the item key leaves no item moving", async () => {
  const rows = Array.from({ length: 400 }, (_, row) => ({
    query_id: row >> 1,
    item: (row + (row >> 1)) % 2,
    rank: 1 + (row % 2),
    click: Number(row % 4 === 0),
  }));
  const { severity, exposure } = await json("audit", csv("per-request.csv", rows));
  expect([severity.reason, exposure.message]).toEqual(["no-rank-variation", severity.message]);
  expect(severity.message).toMatch(/swapping neighbours.*anew under each query.*--feed/);
  expect((await json("audit", known, "--score", "rank")).severity.message).toMatch(
    /within one bucket of rank/,
  );
});

test("rejects a score under a random order", async () => {
  expect(await failure("audit", known, "--score", "rank", "--randomised")).toContain("--randomised");
});

test("says in the finding that the order was not random", async () => {
  const sorted = await simulated("declared.parquet", "position", "--sort-noise", 1, "--feeds", 8000);
  expect(await prose("audit", sorted, "--randomised")).toMatch(
    /at rank 2\. The order was declared random, but/,
  );
});

test("names the ranks that get no weight", async () => {
  const rows = Array.from({ length: 4000 }, (_, row) => ({
    item: row % 7,
    rank: 1 + (row % 5),
    click: Number(row % 5 < 3 && row % 3 === 0),
  }));
  const { stderr } = await feedaudit(
    "audit",
    csv("shallow.csv", rows),
    "--weights-out",
    path("shallow-weights.csv"),
  );
  expect(stderr).toContain("no weight at 2 of 5 ranks (4 to 5). A rank needs a click");
});
