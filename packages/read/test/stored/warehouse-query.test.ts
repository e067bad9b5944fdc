import { readFileSync } from "node:fs";
import { DIALECTS, tallyQuery } from "@feedaudit/digest";
import { suppressSmallCells } from "@feedaudit/logs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { viewpointEntries } from "../../../digest/src/counts/viewpoints";
import {
  arbitraryFeeds,
  arbitraryShape,
  cellsByItem,
  comparable,
  tallyFeeds,
} from "../../../digest/test/counts/logs";
import { readCounts } from "../../src";
import { openWarehouse } from "./duckdb-warehouse";
import { temporaryFolder } from "./folder";

const { path } = temporaryFolder();
const { run, exportTally } = await openWarehouse();
const read = async (options) => readCounts({ files: [await exportTally(path("tally.csv"), options)] });

test("the query gives the TypeScript tally", async () => {
  const settings = fc.record({
    suppress: fc.constantFrom(1, 1, 2),
    fromZero: fc.boolean(),
    name: fc.constantFrom("tally.csv", "tally.parquet"),
  });
  await fc.assert(
    fc.asyncProperty(
      arbitraryFeeds,
      arbitraryShape,
      settings,
      async (some, shape, { suppress, fromZero, name }) => {
        const feeds = [...some, [{ item: 0, rank: 1, click: 0, displayed: 1 }]];
        const rows = feeds.flatMap((rows, feed) =>
          rows.map(
            (row) =>
              `(${[feed, row.item % 2, row.item >> 1, row.rank - Number(fromZero), row.click, row.displayed]})`,
          ),
        );
        const out = await exportTally(path(name), {
          columns: "feed, query, document, rank, click, seen",
          values: rows.sort().join(),
          item: ["query", "document"],
          feed: shape.hasFeeds ? undefined : [],
          displayed: shape.hasDisplayed ? "seen" : undefined,
          suppress,
        });
        const [{ key, tally }] = (await readCounts({ files: [out] })).groups;
        const expected = suppressSmallCells({ tally: tallyFeeds(feeds, shape), minImpressions: suppress });
        expect(key).toBe(null);
        expect(cellsByItem(tally)).toEqual(cellsByItem(expected));
        expect({ ...tally, cells: null, company: undefined }).toEqual({ ...expected, cells: null });
      },
    ),
    { numRuns: 25 },
  );
});

test("a table and its file give the same groups and notes, whatever the values' types", async () => {
  const options = { displayed: "seconds", minDisplayed: 1.5, by: "arm", where: "item <> 'ad'" };
  const fromTable = await read({
    columns: "feed, item, rank, click, seconds, arm",
    values: `(1, '007', 0.0, 'YES', 2.5, '10'), (1, '7', 2, '3', 1.5, '10'), (1, 'ad', 1, 'yes', 9, '10'),
      (1, '7', 0, NULL, NULL, '9'), (2, '7 ', 1, ' t', 1.4, '9'), (3, '7', 1, 'NA', 0, NULL), (4, ' 7', 1, 'y', 0, ' ')`,
    ...options,
  });
  const file = path("log.csv");
  await run(`COPY log TO '${file}'`);
  const fromFile = await readCounts({ files: [file], ...options });
  expect(fromTable.groups.map(({ key }) => key)).toEqual(["9", "10", ""]);
  expect(comparable(fromTable.groups)).toEqual(comparable(fromFile.groups));
  expect(fromTable.source.notes.map(({ code }) => code)).toEqual([
    ...fromFile.source.notes.map(({ code }) => code),
    "no-reader",
    "min-displayed",
  ]);
  expect(fromTable.source.notes[2]).toMatchObject({ code: "blank-clicks", count: 2 });
});

test("viewpoints are counted by rank, and suppression leaves them whole", async () => {
  const { groups } = await read({
    columns: "feed, item, rank, click, side",
    values: "(1, 1, 0, 0, 'right'), (1, 2, 1, 1, 'left'), (2, 3, 0, 0, 'right'), (2, 4, 1, 0, 'right')",
    viewpoint: "side",
    suppress: 5,
  });
  expect(groups[0].tally.totals).toEqual({ impressions: 4, clicks: 1, items: 4 });
  expect(viewpointEntries(groups[0].viewpointCounts)).toEqual([
    { label: "left", rank: 2, impressions: 1 },
    { label: "right", rank: 1, impressions: 2 },
    { label: "right", rank: 2, impressions: 1 },
  ]);
});

test("the export is the same whatever the ids, so it holds nothing of them", async () => {
  const exported = async (id) => {
    const rows = [1, 2, 3, 4, 5, 6].flatMap((feed) =>
      [1, 2].map((rank) => `(${id(feed)}, ${id((feed * rank) % 5)}, ${rank}, ${feed % 2})`),
    );
    return readFileSync(await exportTally(path("tally.csv"), { values: rows.join() }), "utf8");
  };
  expect(await exported((number) => `'secret-${9 - number}'`)).toBe(await exported((number) => number));
});

