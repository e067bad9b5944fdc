import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { simulate } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { failure, feedaudit, json, prose, rowsOf, scratch } from "./feedaudit";

const { path, csv } = scratch();
const SETTINGS = { model: "position", base: 0.3, catalogue: 12, feeds: 1200, slots: 5 };

/** A day of feeds for each of these settings. `worse` is a score that turns each feed upside down. */
function days(name, ...settings) {
  const rows = settings.flatMap(({ topics = 3, ...own }, day) =>
    rowsOf(simulate({ ...SETTINGS, seed: day + 1, ...own })).map((row) => ({
      ...row,
      feed: `${day}-${row.feed}`,
      timestamp: `2025-03-0${day + 1}T12:00:00Z`,
      topic: Math.floor(topics * ((row.item * 0.618 + row.feed * 0.377 * row.rank) % 1)),
      score: -row.rank,
      worse: -row.click - 0.1 * row.rank,
    })),
  );
  return csv(name, rows);
}

const week = days("week.csv", {}, {}, { severity: 0.3 }, {}, { shuffle: true });
const [calm, again, steep] = [{ seed: 11 }, { seed: 12 }, { severity: 1.6 }].map((own, at) =>
  days(`${at}.csv`, own),
);

async function saved(name, ...args) {
  writeFileSync(path(name), JSON.stringify(await json(...args)));
  return path(name);
}

const codeOf = async (...args) => (await feedaudit(...args)).code;

test("the odd day stands out, and a refused one is left out with its reason", async () => {
  const { groups, comparisons, refused } = await json("audit", week, "--every", "day");
  expect(groups.map(({ key }) => key)).toEqual([1, 2, 3, 4, 5].map((day) => `2025-03-0${day}`));
  expect(comparisons).toMatchObject([
    { figure: "severity", verdict: "differ", standOut: [{ key: "2025-03-03" }] },
  ]);
  const { low, high } = comparisons[0].standOut[0].difference.interval;
  expect([low < -0.7, high > -0.7]).toEqual([true, true]);
  expect(refused).toMatchObject([{ key: "2025-03-05", reason: "order-not-established" }]);
  const printed = await prose("audit", week, "--every", "day", "--html", path("week.html"));
  expect(printed).toContain("differs from day to day: it is lower for 2025-03-03.");
  expect(printed).toContain("order-not-established 2025-03-05. Clicks do not lean");
  expect(readFileSync(path("week.html"), "utf8").match(/<figure>/g)).toHaveLength(1);
});

test("groups on one saved curve can differ though their intervals overlap", async () => {
  const audit = await json("audit", calm);
  audit.exposure.uncertainty = { severityError: 0.5 };
  writeFileSync(path("vague.json"), JSON.stringify(audit));
  const log = days("topics.csv", {}, { topics: 2.3 });
  const [{ verdict, sharesCurve, values }] = (
    await json("diversity", log, "--every", "day", "--exposure", path("vague.json"))
  ).comparisons;
  expect(values[0].interval.low).toBeLessThan(values[1].interval.high);
  expect([verdict, sharesCurve]).toEqual(["differ", true]);
});

test.each([["evaluate", "--target-score", "item"], ["rerank", "--floor", 0.7], ["judge"]])(
  "%s compares its periods on a saved curve",
  async (command, ...flags) => {
    const exposure = await saved("curve.json", "audit", calm);
    const { comparisons } = await json(
      command,
      days("two.csv", {}, { seed: 1 }),
      ...flags,
      "--every",
      "day",
      "--exposure",
      exposure,
    );
    expect(comparisons).toMatchObject([{ sharesCurve: true, verdict: "inconclusive" }]);
  },
);

test("with --by as well, each value has its own periods compared", async () => {
  const log = days("four.csv", {}, {});
  const { groups, comparisons } = await json(
    "diversity",
    log,
    "--by",
    "click",
    "--every",
    "day",
    "--severity",
    1,
  );
  expect(groups.map(({ key }) => key)).toEqual([
    "0 2025-03-01",
    "0 2025-03-02",
    "1 2025-03-01",
    "1 2025-03-02",
  ]);
  expect(comparisons.map(({ within }) => within)).toEqual(["0", "1"]);
});

