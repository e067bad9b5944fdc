import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { simulate } from "@feedaudit/logs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { auditFiles, digestFiles, diversityFiles, evaluateFiles, judgeFiles, rerankFiles } from "../src/node";
import { figuresOf, rowsOf, scratch } from "./logs";

const { path, csv } = scratch();

function logOf(settings) {
  const simulation = simulate({
    model: "position",
    base: 0.3,
    catalogue: 12,
    feeds: 800,
    slots: 4,
    ...settings,
  });
  return rowsOf(simulation).map((row) => ({
    ...row,
    query: row.feed % 2,
    arm: row.feed % 2,
    topic: row.item % 3,
    model: row.item % 5,
    reversed: 5 - row.rank,
    propensity: 1 / 12,
  }));
}

test("every job doubts a given severity that is steeper than the clicks, and no other", async () => {
  const rows = logOf({ severity: 0.5 });
  const files = [csv("gentle.csv", rows)];
  await digestFiles({ files, viewpoint: "topic", out: path("gentle.digest") });
  const isDoubted = ({ assumptions }) => assumptions.some(({ code }) => code === "steeper-than-clicks");
  for (const job of [
    (severity) => evaluateFiles({ files, targetScore: "model", severity }),
    (severity) => judgeFiles({ files, out: path("gentle-judgments.csv"), severity }),
    (severity) => rerankFiles({ files, floor: 0.5, severity }),
    (severity) => diversityFiles({ files, severity }),
    (severity) => diversityFiles({ files: [path("gentle.digest")], severity }),
  ])
    expect([isDoubted(await job(1)), isDoubted(await job(0.5))]).toEqual([true, false]);

  // Clicks say nothing of ranks that were never served, and diversity does without a column that is no click.
  const changed = (name, change) => [
    csv(
      name,
      rows.map((row) => ({ ...row, ...change(row) })),
    ),
  ];
  for (const options of [
    { files: changed("moved.csv", (row) => ({ new_rank: row.reversed })), rank: "new_rank" },
    { files: changed("worded.csv", () => ({ click: "perhaps" })) },
  ])
    expect(isDoubted(await diversityFiles({ ...options, severity: 1 }))).toBe(false);
});

test("a saved curve is doubted if it is steeper than the clicks, and not if it fits them", async () => {
  const files = [csv("redesigned.csv", logOf({ severity: 0.3 }))];
  await digestFiles({ files, viewpoint: "topic", out: path("redesigned.digest") });
  const doubted = [];
  for (const severity of [1.2, 0.3]) {
    const exposure = path(`curve-${severity}.json`);
    const audit = await auditFiles({ files: [csv(`earlier-${severity}.csv`, logOf({ severity, seed: 2 }))] });
    await writeFile(exposure, JSON.stringify(audit));
    for (const { assumptions } of [
      await evaluateFiles({ files, targetScore: "model", exposure }),
      await rerankFiles({ files, floor: 0.5, exposure }),
      await judgeFiles({ files, exposure }),
      await diversityFiles({ files, exposure }),
      await diversityFiles({ files: [path("redesigned.digest")], exposure }),
    ])
      doubted.push(assumptions.some(({ code }) => code === "steeper-than-clicks"));
  }
  expect(doubted).toEqual([...Array(5).fill(true), ...Array(5).fill(false)]);

  // A good ranker steepens raw clicks enough to hide the change, but not each item's own.
  const ranked = [csv("ranked.csv", logOf({ severity: 0.5, sortNoise: 0.7, feeds: 4000 }))];
  const exposure = path("curve-1.2.json");
  const { assumptions } = await evaluateFiles({ files: ranked, targetScore: "model", exposure });
  expect(assumptions[0].message).toMatch(/severity of 0\.[45]\d would make them/);
});

test("crawlers are left out under a given severity too", async () => {
  const rows = logOf({ base: 0.05, catalogue: 50, slots: 10, feeds: 3000, sortNoise: 1 });
  const isCrawled = (row) => row.feed % 50 === 0;
  const crawled = [
    csv(
      "crawled.csv",
      rows.map((row) => (isCrawled(row) ? { ...row, click: 1 } : row)),
    ),
  ];
  const clean = [
    csv(
      "uncrawled.csv",
      rows.filter((row) => !isCrawled(row)),
    ),
  ];
  for (const costOf of [
    async (files) => (await evaluateFiles({ files, targetScore: "model", severity: 1 })).cost,
    async (files) => (await rerankFiles({ files, floor: 0.9, severity: 1 })).floors[0].cost,
  ])
    expect((await costOf(crawled)).estimate).toBeCloseTo((await costOf(clean)).estimate, 6);
});

test("under a model of readers, a few who differ widen the interval", async () => {
  // Ten readers stop at their first click. Half of them never click an odd item, and half never an even one.
  const rows = logOf({ model: "cascade", feeds: 4000 }).map((row) => ({
    ...row,
    click: row.item % 2 === row.feed % 2 ? row.click : 0,
    model: row.item % 2,
    person: row.feed % 10,
  }));
  const files = [csv("ten-readers.csv", rows)];
  const unnamed = await evaluateFiles({ files, targetScore: "model" });
  const named = await evaluateFiles({ files, targetScore: "model", reader: "person" });
  expect([unnamed.exposureSource, named.exposureSource]).toEqual(["reader-model", "reader-model"]);
  expect(named.cost.standardError).toBeGreaterThan(2 * unnamed.cost.standardError);
});

