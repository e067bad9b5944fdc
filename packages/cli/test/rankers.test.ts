import { writeFileSync } from "node:fs";
import { simulate } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { failure, json, prose, rowsOf, scratch } from "./feedaudit";

const { path, csv } = scratch();
const simulation = simulate({
  model: "position",
  feeds: 6000,
  slots: 5,
  catalogue: 300,
  base: 0.2,
  sortNoise: 1,
});
const rows = rowsOf(simulation).map((row) => {
  const good = simulation.truth.qualities[row.item];
  return { ...row, good, bad: -good, from_one: 6 - row.rank, from_zero: 5 - row.rank };
});
const log = csv("log.csv", rows);
const posited = (...flags) => json("evaluate", ...flags, "--severity", 1);

function save(name: string, content: string | Buffer): string {
  writeFileSync(path(name), content);
  return path(name);
}

test("the best of several rankers is named, with every figure as a gain", async () => {
  const { targets, differences } = await json("evaluate", log, "--target-score", "bad,good");
  expect(targets.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual(["bad worse", "good better"]);
  expect(differences).toMatchObject([{ a: "bad", b: "good", verdict: "worse" }]);
  const words = await prose("evaluate", log, "--target-score", "bad,good");
  expect(words).toContain('"good" is best: it beats the served ranking, and also "bad".');
  expect(words).not.toMatch(/cost/i);
});

test("each column of ranks counts from where it does", async () => {
  const { differences } = await posited(log, "--target-rank", "from_one,from_zero");
  expect(differences[0].estimate).toBe(0);
});

test("scores in a file, by feed or by item alone, equal the same scores in a column", async () => {
  const { differences } = await posited(log, "--target-score", "good,bad");
  const byItem = [...new Map(rows.map(({ item, good, bad }) => [item, { item, good, bad }])).values()];
  const byFeed = csv(
    "by-feed.csv",
    rows.map(({ feed, item, good, bad }) => ({ feed, item, good, bad })),
  );
  for (const file of [byFeed, csv("by-item.csv", byItem)])
    expect((await posited(log, "--target-log", file, "--target-score", "good,bad")).differences).toEqual(
      differences,
    );
});

const search = csv(
  "search.csv",
  Array.from({ length: 60 }, (_, row) => ({
    feed: Math.floor(row / 3),
    query: row < 30 ? "030" : "30",
    item: ["007", "7", "é"][row % 3],
    rank: 1 + (row % 3),
    click: Number(row % 3 === 0),
  })),
);

test("a TREC run goes by score and then by falling id, whatever its ranks say, and its ids stay text", async () => {
  const run = save(
    "a.run",
    "\ufeff# made by hand\r\n030  Q0 007 1 2.0 x\r\n\r\n030\tQ0\t7 2 2 x more\r\n 030 Q0 é 3 1e1 x\r\n030 Q0 new 4 -5 x\r\n",
  );
  const { target, uncovered, unserved, name } = await posited(search, "--target-log", run);
  expect([name, uncovered.feeds, unserved.slots]).toEqual(["a.run", 10, 0]);
  expect(target.estimate).toBeCloseTo(1 / 3, 10);
  const other = save("b.run", "030 0 new 0 9 y\n030 0 007 0 8 y\n");
  const both = await posited(search, "--target-log", run, "--target-log", other);
  expect(both.targets[1]).toMatchObject({
    name: "b.run",
    target: { estimate: 0.5 },
    unserved: { slots: 10 },
  });
  expect(await posited(search, "--target-log", `${run},${other}`)).toEqual(both);
  expect((await posited(search, "--target-log", other, "--target-score", "score")).target.estimate).toBe(1);
  expect(
    await failure("evaluate", search, "--target-log", save("c.run", "1 Q0 a 1 2 x\n1 Q0 b 2\n")),
  ).toContain('"1 Q0 b 2"');
});

test("a target's file and the log each have their own flags", async () => {
  const latin = save("latin.txt", Buffer.from("030:é/007\n", "latin1"));
  const flags = [
    "--target-log",
    latin,
    "--target-columns",
    "query,item",
    "--target-delimiter",
    ":",
    "--target-list-separator",
    "/",
  ];
  expect((await posited(search, ...flags, "--target-encoding", "latin1")).target.estimate).toBe(0.5);
  expect(await failure("evaluate", search, ...flags, "--severity", 1)).toContain("--target-encoding");
  const lists = save("lists.txt", Buffer.from("030;é b;1 0\n".repeat(20), "latin1"));
  const ofLog = ["--columns", "query,item,click", "--list-separator", " ", "--encoding", "latin1"];
  const plain = csv("plain.csv", [
    { query: "030", item: "a b", rank: 1 },
    { query: "030", item: "é", rank: 2 },
  ]);
  expect((await posited(lists, ...ofLog, "--target-log", plain)).target.estimate).toBe(0.5);
});

test("a score fitted to the log is refused, and valued on the later period", async () => {
  const scored = (trainedUpTo: number) => {
    const [clicks, looks] = [{}, {}];
    for (const { item, click, rank } of rows.filter(({ feed }) => feed <= trainedUpTo)) {
      clicks[item] = (clicks[item] ?? 0) + click;
      looks[item] = (looks[item] ?? 0) + 1 / rank;
    }
    const dated = (feed) => (feed <= 3000 ? "2025-01-31T09:00:00Z" : "2025-02-01T09:00:00Z");
    return csv(
      "fitted.csv",
      rows.map((row) => ({
        ...row,
        timestamp: dated(row.feed),
        model: clicks[row.item] / looks[row.item] || 0,
      })),
    );
  };
  const { targets } = await json("evaluate", scored(6000), "--target-score", "model,good");
  expect(targets).toMatchObject([
    { reason: "fitted-to-log", message: expect.stringMatching(/"timestamp".*--where/) },
    { status: "ok" },
  ]);
  expect(await posited(scored(6000), "--target-score", "model", "--force")).toMatchObject({ forced: true });
  const later = await json(
    "evaluate",
    scored(3000),
    "--target-score",
    "model",
    "--where",
    "timestamp >= '2025-02-01'",
  );
  expect(later).toMatchObject({ status: "ok", feeds: 3000 });
});

test("a saved audit gives the same value and uncertainty as the log's own", async () => {
  const saved = save("audit.json", JSON.stringify(await json("audit", log)));
  const own = await json("evaluate", log, "--target-score", "good");
  const given = await json("evaluate", log, "--target-score", "good", "--exposure", saved);
  expect(given.cost.interval.low).toBeCloseTo(own.cost.interval.low, 8);
  expect(given.assumptions[0].code).toBe("saved-exposure");
});

test("with a posited severity, a log without usable items is valued, and says what was not checked", async () => {
  const blank = csv(
    "blank.csv",
    rows.slice(0, 500).map((row) => ({ ...row, item: "" })),
  );
  expect((await posited(blank, "--target-score", "good")).assumptions.at(-1).message).toContain(
    "could not be checked",
  );
});

test("queries are listed by their text", async () => {
  const queried = rows.map((row) => ({
    ...row,
    query: `q${row.feed % 3}`,
    mixed: [row.good, row.bad, -row.rank][row.feed % 3],
  }));
  const { gains, losses } = (await posited(csv("queried.csv", queried), "--target-score", "mixed")).queries;
  expect([gains, losses]).toMatchObject([
    [{ query: "q0", feeds: 2000 }],
    [{ query: "q1", verdict: "worse" }],
  ]);
});

test("an assumed severity that is steeper than the clicks themselves is doubted before the gain", async () => {
  const findingAt = (severity: number) =>
    prose("evaluate", log, "--target-score", "good", "--severity", severity);
  expect(await findingAt(2)).toMatch(/flatters any reordering.*--severity 1\.\d\d.*would have gone/);
  expect(await findingAt(3)).toMatch(/flatters any reordering.*would have gone/);
  expect(await findingAt(1)).not.toContain("flatters");
});
