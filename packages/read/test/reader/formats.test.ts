import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { Field, Float64, List, Struct, Table, tableToIPC, Utf8, vectorFromArray } from "apache-arrow";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tallyFiles } from "../../src";
import { literal } from "../../src/duckdb/quote";
import {
  csv,
  expectRefusal,
  expectRows,
  feedsOf,
  jsonLines,
  pathFor,
  ROWS,
  type Row,
  save,
  saveFolder,
  saveQuery,
} from "./samples";

const asLists = (rows: Row[]) =>
  feedsOf(rows).map((feed) => ({
    feed: feed[0].feed,
    items: feed.map((row) => row.item),
    ranks: feed.map((row) => row.rank),
    clicks: feed.map((row) => row.click),
  }));

const asParquet = (records: object[], types: string) =>
  saveQuery(
    "log.parquet",
    `FROM read_json(${literal(save("log.jsonl", jsonLines(records)))}, columns = {${types}})`,
  );

function asArrow(rows: Row[], kind: "file" | "stream") {
  const table = new Table({
    unused: vectorFromArray(
      rows.map((row) => ({ vector: [row.rank, 0.5] })),
      new Struct([new Field("vector", new List(new Field("item", new Float64())))]),
    ),
    feed: vectorFromArray(
      rows.map((row) => row.feed),
      new Utf8(),
    ),
    item: vectorFromArray(
      rows.map((row) => row.item),
      new Utf8(),
    ),
    rank: vectorFromArray(Float64Array.from(rows, (row) => row.rank)),
    click: vectorFromArray(rows.map((row) => row.click === 1)),
  });
  return tableToIPC(table, kind);
}

const WRITERS: Record<string, (rows: Row[]) => string | Promise<string>> = {
  csv: (rows) => save("log.csv", csv(rows)),
  gzip: (rows) => save("log.csv.gz", gzipSync(csv(rows))),
  jsonLines: (rows) => save("log.jsonl", jsonLines(rows)),
  jsonArray: (rows) => save("log.json", JSON.stringify(rows, null, 2)),
  jsonLists: (rows) => save("log.jsonl", jsonLines(asLists(rows))),
  jsonStructs: (rows) =>
    save(
      "log.jsonl",
      jsonLines(
        feedsOf(rows).map((feed) => ({
          request: { id: feed[0].feed },
          results: feed.map(({ item, rank, click }) => ({ id: item, rank, click })),
        })),
      ),
    ),
  parquet: (rows) => asParquet(rows, "feed: 'text', item: 'text', rank: 'float', click: 'boolean'"),
  parquetLists: (rows) =>
    asParquet(asLists(rows), "feed: 'text', items: 'text[]', ranks: 'int[]', clicks: 'int[]'"),
  arrowFile: (rows) => save("log.feather", asArrow(rows, "file")),
  arrowStream: (rows) => save("log.arrows", asArrow(rows, "stream")),
};

const id = fc.oneof(
  fc.constantFrom("7", "007", "7.5", "Na", "none", "a,b", 'q"', "two\nlines", "[1]", "é", "'; --"),
  fc.string({ minLength: 1, maxLength: 20, unit: "grapheme" }).filter((text) => text === text.trim()),
);
const logs = fc
  .uniqueArray(
    fc.tuple(
      id,
      fc.uniqueArray(fc.tuple(fc.integer({ min: 1, max: 9 }), id, fc.nat(1)), {
        minLength: 1,
        selector: ([rank]) => rank,
      }),
    ),
    {
      minLength: 2,
      maxLength: 6,
      selector: ([feed]) => feed,
    },
  )
  .map((feeds) =>
    feeds.flatMap(([feed, rows]) => rows.map(([rank, item, click]) => ({ feed, item, rank, click }))),
  )
  .chain((rows) => fc.oneof(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })));

test.each(Object.keys(WRITERS))("any log written as %s reads back to the same tally", (format) =>
  fc.assert(
    fc.asyncProperty(logs, async (rows) => void (await expectRows(await WRITERS[format](rows), {}, rows))),
    { numRuns: 4 },
  ),
);

test("a log cut anywhere into two files of any formats reads as the whole", () => {
  const writer = fc.constantFrom(...Object.values(WRITERS));
  return fc.assert(
    fc.asyncProperty(logs, fc.nat(), writer, writer, async (rows, place, first, second) => {
      const cut = 1 + (place % (rows.length - 1));
      await expectRows([await first(rows.slice(0, cut)), await second(rows.slice(cut))], {}, rows);
    }),
    { numRuns: 12 },
  );
});

test.each([
  "pyarrow-zstd-dictionary",
  "pyarrow-lz4-dictionary",
  "polars-lz4-views",
  "polars-zstd-struct-lists",
])("reads Feather written as %s", async (name) => {
  const rows = Array.from({ length: 40 }, (_, at) => ({
    feed: String(at >> 2),
    item: String((at * 7) % 5),
    rank: (at % 4) + 1,
    click: Number(at % 3 === 0),
  }));
  await expectRows(fileURLToPath(new URL(`fixtures/${name}.feather`, import.meta.url)), {}, rows);
});