test("a re-ranking, by hand", async () => {
  // A click at rank 2 that moves to the top counts twice, and one that moves the other way counts half.
  const files = [
    csv("moves.csv", [
      { feed: 1, rank: 1, click: 1, to: 2 },
      { feed: 1, rank: 2, click: 1, to: 1 },
      { feed: 2, rank: 1, click: 0, to: 2 },
      { feed: 2, rank: 2, click: 1, to: 1 },
    ]),
  ];
  expect(await evaluateFiles({ files, targetRank: "to", severity: 1 })).toMatchObject({
    command: "evaluate",
    logged: { estimate: 1.5 },
    target: { estimate: expect.closeTo((0.5 + 2 + 2) / 2, 12) },
  });
});

test("a uniform policy, by hand, chooses among items and not pairs with the query", async () => {
  // Item a is served three times in four, and only b is clicked.
  const rows = Array.from({ length: 40 }, (_, row) => ({
    query: row % 5,
    ...(row % 4 ? { item: "a", click: 0, propensity: 0.75 } : { item: "b", click: 1, propensity: 0.25 }),
  }));
  expect(await evaluateFiles({ files: [csv("bandit.csv", rows)], target: "uniform" })).toMatchObject({
    naive: { estimate: 0.25 },
    ips: { estimate: expect.closeTo(0.5, 12) },
    source: { columns: { item: ["item"] } },
  });
});

test("every job gets the audit's exposure, or its refusal", async () => {
  const seen = new Set();
  const readers = fc.constantFrom({}, { model: "cascade" }, { shuffle: true });
  const someOptions = fc.constantFrom({}, { force: true }, { score: "model" }, { randomised: true });
  await fc.assert(
    fc.asyncProperty(fc.nat(), readers, someOptions, async (seed, settings, options) => {
      const given = { files: [csv("shared.csv", logOf({ seed, ...settings }))], ...options };
      const { exposure } = await auditFiles(given);
      const diversity = await diversityFiles({ ...given, viewpoint: "topic" });
      const value = await evaluateFiles({ ...given, targetRank: "reversed" });
      seen.add(exposure.status);
      if (exposure.status === "refused") {
        expect(diversity.exposed).toEqual({
          ...exposure,
          message: expect.stringContaining(exposure.message),
        });
        // Readers who stop have no exposure by rank, but their model can still price a re-ranking.
        if (value.status === "refused")
          expect(value).toMatchObject({ ...exposure, message: expect.stringContaining(exposure.message) });
        else expect([exposure.reason, value.exposureSource]).toEqual(["cascade-or-budget", "reader-model"]);
        return;
      }
      expect(figuresOf(diversity.attention).curve).toEqual(figuresOf(exposure).curve);
      expect(value.exposureSource).toBe(exposure.source);
      expect(value.assumptions).toEqual(expect.arrayContaining(exposure.assumptions));
    }),
    { numRuns: 12 },
  );
  expect(seen.size).toBe(2);
});

test.each([
  ["an audit by score", auditFiles, { score: "model" }],
  ["a re-ranking by score", evaluateFiles, { score: "model", targetRank: "reversed" }],
  ["a uniform policy", evaluateFiles, { target: "uniform" }],
  ["diversity", diversityFiles, { viewpoint: "topic", measure: "target" }],
  ["a digest by score", digestFiles, { score: "model", out: path("piped.digest") }],
])("a pipe gives what its file does: %s", async (name, job, options) => {
  const file = csv("whole.csv", logOf({ seed: 1 }));
  const pipe = path(name);
  execFileSync("mkfifo", [pipe]);
  const [piped] = await Promise.all([
    job({ files: [pipe], ...options }),
    writeFile(pipe, readFileSync(file)),
  ]);
  expect(piped.source.rows).toBe(3200);
  expect(figuresOf(piped)).toEqual(figuresOf(await job({ files: [file], ...options })));
});

test("a digest's report says what the file holds", async () => {
  const files = [csv("topics.csv", logOf({ seed: 1 }))];
  const out = path("topics.digest");
  expect(
    await digestFiles({ files, out, item: ["item"], viewpoint: "topic", by: "arm", suppress: 2 }),
  ).toMatchObject({
    bytes: readFileSync(out).length,
    keyed: false,
    cells: 2 * 12 * 4,
    minImpressions: 2,
    groupKeys: ["0", "1"],
    viewpointLabels: ["0", "1", "2"],
  });
});

test("stored counts refuse what needs rows, and say which option", async () => {
  const { out } = await digestFiles({
    files: [csv("plain.csv", logOf({ seed: 1 }))],
    out: path("plain.digest"),
  });
  const refuses = (job, options, message) =>
    expect(job({ files: [out], ...options })).rejects.toMatchObject({
      name: "DigestError",
      message: expect.stringMatching(message),
    });
  await refuses(auditFiles, { score: "model" }, /no rows.*score/);
  await refuses(evaluateFiles, { targetRank: "reversed" }, /no rows/);
  await refuses(evaluateFiles, { target: "uniform" }, /without propensities/);
  await refuses(diversityFiles, { floor: 0.5 }, /`floor` cannot apply/);
  await refuses(diversityFiles, {}, /no viewpoints.*`viewpoint`/);
});

test("a job stops with its signal's reason", async () => {
  const stop = new AbortController();
  const job = auditFiles({ files: [csv("stopped.csv", logOf({ seed: 1 }))], signal: stop.signal });
  stop.abort(new Error("Enough."));
  await expect(job).rejects.toThrow("Enough.");
});
