import { readFileSync } from "node:fs";
import { simulate } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { failure, json, prose, rowsOf, scratch, text } from "./feedaudit";

const { path, csv } = scratch();
const entropy = (share) => -share * Math.log2(share) - (1 - share) * Math.log2(1 - share);

const feed = (id, topics, clicked) =>
  [...topics].map((topic, slot) => ({
    feed: id,
    item: `00${slot}`,
    rank: slot + 1,
    click: Number(slot + 1 === clicked),
    topic,
    pctr: 3 - slot,
  }));
const smallRows = [...feed("a", "xxy", 2), ...feed("b", "xxx", 1), ...feed("c", "xyx", 1)];
const small = csv("small.csv", smallRows);
const BY_HAND = ["--score", "pctr", "--viewpoint", "topic", "--severity", 1];

const relevance = [0.8, 0.7, 0.6, 0.3, 0.25, 0.2];
const withTopics = (options) =>
  rowsOf(simulate({ relevance, feeds: 6000, ...options })).map((row) => ({
    ...row,
    topic: row.item < 3 ? "liked" : "other",
    pctr: relevance[row.item],
  }));
const rows = withTopics({ model: "ranked" });
const log = csv("topics.csv", rows);
const ROLES = ["--score", "pctr", "--viewpoint", "topic"];

test("three feeds, by hand", async () => {
  // Feed a lifts y to second place, so its click falls from rank 2 to 3 and keeps 2/3. Feed b holds one topic.
  const result = await json("rerank", small, ...BY_HAND, "--floor", 0.8, "--out", path("small-out.csv"));
  expect(result.served.exposed).toBeCloseTo((entropy(2 / 11) + entropy(3 / 11)) / 3, 9);
  expect(result.byScore).toBeUndefined();
  expect(result.floors).toMatchObject([
    {
      exposed: expect.closeTo((2 * entropy(3 / 11)) / 3, 9),
      servedBelow: 2,
      changed: 1,
      unreachable: 1,
      cost: { estimate: expect.closeTo(1 / 9, 9) },
    },
  ]);
  expect(readFileSync(path("small-out.csv"), "utf8").split("\n").slice(0, 4)).toEqual([
    "feed,item,rank,click,topic,pctr,new_rank",
    "a,000,1,0,x,3,1",
    "a,001,2,1,x,2,3",
    "a,002,3,0,y,1,2",
  ]);
});

test("scores that were fitted to the log get new orders, and no cost", async () => {
  const simulation = simulate({
    model: "position",
    feeds: 4000,
    slots: 5,
    catalogue: 400,
    base: 0.2,
    sortNoise: 1,
  });
  const served = rowsOf(simulation);
  const [clicks, looks] = [{}, {}];
  for (const { item, click, rank } of served) {
    clicks[item] = (clicks[item] ?? 0) + click;
    looks[item] = (looks[item] ?? 0) + 1 / rank;
  }
  const scored = csv(
    "fitted.csv",
    served.map((row) => ({
      ...row,
      topic: row.item % 3,
      fitted: clicks[row.item] / looks[row.item],
      honest: simulation.truth.qualities[row.item],
    })),
  );
  const command = (score, ...flags) => [
    "rerank",
    scored,
    "--score",
    score,
    "--viewpoint",
    "topic",
    "--floor",
    0.5,
    ...flags,
  ];
  for (const flags of [[], ["--severity", 1]]) {
    expect((await json(...command("honest", ...flags))).floors[0].cost.status).toBe("ok");
    const [{ cost, changed }] = (await json(...command("fitted", ...flags))).floors;
    expect(cost).toMatchObject({ reason: "fitted-to-log", message: expect.stringContaining("--where") });
    expect(changed).toBeGreaterThan(0);
  }
  expect(await prose(...command("fitted", "--severity", 1, "--force"))).toMatch(
    /Forced past.*fitted to this log/,
  );
});

