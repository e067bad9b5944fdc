import * as arrow from "apache-arrow";
import { describe, expect, test, vi } from "vitest";
import { AUDIT_NEEDS, foldFiles, type Needs, withLog, writeDigest } from "../../src";
import { expectRefusal, foldRows, jsonLines, pathFor, save, saveQuery } from "./samples";

// DuckDB reads the zone once, when it is first loaded.
vi.stubEnv("TZ", "Asia/Tokyo");

const GUESSED: Needs = { ...AUDIT_NEEDS, reader: "optional", time: "optional", score: "optional" };

/** A log with a feed for each of these values. */
const logWith = (header: string, values: unknown[]) =>
  save(
    "log.csv",
    `feed,item,rank,click,${header}\n${values.map((value, at) => `${at},a,1,0,${value}\n`).join("")}`,
  );
const typedLog = (column: string) =>
  saveQuery("log.parquet", `SELECT 1 feed, 1 item, 1 rank, 0 click, ${column}`);
const arrowLog = (columns: Record<string, arrow.Vector>) => {
  const one = arrow.makeVector(Int32Array.of(1));
  return save(
    "log.arrow",
    arrow.tableToIPC(new arrow.Table({ feed: one, item: one, rank: one, click: one, ...columns })),
  );
};
const arrowTimes = (micros: bigint) =>
  arrow.makeVector(
    arrow.makeData({ type: new arrow.TimestampMicrosecond(), data: BigInt64Array.of(micros) }),
  );

async function valuesOf(field: string, file: string, options = {}) {
  // Without feeds, a few rows come in the order of the file.
  const { rows } = await foldRows(file, { feed: [], ...options }, GUESSED);
  return rows.map((row) => row[field]);
}

describe("the reader", () => {
  test("is one hash for each id, in every format, and 0 where unknown", async () => {
    const file = logWith("User ID", ["7", " 7", "007", "a-long-reader-id", "", "NULL", "\\N"]);
    const [seven, padded, other, long, ...unknown] = await valuesOf("readers", file);
    expect([padded, new Set([0, seven, other, long]).size, unknown]).toEqual([seven, 4, [0, 0, 0]]);
    for (const id of ["7", "7::DOUBLE", "'7'", "7::UBIGINT"])
      expect(await valuesOf("readers", await typedLog(`${id} AS client_id`))).toEqual([seven]);
    expect(await valuesOf("readers", await typedLog("'nan'::DOUBLE AS client_id"))).toEqual([0]);
    const { source } = await foldRows(file, {}, GUESSED);
    expect(source).toMatchObject({
      columns: { reader: ["User ID"] },
      notes: [{ code: "blank-readers", count: 3 }],
    });
  });

  test("is not the feed's id, though it may be part of it", async () => {
    const file = logWith("user_id", [1, 2]);
    const readerFor = async (feed: string[]) =>
      (await foldRows(file, { feed }, GUESSED)).source.columns.reader;
    expect([await readerFor(["user_id"]), await readerFor(["user_id", "feed"])]).toEqual([
      undefined,
      ["user_id"],
    ]);
  });
});

