import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { tableFromArrays, tableToIPC } from "apache-arrow";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withDatabase } from "../../src/duckdb/database";
import { openTables } from "../../src/files/open-tables";
import { csv, expectRefusal, expectRows, feedsOf, jsonLines, ROWS, save, saveQuery } from "./samples";

/** Each file's fields, when they are all opened together. */
const fieldsOf = (paths: string[]) =>
  withDatabase({}, async (database) => {
    const tables = await openTables(database, paths, {});
    return paths.map((path) => tables.find(({ files }) => files.some((file) => file.path === path))?.fields);
  });

const RECORD = { id: "a", note: null, inner: { id: 'b "}', tags: [] }, list: [{ rank: 1 }] };
const OTHER_RECORDS = [
  { ...RECORD, added: 1 },
  { ...RECORD, id: { id: 1 } },
  { ...RECORD, id: [1] },
  { ...RECORD, note: { id: 1 } },
  { ...RECORD, inner: { ...RECORD.inner, rank: 1 } },
  { ...RECORD, inner: { id: "b", tags: [{ id: 1 }] } },
  { ...RECORD, list: [{ rank: 1 }, { id: 2 }] },
  { ...RECORD, list: undefined },
];
const QUERIES = [
  "SELECT 1 AS id, 0.5::DOUBLE AS score, {a: 1} AS inner",
  "SELECT '1' AS id, 0.5::DOUBLE AS score, {a: 1} AS inner",
  "SELECT 1::UINTEGER AS id, 0.5::DOUBLE AS score, {a: 1} AS inner",
  "SELECT 0.5::DOUBLE AS score, 1 AS id, {a: 1} AS inner",
  "SELECT 1 AS id, 0.5::DOUBLE AS score, {b: 1} AS inner",
];

test.each([
  ["JSON", async () => [RECORD, ...OTHER_RECORDS].map((record) => save("part.jsonl", jsonLines([record])))],
  [
    "Arrow",
    async () =>
      [{ id: Int32Array.of(1) }, { id: Float64Array.of(1) }, { key: Int32Array.of(1) }].map((columns) =>
        save("part.arrow", tableToIPC(tableFromArrays(columns), "file")),
      ),
  ],
  ["Parquet", () => Promise.all(QUERIES.map((sql) => saveQuery("part.parquet", sql)))],
])("a %s file that differs from a long run of others keeps its own layout", async (_, make) => {
  const [usual, ...others] = await make();
  const run = Array.from({ length: 20 }, () => save("part", readFileSync(usual)));
  const [usualFields] = await fieldsOf([usual]);
  const places = fc.sample(fc.integer({ min: 4, max: run.length }), others.length);
  for (const [index, other] of others.entries()) {
    const [own] = await fieldsOf([other]);
    expect(own).not.toEqual(usualFields);
    const paths = run.toSpliced(places[index], 0, other);
    expect(await fieldsOf(paths)).toEqual(paths.map((path) => (path === other ? own : usualFields)));
  }
});

test.each(OTHER_RECORDS)(
  "a late record of a large JSON file counts as an early one does: %j",
  async (record) => {
    const [early, late] = [2, 6000].map((count) =>
      save("log.jsonl", jsonLines([...Array(count).fill(RECORD), record])),
    );
    expect(await fieldsOf([late])).toEqual(await fieldsOf([early]));
  },
);

test("a feed in each of many files gives the same rows, and a broken one is named", async () => {
  const parts = feedsOf(ROWS).map((feed) => save("part.jsonl.gz", gzipSync(jsonLines(feed))));
  await expectRows(parts);
  const broken = save("broken.jsonl", `${jsonLines(ROWS.slice(0, 1))}{"feed": \n`);
  await expectRefusal([...parts, broken], {}, /broken\.jsonl.* is not valid JSON/);
  const cut = save("cut.csv.gz", gzipSync(csv(ROWS)).subarray(0, 40));
  await expectRefusal([...parts, cut], {}, /cut\.csv\.gz is cut short/);
});
