import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { createProgram } from "../src/program";
import { failure, json, prose, scratch, text } from "./feedaudit";

const { path, csv } = scratch();
const commands = createProgram({}).commands.map((command) => command.name());

test.each(commands)("%s --help has an example", async (name) => {
  expect(await text(name, "--help")).toContain(`Examples:\n  feedaudit ${name} `);
});

test.each([
  [["audit", "log.csv", "--alhpa", "0.1"], "unknown option '--alhpa'"],
  [["audit", "log.csv", "--alpha", "5"], "between 0 and 1"],
  [["audit", "missing.csv"], "missing.csv"],
  [["rank", "--relevance", "0.9,,0.1", "--slots", "4", "--floor", "0.5"], "--relevance"],
  [["rank", "--relevance", "0.9,-1", "--slots", "4", "--floor", "0.5"], "--relevance[1] is -1"],
  [["simulate", "position", "--min-slots", "20", "--out", "x.csv"], "--min-slots is 20"],
  [["sql", "--dialect", "oracle", "--table", "t"], "spark, postgres, duckdb"],
])("%o exits 2 with one message", async (args, message) => {
  expect(await failure(...args)).toContain(message);
});

test("a bad value is named with its file and line, as text", async () => {
  const log = csv("bad.csv", [
    { feed: 1, item: "a", rank: 1, click: 0 },
    { feed: 1, item: "b", rank: "\u009bsecond", click: 0 },
  ]);
  expect(await failure("audit", log)).toMatch(/^error: .*bad\.csv.*line 3.*\\u009bsecond.*\n$/);
});

test("rank gives the feed, its proof and its frontier", async () => {
  const problem = ["rank", "--relevance", "1,0.5", "--slots", 2, "--floor"];
  expect(await json(...problem, 0.9)).toMatchObject({ optimal: true, ranking: [0, 1], engagement: 1.25 });
  expect(await prose(...problem, 0.95, "--blind", "--frontier")).toMatch(
    /Cost against floor.*complies by burying/,
  );
  expect(await json(...problem, 0.95)).toMatchObject({ status: "refused", reason: "floor-unreachable" });
});

test("sql prints only the query", async () => {
  const flags = ["sql", "--dialect", "postgres", "--table", "logs.served"];
  expect((await text(...flags)).trim()).toBe((await json(...flags)).query.trim());
  expect(await text(...flags, "--no-feed")).not.toBe(await text(...flags));
});

test("the built binary runs a job, and sets its exit code", () => {
  const binary = (...args) => spawnSync(process.execPath, ["dist/bin.js", ...args], { encoding: "utf8" });
  expect(binary("simulate", "cascade", "--feeds", "2000", "--out", path("built.csv")).status).toBe(0);
  expect(JSON.parse(binary("audit", path("built.csv"), "--json").stdout).form.verdict).toBe(
    "cascade-or-budget",
  );
  expect(binary("audit").status).toBe(2);
});