describe("the time", () => {
  const MOMENT = Date.UTC(2025, 0, 31, 9, 30, 5, 123);

  test("is the same however it is written, on a machine that is not in UTC", async () => {
    const spellings = [
      ...["2025-01-31T09:30:05.123Z", "2025-01-31 09:30:05.123", " 2025-01-31 09:30:05.123999 UTC"],
      ...["2025-01-31T11:30:05.123+02:00", "2025-01-31 04:00:05.123 -0530", "2025-01-31 09:30:05.123+00"],
      ...[MOMENT / 1000, MOMENT, `${MOMENT}456`, `${MOMENT}000000`],
    ];
    expect(await valuesOf("times", logWith("timestamp", spellings))).toEqual(spellings.map(() => MOMENT));
    const natives = ["TIMESTAMP", "TIMESTAMP_NS", "TIMESTAMP_MS"].map(
      (type) => `'2025-01-31 09:30:05.123'::${type}`,
    );
    for (const value of [...natives, "'2025-01-31 10:30:05.123+01'::TIMESTAMPTZ", MOMENT, `${MOMENT}000000`])
      expect(await valuesOf("times", await typedLog(`${value} AS event_time`))).toEqual([MOMENT]);
    expect(await valuesOf("times", arrowLog({ time: arrowTimes(BigInt(MOMENT) * 1000n) }))).toEqual([MOMENT]);
    const whole = ["2025-01-31 09:30:05", "2025-01-31T09:30:05Z"];
    expect(await valuesOf("times", logWith("time", whole))).toEqual(whole.map(() => MOMENT - 123));
    const day = Date.UTC(2025, 0, 31);
    expect(await valuesOf("times", await typedLog("DATE '2025-01-31' AS date"))).toEqual([day]);
    expect(await valuesOf("times", logWith("date", ["2025-01-31", "", "NaT"]))).toEqual([day, NaN, NaN]);
  });

  test("counts seconds from any start only when named, and never from a date without dashes", async () => {
    expect(await valuesOf("times", logWith("time", [0, 1.5]), { time: "time" })).toEqual([0, 1500]);
    for (const value of ["20250131", "202501310930", "01/02/03", "2025-02-30", "infinity"]) {
      const reading = valuesOf("times", logWith("time", [value]), { time: "time" });
      await expect(reading).rejects.toThrow(/line 2: "time" is .*expected a time/);
    }
  });

  test.each([
    ["31/01/2026 14:05", "01/02/2026"],
    ["1/31/2026 2:05:00 PM", "2/1/2026 12:00 AM"],
    ["1/31/26 14:05", "2/1/26 0:00"],
    ["31.01.26 14:05:00", "01.02.26"],
    ["2026/01/31 14:05", "2026/2/1"],
    ["2026-01-31 2:05 PM", "2026-02-01T00:00:00Z"],
    ["31-Jan-2026 14:05", " 1 Feb 2026 "],
    ['"January 31, 2026, 14:05"', "2026-02-01"],
  ])("is read from %s, and the next day from %s in a file of its own", async (...texts) => {
    const files = texts.map((text) => logWith("time", [text]));
    const { groups } = await foldFiles(
      { files, feed: [] },
      { columns: { time: "required" }, start: () => [], add: (all, { times }) => all.push(...times) },
    );
    expect(groups[0].state.sort()).toEqual([Date.UTC(2026, 0, 31, 14, 5), Date.UTC(2026, 1, 1)]);
  });

  test("takes the order of day and month from any row, however late", async () => {
    const times = await valuesOf(
      "times",
      logWith("time", [...Array(300).fill("01/02/2026 0:00:01.5"), "", "02/13/2026"]),
    );
    expect(new Set(times)).toEqual(new Set([Date.UTC(2026, 0, 2) + 1500, NaN, Date.UTC(2026, 1, 13)]));
  });

  test.each([
    [["01/02/2026", "03/02/2026"], /line 2: .*may be day-month-year or month-day-year/],
    [["31/01/26"], /may be day-month-year or year-month-day/],
    [["30/01/2026", "31/01/2026", "01/31/2026"], /line 4: .*in day-month-year order/],
    [["30/01/2026", "31/01/2026", "31/01/26"], /line 4: .*in day-month-year order/],
  ])("is never guessed from %j", async (texts, message) => {
    const file = logWith("time", texts);
    await expect(valuesOf("times", file, { time: "time" })).rejects.toThrow(message);
    const { source } = await foldRows(file, {}, GUESSED);
    expect(source.notes).toMatchObject([{ code: "time-dropped", message: expect.stringMatching(message) }]);
  });

  test("is read in MIND's own way", async () => {
    const file = save("behaviors.tsv", "1\tU1\t11/12/2019 2:14:46 PM\tN9\tN1-0 N2-1\n");
    expect(await valuesOf("times", file)).toEqual([0, 1].map(() => Date.UTC(2019, 10, 12, 14, 14, 46)));
  });
});

test("where a row lists a feed, its reader and time stand for each entry", async () => {
  const file = save(
    "log.csv",
    "items,clicks,user_id,timestamp,score\na b,0 1,{ab-cd},2025-01-31 00:00:00,0.5 0.25\n",
  );
  const { rows } = await foldRows(file, { listSeparator: " " }, GUESSED);
  const [reader] = await valuesOf("readers", logWith("user_id", ["{ab-cd}"]));
  expect(rows).toMatchObject(
    [0.5, 0.25].map((scores) => ({ scores, readers: reader, times: Date.UTC(2025, 0, 31) })),
  );
  const named = await foldRows(file, { listSeparator: " ", reader: "user_id", time: "timestamp" }, GUESSED);
  expect(named.rows).toEqual(rows);
});

