import { simulate } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { failure, json, prose, rowsOf, scratch, text } from "./feedaudit";

const { path, csv, simulated } = scratch();
const relevance = [0.8, 0.6, 0.4, 0.2];
const rows = rowsOf(simulate({ model: "ranked", relevance, feeds: 10_000 })).map((row) => ({
  ...row,
  worst_first: 4 - row.item,
  model: relevance[row.item],
}));
const log = csv("ranked.csv", rows);

test("the interval of a re-ranking holds its true value", async () => {
  const { target, verdict } = await json("evaluate", log, "--target-rank", "worst_first");
  const truth = 0.2 + 0.4 / 2 + 0.6 / 3 + 0.8 / 4;
  expect([target.interval.low < truth, truth < target.interval.high, verdict]).toEqual([true, true, "worse"]);
  expect(await prose("evaluate", log, "--target-score", "model")).toContain(
    '"model" would have earned more clicks',
  );
});

test("a target in its own file equals the same target in a column", async () => {
  const targets = csv(
    "targets.csv",
    rows.map(({ feed, item, worst_first }) => ({ feed, item, rank: worst_first })),
  );
  const costOf = async (...target) => (await json("evaluate", log, ...target, "--severity", 1)).cost.estimate;
  expect(await costOf("--target-log", targets)).toBeCloseTo(await costOf("--target-rank", "worst_first"), 10);
});

test("feeds that only the log or only the target log holds are left out", async () => {
  const targetOf = (name, kept) =>
    csv(
      name,
      kept.map(({ feed, item, worst_first }) => ({ feed, item, rank: worst_first })),
    );
  const evaluate = (...flags) => json("evaluate", log, "--severity", 1, ...flags);
  const halfLog = ["--where", "feed <= 5000"];
  const { cost } = await evaluate("--target-rank", "worst_first", ...halfLog);
  const half = targetOf(
    "half.csv",
    rows.filter(({ feed }) => feed <= 5000),
  );
  const partial = await evaluate("--target-log", half);
  const wider = await evaluate("--target-log", targetOf("whole.csv", rows), ...halfLog);
  for (const result of [partial, wider]) expect(result.cost.interval.low).toBeCloseTo(cost.interval.low, 10);
  expect(await prose("evaluate", log, "--target-log", half)).toContain("leaves out 5,000 feeds (50.0%)");
  expect(wider.source.notes).toContainEqual(
    expect.objectContaining({ code: "targets-outside-log", count: 20_000 }),
  );
});

test("a query's unserved slot counts once for each of its feeds, in each group", async () => {
  const queries = csv(
    "by-query.csv",
    [..."aabbbbcc"].map((query, feed) => ({ feed, query, item: "x", rank: 1, click: 1, arm: feed % 2 })),
  );
  const targets = csv("query-targets.csv", [
    { query: "a", item: "x", rank: 1 },
    { query: "b", item: "new", rank: 1 },
    { query: "z", item: "new", rank: 1 },
  ]);
  const { groups } = await json("evaluate", queries, "--target-log", targets, "--severity", 1, "--by", "arm");
  const expected = { feeds: 3, uncovered: { feeds: 1 }, unserved: { slots: 2 }, notShown: { blankFeeds: 0 } };
  expect(groups).toMatchObject([expected, expected]);
});

test("--target-rank names a target log's column, and scores there are explained", async () => {
  const named = await json(
    "evaluate",
    log,
    "--target-log",
    log,
    "--target-rank",
    "worst_first",
    "--severity",
    1,
  );
  expect(named.verdict).toBe("worse");
  const scores = csv("scores.csv", [{ feed: 1, item: 0, score: 0.3 }]);
  expect(await failure("evaluate", log, "--target-log", scores)).toContain(
    "or its scores with --target-score",
  );
});

test("a target rank twice in a feed is named as it was written", async () => {
  const tiedAt = (rank) => {
    const file = csv(
      "tied.csv",
      [2, rank, rank].map((to, item) => ({ feed: 1, item, rank: item + 1, click: 1, to })),
    );
    return failure("evaluate", file, "--target-rank", "to");
  };
  expect(await tiedAt(0)).toMatch(/tied.csv: "to" is 0 on two rows.*leave it empty/s);
  expect(await tiedAt(1)).toMatch(/tied.csv: "to" is 1 on two rows.*its own rank/s);
});

test("a column that covers half the feeds is refused, and a top two is not", async () => {
  const file = csv(
    "partial.csv",
    rows.map((row) => ({
      ...row,
      half: row.feed % 2 ? row.item + 1 : "",
      top: row.item < 2 ? row.item + 1 : "",
    })),
  );
  expect(await prose("evaluate", file, "--target-rank", "half")).toContain(
    "5,000 of 10,000 feeds have no target rank",
  );
  expect(await prose("evaluate", file, "--target-rank", "top")).toContain("50.0% of the served rows");
});

test("a uniform policy chooses among items, whatever the query", async () => {
  const bandit = csv(
    "queries.csv",
    Array.from({ length: 60 }, (_, row) => ({
      query_id: row % 3,
      item: row % 2,
      rank: 1,
      click: row % 2,
      propensity: 0.5,
    })),
  );
  expect(await json("evaluate", bandit, "--target", "uniform")).toMatchObject({
    ips: { estimate: 0.5 },
    meanWeight: 1,
  });
  expect(await prose("evaluate", bandit, "--target", "uniform")).toContain(
    "one click there moves IPS by 0.0167, or 3.3%",
  );
});

test("a log that fails a gate is refused as a whole", async () => {
  const shuffled = await simulated("shuffled.parquet", "position", "--shuffle", "--feeds", 5000);
  expect(await json("evaluate", shuffled, "--target-rank", "rank")).toMatchObject({
    status: "refused",
    reason: "order-not-established",
  });
});

test("under a cascade the served order costs nothing, and no severity is swept", async () => {
  const cascade = await simulated("cascade.parquet", "cascade", "--feeds", 2000);
  const words = await prose("evaluate", cascade, "--target-rank", "rank");
  expect(words).toMatch(/depends on the rows above.*a change of 0\.0%/);
  expect(words).not.toContain("severit");
});

test("a uniform policy is worth the mean relevance", async () => {
  const bandit = await simulated("bandit.parquet", "logged", "--relevance", relevance.join());
  const { ips, snips, naive } = await json("evaluate", bandit, "--target", "uniform");
  for (const { interval } of [ips, snips])
    expect([interval.low < 0.5, interval.high > 0.5]).toEqual([true, true]);
  expect(naive.interval.low).toBeGreaterThan(0.55);
  expect(await prose("evaluate", bandit, "--target", "uniform")).toContain("Effective sample");
});

test("says what is missing or at odds", async () => {
  expect(await failure("evaluate", log)).toContain("--target-rank");
  expect(await failure("evaluate", log, "--target", "uniform")).toContain("--propensity");
  expect(await failure("evaluate", log, "--target", "uniform", "--target-rank", "rank")).toContain(
    '--target-rank is "rank"; expected none with --target,',
  );
  await text("digest", log, "--out", path("counts.digest"));
  expect(await failure("evaluate", path("counts.digest"), "--target-rank", "worst_first")).toContain(
    "no rows",
  );
  expect(await failure("evaluate", path("counts.digest"), "--target", "uniform")).toContain(
    "without propensities",
  );
});