test.each([
  ["(NULL, 2, 2, 0, 1, 'a')", /1 row has no feed id/],
  ["(1, NULL, 2, 0, 1, 'a'), (1, NULL, 3, 0, 1, 'a')", /2 rows have no item id/],
  [
    "(1, 2, NULL, 0, 1, 'a'), (1, 2, 1.5, 0, 1, 'a'), (1, 2, -1, 0, 1, 'a'), (1, 2, 65536, 0, 1, 'a')",
    /4 rows have a rank that is not/,
  ],
  ["(1, 2, 2, 0.4, 1, 'a'), (1, 2, 3, -1, 1, 'a')", /2 rows have a click that is neither/],
  ["(1, 2, 2, NULL, 1, 'a')", /1 row has an empty click, where others say 0/],
  ["(1, 2, 2, 0, -3, 'a')", /1 row has a display value/],
  ["(1, 2, 2, 0, 1, NULL)", /1 row has no viewpoint/],
  ["(1, 2, 1, 0, 1, 'a')", /1 row has a rank that its feed already served \(a session id/],
])("the log's faults are refused: %s", async (rows, message) => {
  const values = `(1, 1, 1, 0, 1, 'a'), ${rows}`;
  const options = {
    columns: "feed, item, rank, click, seen, side",
    values,
    displayed: "seen",
    viewpoint: "side",
  };
  await expect(read(options)).rejects.toThrow(message);
});

test("a click column that is empty throughout is refused", async () => {
  await expect(read({ values: "(1, 1, 1, NULL)" })).rejects.toThrow(/Every row has an empty click/);
});

describe("names", () => {
  test("stay text", async () => {
    const [feed, item, rank, click] = ['a" FROM x; --', "it's `b`", "c.d\ne", "select"];
    const quoted = [feed, item, rank, click].map((name) => `"${name.replaceAll('"', '""')}"`);
    await run(
      `CREATE SCHEMA "raw.data"; CREATE TABLE "raw.data"."my ""log""" AS FROM (VALUES (1, 1, 1, 1)) rows(${quoted})`,
    );
    const { source } = await read({ table: '"raw.data".my "log"', feed: [feed], item: [item], rank, click });
    expect(source.rows).toBe(1);
  });

  test("are quoted in each dialect", () => {
    const query = (dialect) => tallyQuery({ dialect, table: 'db.`a.b`."c""d"', rank: 'x`"' });
    expect(query("spark")).toContain('FROM `db`.`a.b`.`c"d` AS');
    expect(query("spark")).toContain('CAST(`x``"` AS STRING)');
    expect(query("postgres")).toContain('FROM "db"."a.b"."c""d" AS');
    expect(query("postgres")).toContain('CAST("x`""" AS TEXT)');
  });

  test("of the table may be those of a step, but never stand in for a column", async () => {
    await run("CREATE TABLE served AS SELECT 1 AS feed, 1 AS item, 1 AS rank, 1 AS click");
    expect((await read({ table: "served" })).source.rows).toBe(1);
    await run("CREATE TABLE feed AS SELECT 1 AS item, 1 AS rank, 1 AS click");
    await expect(read({ table: "feed" })).rejects.toThrow(/"feed" not found/);
  });
});

test.each([
  [{ dialect: "oracle" }, new RegExp(DIALECTS.join(", "))],
  [{ table: "" }, /^table/],
  [{ table: "db..log" }, /^table/],
  [{ table: "db." }, /^table/],
  [{ table: '"db.log' }, /^table/],
  [{ feed: "feed" }, /^feed/],
  [{ item: [] }, /^item/],
  [{ rank: "" }, /^rank/],
  [{ dialect: "spark", click: ["$", "{env:HOME}"].join("") }, /Spark expands/],
  [{ minDisplayed: 2 }, /together with a displayed column/],
  [{ displayed: "seen", minDisplayed: "1 OR TRUE" }, /^minDisplayed/],
  [{ where: " " }, /^where/],
  [{ suppress: 2.5 }, /^suppress/],
  [{ by: "User ID" }, /identifier/],
  [{ by: "story", item: ["story"] }, /identifier/],
  [{ by: "user_email" }, /^by.*identifier/],
  [{ viewpoint: "feed" }, /^viewpoint.*identifier/],
  [{ maxClicks: "3 OR TRUE" }, /^maxClicks/],
  [{ maxLength: 50, feed: [] }, /^maxLength/],
  [{ reader: "who", feed: [] }, /^reader/],
  [{ supress: 5 }, /^supress/],
])("options are checked: %o", (options, message) => {
  expect(() => tallyQuery({ dialect: "duckdb", table: "log", ...options })).toThrow(message);
});

test.each(DIALECTS)("the manual's %s query is the current one", async (dialect) => {
  await expect(tallyQuery({ dialect, table: "impressions" })).toMatchFileSnapshot(
    `../../../../docs/sql/${dialect}.sql`,
  );
});