describe("a column that was only guessed", () => {
  const lists = (more: object) =>
    save("log.jsonl", jsonLines([{ items: ["a", "b"], clicks: [0, 1], ...more }]));
  const notUtf8 = Buffer.from("feed,item,rank,click,user_id\n1,a,1,0,caf\xe9\n", "latin1");
  const late =
    "SELECT i feed, 1 item, 1 rank, 0 click, if(i = 9000, 'high', '1') model_score FROM range(9999) t(i)";

  test.each([
    ["time", "holds durations", () => [logWith("time", [3, 12])], /line 2: "time" is "3"/],
    ["time", "counts days", () => [logWith("time", [46053.59])], /spreadsheet's day number/],
    ["time", "never ends", () => [arrowLog({ time: arrowTimes(2n ** 63n - 1n) })], /"infinity"/],
    [
      "time",
      "is in one file only",
      () => [logWith("ts", [1.7e9]), save("b.csv", "feed,item,rank,click\n9,a,1,0\n")],
      /b.csv has no/,
    ],
    ["score", "has a late word", async () => [await saveQuery("log.csv", late)], /line 9002/],
    ["score", "has a gap", () => [logWith("score", [1, ""])], /is empty/],
    ["score", "is a longer list", () => [lists({ scores: [1, 2, 3] })], /has 3 entries/],
    [
      "score",
      "is one for a feed",
      async () => [await saveQuery("a.parquet", "SELECT [1, 2] items, [0, 1] clicks, 1 score")],
      /each impression/,
    ],
    ["reader", "is one of two", () => [logWith("user_id,reader_id", ["1,2"])], /2 columns/],
    ["reader", "is a list", async () => [await typedLog("[1, 2] AS user_id")], /each impression/],
    ["reader", "is not UTF-8", () => [save("log.csv", notUtf8)], /decoded/],
  ])("is dropped with a note: a %s that %s", async (role, _, make, why) => {
    await withLog({ files: await make() }, async (log) => {
      const before = await log.counts();
      const { source } = await log.fold({ columns: GUESSED, start: () => 0, add: () => {} });
      expect(source).toEqual({
        ...before.source,
        notes: [{ code: `${role}-dropped`, message: expect.stringMatching(why) }],
      });
      expect(await log.findColumns(GUESSED)).toEqual(before.source.columns);
    });
  });

  test("goes alone, and hides no fault in another column", async () => {
    const { source } = await foldRows(logWith("user_id,time,ranker_score", ["1,soon,0.5"]), {}, GUESSED);
    expect(Object.keys(source.columns).slice(4)).toEqual(["score", "reader"]);
    const file = save("log.csv", "feed,item,rank,click,time\n1,a,1,maybe,soon\n");
    await expect(foldRows(file, {}, GUESSED)).rejects.toThrow(/"click" is "maybe"/);
  });

  test("is not one that an option gives another role", async () => {
    const { source } = await foldRows(logWith("model_score", [1]), { targetScore: "model_score" }, GUESSED);
    expect(source.columns.score).toBeUndefined();
  });

  test("may be all that a fold asks for", async () => {
    expect((await foldRows(logWith("score", ["high"]), {}, { score: "optional" })).rows).toHaveLength(1);
  });
});

describe("the planned rank", () => {
  const needs: Needs = { ...AUDIT_NEEDS, plannedRank: "optional" };
  const log = (rows: string) => save("log.csv", `feed,item,rank,click,planned_rank\n${rows}`);
  const read = async (rows: string, options: object = { plannedRank: "planned_rank" }) =>
    (await foldRows(log(rows), options, needs)).rows.map((row) => [row.ranks, row.plannedRanks].join());

  test("is read only when named, and counts from where the served ranks do", async () => {
    expect(await read("1,a,1,0,2\n1,b,2,0,1\n", {})).toEqual(["1,", "2,"]);
    expect(await read("1,a,1,0,2\n1,b,2,0,1\n")).toEqual(["1,2", "2,1"]);
    expect(await read("1,a,0,0,1\n1,b,1,0,0\n")).toEqual(["1,2", "2,1"]);
    await expect(read("1,a,1,0,1\n1,b,2,0,0\n")).rejects.toThrow(
      /line 3: "planned_rank" is 0, and the served/,
    );
  });

  test("is an option like any other role's", async () => {
    const file = log("1,a,1,0,1\n");
    await expectRefusal(file, { plannedRank: "" }, /^plannedRank/, "InputError");
    await expectRefusal(file, { plannedRank: "plan" }, /no column "plan". Check `plannedRank`/);
    const writing = writeDigest({ files: [file], plannedRank: "planned_rank", out: pathFor("log.digest") });
    await expect(writing).rejects.toThrow(/a digest does not keep it/);
  });
});

test("feeds have hashes that no format, row order or grouping changes", async () => {
  // Each item is served by one feed, so its text tells which feed a hash belongs to.
  const rows =
    "SELECT i // 3 AS feed, i AS item, i % 3 + 1 AS rank, 0 AS click, i // 3 % 2 AS arm FROM range(6000) t(i)";
  const hashes = async (file: string, options = {}) => {
    const { groups } = await foldFiles(
      { files: [file], feedHashes: true, itemTexts: true, ...options },
      {
        columns: AUDIT_NEEDS,
        start: (): number[] => [],
        add(feedOf, { feedOffsets, feedHashes, items }) {
          feedHashes.forEach((hash, feed) => {
            for (const item of items.subarray(feedOffsets[feed], feedOffsets[feed + 1])) feedOf[item] = hash;
          });
        },
      },
    );
    return groups
      .flatMap(({ state, itemTexts }) =>
        itemTexts[0].numbers.map((_, item) => [
          JSON.stringify(itemTexts.map(({ texts, numbers }) => texts[numbers[item]])),
          state[item],
        ]),
      )
      .sort();
  };
  const file = await saveQuery("log.parquet", rows);
  const expected = await hashes(file);
  expect(new Set(expected.map(([, feed]) => feed)).size).toBe(2000);
  expect(expected.filter(([, feed]) => feed < 2 ** 30).length / 6000).toBeCloseTo(0.25, 1);
  expect(await hashes(await saveQuery("log.csv", `${rows} ORDER BY hash(i)`))).toEqual(expected);
  expect(await hashes(file, { by: "arm" })).toEqual(expected);
  expect(Object.keys((await foldRows(file, {}, AUDIT_NEEDS)).rows[0]).sort()).toEqual([
    "clicks",
    "items",
    "ranks",
  ]);
});