test("the integer 7, the float 7.0 and the text 7 are one id, and 007 is another", async () => {
  const files = [
    await saveQuery("a.parquet", "SELECT 1 feed, 7::TINYINT item, 1 rank, 0 click"),
    await saveQuery("b.parquet", "SELECT 1.0::DOUBLE feed, 7.0::DOUBLE item, 2 rank, 0 click"),
    save("c.csv", "feed,item,rank,click\n1,7,3,0\n1,007,4,1\n"),
  ];
  const [{ tally, itemTexts }] = (await tallyFiles({ files, itemTexts: true })).groups;
  expect(itemTexts[0].texts.sort()).toEqual(["007", "7"]);
  expect([...(tally.profiles?.lengths ?? [])]).toEqual([4]);
});

test("long ids that differ in few places stay apart", async () => {
  const sql =
    "SELECT printf('user-%03d-req-%03d', i // 300, i % 300) item, 1 rank, 0 click FROM range(90000) t(i)";
  const { groups } = await tallyFiles({ files: [await saveQuery("log.parquet", sql)] });
  expect(groups[0].tally.totals.items).toBe(90_000);
});

test("a folder of Spark parts gives its partitions as columns, and its markers are passed over", async () => {
  const folder = saveFolder({
    _SUCCESS: "",
    "arm=a%2Fb/part-0.csv": csv(ROWS.slice(0, 20)),
    "arm=a%2Fb/.part-0.csv.crc": "crc",
    "arm=a%2Fb/part-1.csv": "",
    "arm=c/part-0.csv": csv(ROWS.slice(20)),
  });
  expect((await expectRows(folder)).files).toHaveLength(2);
  const { groups } = await tallyFiles({ files: [folder], by: "arm" });
  expect(groups.map(({ key, tally }) => [key, tally.totals.impressions])).toEqual([
    ["a/b", 20],
    ["c", 28],
  ]);
});

test("a path is never a pattern", async () => {
  const folder = saveFolder({ "it's [a] *?.csv": csv(ROWS), "it's a xy.csv": csv(ROWS.slice(4)) });
  await expectRows(`${folder}/it's [a] *?.csv`);
});

test.skipIf(process.platform === "win32")(
  "a named pipe can be read, even when it takes two passes",
  async () => {
    const pipe = pathFor("pipe");
    execFileSync("mkfifo", [pipe]);
    await Promise.all([expectRows(pipe), writeFile(pipe, csv(ROWS.toSorted((a, b) => a.rank - b.rank)))]);
  },
);

test("a file that is cut short is refused in every format", async () => {
  for (const format of ["gzip", "parquet", "arrowFile", "arrowStream", "jsonLines", "jsonArray", "csv"]) {
    const bytes = readFileSync(await WRITERS[format](ROWS));
    await expectRefusal(
      save("cut", bytes.subarray(0, format === "arrowStream" ? -30 : -5)),
      {},
      /cut\b.*(cut short|not a whole|not valid JSON)/,
    );
  }
});

test("paths that give no log are refused", async () => {
  const file = save("log.csv", csv(ROWS));
  await expectRefusal("https://example.invalid/log.csv", {}, /is a URL/);
  await expectRefusal(pathFor("absent.csv"), {}, /absent.csv does not exist/);
  await expectRefusal([file, file], {}, /given twice/);
  await expectRefusal(saveFolder({ _SUCCESS: "" }), {}, /holds no data files/);
  await expectRefusal(saveFolder({ "_delta_log/0.json": "{}", "a.csv": csv(ROWS) }), {}, /Delta table/);
  await expectRefusal(save("log.csv", " \n"), {}, /log.csv is empty/);
  await expectRefusal(save("log.csv", "feed,item,rank,click\n"), {}, /no impressions in .*log.csv/);
  await expectRefusal(save("log.xlsx", "PK\x03\x04"), {}, /save the sheet as CSV/);
  await expectRefusal(save("log.csv", Buffer.from(csv(ROWS), "utf16le")), {}, /`encoding: "utf-16le"`/);
});

test("broken JSON is refused at its row", async () => {
  await expectRefusal(
    save("log.jsonl", `${jsonLines(ROWS)}{oops\n${jsonLines(ROWS)}`),
    {},
    /row 49 is not valid JSON/,
  );
});

test("an Arrow file can be filtered", async () => {
  const file = save("log.feather", asArrow(ROWS, "file"));
  await expectRows(
    file,
    { where: "rank < 3 AND feed < 10" },
    ROWS.filter((row) => row.rank < 3 && Number(row.feed) < 10),
  );
  await expectRefusal(file, { where: "false" }, /keeps none/);
});

test.each([
  ["tidy", (entries: unknown[]) => `[${entries.join(",")}]`],
  ["padded", (entries: unknown[]) => ` [ ${entries.join(" , ")} ] `],
  ["spaced with no-break spaces", (entries: unknown[]) => `[${entries.join(",\u00a0")}]`],
])("printed lists may be %s", async (_, print) => {
  const rows = ROWS.map((row, at) => ({ ...row, item: `item ${at % 7}` }));
  const lines = asLists(rows).map(({ feed, items, ranks, clicks }) =>
    [feed, ...[items, ranks, clicks].map(print)].join("\t"),
  );
  await expectRows(save("log.tsv", `feed\titems\tranks\tclicks\n${lines.join("\n")}\n`), {}, rows);
});