test("a refusal fails only on request, after every output is written", async () => {
  expect(await codeOf("audit", week, "--every", "day")).toBe(0);
  const page = path("failed.html");
  const { code, stdout, stderr } = await feedaudit(
    "audit",
    week,
    "--every",
    "day",
    "--fail-on",
    "refusal",
    "--json",
    "--html",
    page,
  );
  expect([code, existsSync(page)]).toEqual([3, true]);
  expect(JSON.parse(stdout).alerts.failures).toMatchObject([{ condition: "refusal", key: "2025-03-05" }]);
  expect(stderr).toContain('Failed on refusal in "2025-03-05": Clicks do not lean');
  expect(await codeOf("audit", calm, "--fail-on", "refusal")).toBe(0);
});

test("a worse verdict fails, and the same order does not", async () => {
  const evaluate = (score) =>
    codeOf("evaluate", calm, "--target-score", score, "--severity", 1, "--force", "--fail-on", "worse");
  expect([await evaluate("worse"), await evaluate("score")]).toEqual([4, 0]);
});

test("a floor is breached by the mean, or by a share of feeds, and the first condition sets the code", async () => {
  const watch = (...flags) =>
    codeOf("diversity", calm, "--severity", 1, "--fail-on", "floor", "--floor", ...flags);
  expect([await watch(0.95), await watch(0.4), await watch(0.4, "--max-under", 0)]).toEqual([5, 0, 5]);
  const both = (order) => codeOf("diversity", week, "--every", "day", "--floor", 0.95, "--fail-on", order);
  expect([await both("floor,refusal"), await both("refusal,floor")]).toEqual([5, 3]);
});

test("a change must pass both results' uncertainty, and a refused figure is said to be unchecked", async () => {
  const flags = ["--fail-on", "change", "--baseline", await saved("calm.json", "audit", calm)];
  expect([await codeOf("audit", again, ...flags), await codeOf("audit", steep, ...flags)]).toEqual([0, 6]);
  const { stdout, stderr } = await feedaudit("audit", week, "--every", "day", ...flags, "--json");
  expect(JSON.parse(stdout).alerts).toMatchObject({
    failures: [{ key: "2025-03-03" }],
    unchecked: [{ key: "2025-03-05" }],
  });
  expect(stderr).toContain("Could not check change");
});

test("a condition that can never be met is a usage error", async () => {
  const audit = await saved("other.json", "audit", calm);
  const rao = await saved(
    "rao.json",
    "diversity",
    calm,
    "--severity",
    1,
    "--measure",
    "rao",
    "--viewpoints",
    "0,1,2",
  );
  const refused = await saved("refused.json", "audit", days("shuffled.csv", { shuffle: true }));
  for (const [message, ...args] of [
    ["what audit can meet: refusal, change", "audit", calm, "--fail-on", "worse"],
    ["--floor is missing", "diversity", calm, "--fail-on", "floor"],
    ["--baseline is missing", "audit", calm, "--fail-on", "change"],
    ["none without --fail-on change", "audit", calm, "--baseline", audit],
    ["feedaudit diversity --json", "diversity", calm, "--fail-on", "change", "--baseline", audit],
    ["no figure like", "diversity", calm, "--severity", 1, "--fail-on", "change", "--baseline", rao],
    ["no estimate with an interval", "audit", calm, "--fail-on", "change", "--baseline", refused],
    ["column of dates", "sql", "--dialect", "duckdb", "--table", "logs", "--every", "day"],
  ])
    expect(await failure(...args)).toContain(message);
});

test("rank and plan take a saved curve", async () => {
  const file = await saved("steep.json", "audit", steep);
  const { severity, exposure } = JSON.parse(readFileSync(file, "utf8"));
  const problem = ["rank", "--relevance", "0.9,0.5,0.2", "--floor", 0.6, "--slots"];
  const { cost, intervals } = await json(...problem, 5, "--exposure", file);
  expect(cost).toBeCloseTo(
    (
      await json(
        ...problem,
        5,
        "--exposure",
        exposure.curve.map((point) => point.exposure),
      )
    ).cost,
    9,
  );
  expect([intervals.cost.low < cost, intervals.cost.high > cost]).toEqual([true, true]);
  expect(await failure(...problem, 6, "--exposure", file)).toContain("no exposure at rank 6");
  const { plan, severityFrom } = await json("plan", "--click-rate", 0.05, "--exposure", file);
  expect([severityFrom, plan.severity]).toEqual(["saved", expect.closeTo(severity.estimate, 6)]);
});

test("an experiment's column is pointed out until it is used", async () => {
  const log = path("swaps.csv");
  await json("simulate", "position", "--swaps", 0.5, "--feeds", 500, "--out", log);
  expect(await prose("audit", log)).toContain("pass --planned-rank planned_rank");
  expect(await prose("audit", log, "--planned-rank", "planned_rank")).not.toContain("If this log is a swap");
});
