import { simulate, tallyLog } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { writeDigest } from "../../read/src";
import { openWarehouse } from "../../read/test/stored/duckdb-warehouse";
import { auditLog, auditTally } from "../src";
import { auditFiles, digestFiles } from "../src/node";
import { figuresOf, rowsOf, scratch } from "./logs";

const { path, csv } = scratch();
const { run, exportTally } = await openWarehouse();
const flawed = (flaws) =>
  simulate({
    model: "position",
    seed: 1,
    severity: 1,
    base: 0.1,
    feeds: 12_000,
    slots: 10,
    catalogue: 100,
    ...flaws,
  });
const personalised = flawed({ affinity: 0.6 });

async function digestOf(simulation, options) {
  const files = [csv("rows.csv", rowsOf(simulation))];
  return (await digestFiles({ files, out: path("rows.digest"), ...options })).out;
}

async function auditExport(rows, options = {}) {
  await run(`CREATE OR REPLACE TABLE log AS FROM '${csv("rows.csv", rows)}'`);
  return auditFiles({ files: [await exportTally(path("tally.parquet"), options)] });
}

function expectTruth({ severity: { interval } }) {
  expect([interval.low < 1, interval.high > 1]).toEqual([true, true]);
}

test("a personalised log's digest is corrected as the log is", async () => {
  const audit = await auditFiles({ files: [await digestOf(personalised)] });
  expect(audit.corrections).toEqual(["rivals"]);
  expect(figuresOf(audit)).toEqual(figuresOf(auditLog({ log: personalised.log })));
  expectTruth(audit);
});

test("where suppression withholds the rivals, the flaw is still found, and severity refused", async () => {
  const audit = await auditFiles({
    files: [
      await digestOf(personalised, { suppress: Math.ceil(tallyLog(personalised.log).totals.clicks / 30) }),
    ],
  });
  expect(audit).toMatchObject({
    flaws: { company: { verdict: "found" } },
    severity: { reason: "rank-confounded" },
  });
});

test("counts without the sums show those checks as untested", () => {
  expect(auditTally({ tally: tallyLog(personalised.log) }).flaws.company.reason).toBe("counts-missing");
});

test("counts that cannot show returning readers say so", async () => {
  const { log } = flawed({ feeds: 1000 });
  const unusual = rowsOf({ log }).map((row) => ({ ...row, who: row.feed % 20 }));
  const assumes = ({ severity }) => severity.assumptions.some(({ code }) => code === "readers-unknown");
  expect(assumes(auditTally({ tally: tallyLog(log) }))).toBe(true);
  expect(assumes(await auditExport(unusual))).toBe(true);
  expect(assumes(await auditExport(unusual, { reader: "who" }))).toBe(false);
});

test("a digest leaves crawlers out, and says so", async () => {
  const simulation = flawed({ crawlers: 0.01 });
  const audit = await auditFiles({ files: [await digestOf(simulation)] });
  const expected = auditLog({ log: simulation.log });
  expect(audit.source.notes).toMatchObject([{ code: "crawlers", count: expected.flaws.crawlers.feeds }]);
  expect(audit.severity.estimate).toBeCloseTo(expected.severity.estimate, 6);
  expectTruth(audit);
});

test("a personalised log's export is corrected as the log is", async () => {
  const audit = await auditExport(rowsOf(personalised));
  const { severity } = auditLog({ log: personalised.log });
  expect(audit.corrections).toEqual(["rivals"]);
  expect(audit.severity.estimate).toBeCloseTo(severity.estimate, 4);
  expect(audit.severity.standardError).toBeCloseTo(severity.standardError, 4);
});

const longFeed = Array.from({ length: 2000 }, (_, slot) => ({
  feed: 0,
  item: slot % 100,
  rank: slot + 1,
  click: slot % 2,
}));
test.each([
  ["click every row", rowsOf(flawed({ crawlers: 0.01 }))],
  ["read one long feed", [...rowsOf(flawed({})), ...longFeed]],
])("an export with crawlers that %s is refused, and its advice gives the true severity", async (_, rows) => {
  const { reason, message } = (await auditExport(rows)).severity;
  expect(reason).toBe("crawlers");
  const advice = [...message.matchAll(/`(max\w+): (\d+)`/g)].map(([, name, limit]) => [name, Number(limit)]);
  expectTruth(await auditExport(rows, Object.fromEntries(advice)));
});

test("readers who return widen the interval of a digest, an export and merged shards as they do the log's", async () => {
  const simulation = flawed({ readers: 20, severitySpread: 0.3 });
  const rows = rowsOf(simulation).map((row, at) => ({ ...row, user_id: simulation.readers[at] }));
  const keyFile = csv("key.csv", [{ secret: "0123456789abcdefghij" }]);
  const digest = async (name, some) =>
    (await digestFiles({ files: [csv(`${name}.csv`, some)], out: path(`${name}.digest`), keyFile })).out;
  const widthOf = async (...files) => {
    const { low, high } = (await auditFiles({ files })).severity.interval;
    return high - low;
  };
  const ofLog = await widthOf(csv("readers.csv", rows));
  expect(ofLog).toBeGreaterThan(
    2 *
      (await widthOf(
        csv(
          "anonymous.csv",
          rows.map(({ user_id, ...row }) => row),
        ),
      )),
  );
  expect((await widthOf(await digest("whole", rows))) / ofLog).toBeCloseTo(1, 4);
  await writeDigest({ files: [csv("bare.csv", rows)], out: path("bare.digest") });
  expect((await widthOf(path("bare.digest"))) / ofLog).toBeCloseTo(1, 4);
  const { interval, assumptions } = (await auditExport(rows)).severity;
  expect((interval.high - interval.low) / ofLog).toBeCloseTo(1, 4);
  expect(assumptions.map(({ code }) => code)).not.toContain("readers-unknown");
  const halves = [];
  for (const half of [0, 1])
    halves.push(
      await digest(
        `half-${half}`,
        rows.filter(({ feed }) => feed % 2 === half),
      ),
    );
  const merged = (await widthOf(...halves)) / ofLog;
  expect(merged).toBeGreaterThan(0.9);
  expect(merged).toBeLessThan(1.25);
});