test("the cost is the true one, and evaluate and diversity agree on the written ranks", async () => {
  const out = path("reranked.csv");
  const { floors, byScore } = await json("rerank", log, ...ROLES, "--floor", 0.99, "--out", out);
  const [{ cost }] = floors;
  const newRanks = readFileSync(out, "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => Number(line.split(",").at(-1)));
  const earned = (rankOf) => rows.reduce((sum, row, at) => sum + row.pctr / rankOf(row, at), 0);
  const truth = 1 - earned((_, at) => newRanks[at]) / earned((row) => row.rank);
  expect(cost.interval.low).toBeLessThan(truth);
  expect(cost.interval.high).toBeGreaterThan(truth);
  expect(cost.estimate).toBeGreaterThan(byScore.cost.estimate);
  const underTruth = await json("diversity", out, "--rank", "new_rank", ...BY_HAND.slice(2));
  expect(floors[0].interval.low).toBeLessThan(underTruth.exposed.mean);
  expect(floors[0].interval.high).toBeGreaterThan(underTruth.exposed.mean);
  expect(cost).toMatchObject(
    (await json("evaluate", out, "--target-rank", "new_rank", "--score", "pctr")).cost,
  );

  const [posited] = (await json("rerank", log, ...BY_HAND, "--floor", 0.99, "--out", out)).floors;
  const after = await json("diversity", out, "--rank", "new_rank", ...BY_HAND.slice(2), "--floor", 0.99);
  expect(after.exposed.mean).toBeCloseTo(posited.exposed, 9);
  expect(posited.interval.low).toBeCloseTo(after.exposed.interval.low, 9);
  expect(after.belowFloor.exposed).toBe(0);
  expect(await failure("diversity", out, "--rank", "new_rank", "--viewpoint", "topic")).toMatch(
    /--severity.*no click was made/s,
  );
});

test("readers who stop are valued by their model, as evaluate values them", async () => {
  const stopping = csv("stopping.csv", withTopics({ model: "ranked", stop: 0.8 }));
  const out = path("stopping.parquet");
  const { attention, floors } = await json("rerank", stopping, ...ROLES, "--floor", 0.8, "--out", out);
  expect(attention.source).toBe("reader-model");
  const { cost } = await json("evaluate", out, "--target-rank", "new_rank", "--score", "pctr");
  expect(floors[0].cost.estimate).toBeCloseTo(cost.estimate, 3);
});

test("several floors give a frontier, a column each, and a page", async () => {
  const flags = ["--floor", "0.9,0.5,0.8", "--out", path("frontier.csv"), "--html", path("frontier.html")];
  expect(await prose("rerank", small, ...BY_HAND, ...flags)).toMatch(
    /Floor 0\.5.*Floor 0\.8.*Floor 0\.9.*1 of 3 feeds cannot meet/,
  );
  expect(readFileSync(path("frontier.csv"), "utf8")).toContain(
    "pctr,new_rank_0_5,new_rank_0_8,new_rank_0_9\n",
  );
  expect(readFileSync(path("frontier.html"), "utf8")).toContain("What the floor costs in clicks");
});

test("the order of rows changes nothing", async () => {
  const scattered = csv(
    "scattered.csv",
    smallRows.toSorted((one, other) => other.rank - one.rank),
  );
  const floorsOf = async (file) =>
    (await json("rerank", file, ...BY_HAND, "--floor", 0.8, "--out", path("any.csv"))).floors;
  expect(await floorsOf(scattered)).toEqual(await floorsOf(small));
});

test("without clicks it gives diversity and no cost, and without exposure a way through", async () => {
  const unclicked = csv(
    "unclicked.csv",
    smallRows.map(({ click, ...row }) => row),
  );
  const { floors } = await json("rerank", unclicked, ...BY_HAND, "--floor", 0.8);
  expect(floors).toMatchObject([{ changed: 1, cost: { status: "refused", reason: "counts-missing" } }]);
  expect(await prose("rerank", small, ...ROLES, "--floor", 0.8)).toMatch(/cannot be re-ranked.*--severity/);
});

test("without a score, the order served is the one preferred", async () => {
  const unscored = csv(
    "unscored.csv",
    smallRows.map(({ pctr, ...row }) => row),
  );
  const result = await json("rerank", unscored, ...BY_HAND.slice(2), "--floor", 0.8);
  expect(result.floors).toEqual((await json("rerank", small, ...BY_HAND, "--floor", 0.8)).floors);
  expect(result.assumptions.map(({ code }) => code)).toContain("served-order-as-score");
});

test("an assumed severity that is steeper than the clicks leads the finding", async () => {
  const flat = csv("flat.csv", withTopics({ model: "ranked", severity: 0.2, exploration: 100, feeds: 500 }));
  const flags = [...ROLES, "--floor", 0.9, "--severity"];
  expect(await prose("rerank", flat, ...flags, 1)).toMatch(
    /does not fit these clicks.*try --severity 0\.[12]/,
  );
  expect(await prose("rerank", flat, ...flags, 0.2)).toMatch(/floor of 0\.9, at a severity of 0\.2,/);
});

test("bad input gets one message", async () => {
  expect(await failure("rerank", small, ...BY_HAND, "--floor", 70)).toContain("from 0 to 1");
  expect(await failure("rerank", small, ...BY_HAND, "--floor", 0.7, "--measure", "rao")).toContain(
    "--viewpoints",
  );
  expect(await failure("rerank", small, ...BY_HAND, "--floor", 0.7, "--out", small)).toContain("small.csv");
});

test("rank takes names for its viewpoints", async () => {
  const problem = ["rank", "--relevance", "0.9,0.2", "--slots", 3, "--floor", 0.8, "--viewpoints"];
  expect(await text(...problem, "left,right")).toContain("left, right, left (top first)");
  for (const names of ["left", "left,left", "a,b,c"])
    expect(await failure(...problem, names)).toContain("2 different names");
});
