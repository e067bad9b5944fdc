import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { companyOf, pinnedRows } from "../../../digest/test/counts/logs";
import { readCounts, writeDigest } from "../../src";
import { openWarehouse } from "./duckdb-warehouse";
import { temporaryFolder } from "./folder";

const { path, save } = temporaryFolder();
const { exportTally } = await openWarehouse();
const log = {
  columns: "feed, side, rank, click, arm",
  item: ["side", "arm"],
  values:
    "(1, 1, 1, 1, 'a'), (1, 2, 2, 1, 'a'), (2, 2, 1, 0, 'a'), (2, 1, 3, 1, 'a'), (3, 1, 1, 0, 'b'), (4, 1, 1, 1, 'b')",
  by: "arm",
  viewpoint: "side",
};
const original = await exportTally(path("tally.csv"), log);
const text = readFileSync(original, "utf8").replaceAll('""', "");
const [header, ...rows] = text.trimEnd().split("\n");
const { groups } = await readCounts({ files: [original] });
const readLines = (lines) => readCounts({ files: [save("tally.csv", `${lines.join("\n")}\n`)] });

/** Rows with their checksum made again, as docs/digest-format.md defines it. */
function resealed(lines) {
  const cells = lines.map((line) => line.split(",").slice(0, -1));
  const hashes = cells.map((values) => createHash("sha256").update(values.join("|")).digest().readUInt32BE());
  const checksum = hashes.reduce((sum, hash) => sum + hash) % 1_000_000_007;
  return cells.map((values) => [...values, values[0] === "total" ? checksum : 0].join());
}

test("the checksum is as documented", () => {
  expect(resealed(rows)).toEqual(rows);
});

test.each([
  ["in another order", `${[header, ...rows.toReversed()].join("\n")}\n`],
  ["without a header", `${rows.join("\n")}\n`],
  ["from a spreadsheet", `\ufeff${text.replaceAll(",", ";").replaceAll("\n", "\r\n")}`],
  ["from a data frame", [`,${header}`, ...rows.map((row, index) => `${index},${row}.0`)].join("\n")],
  ["with its header in capitals", [header.toUpperCase(), ...rows].join("\n")],
  ["in UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
  ["gzipped", gzipSync(text)],
])("an export %s gives the same counts", async (_, content) => {
  expect((await readCounts({ files: [save("export", content)] })).groups).toEqual(groups);
});

test.each([[[header]], [[]]])(
  "a folder of part files gives the same counts, unless one is lost: %#",
  async (top) => {
    const folder = path("parts");
    mkdirSync(folder);
    const parts = [rows.slice(0, 5), [], rows.slice(5, -2), rows.slice(-2)];
    const write = (lines, index) =>
      writeFileSync(
        join(folder, `part-0000${index}.csv`),
        [...top, ...lines].map((line) => `${line}\n`).join(""),
      );
    for (const name of ["_SUCCESS", ".part-00000.csv.crc"]) writeFileSync(join(folder, name), "");
    parts.slice(0, -1).forEach(write);
    await expect(readCounts({ files: [folder] })).rejects.toThrow(/cut or edited/);
    parts.forEach(write);
    expect((await readCounts({ files: [folder] })).groups).toEqual(groups);
  },
);

test("Spark's CSV opens, with no header and a backslash before each quote", async () => {
  const file = await exportTally(path("spark.csv"), {
    ...log,
    values: log.values.replace(/'[ab]'/g, `'app, "new"'`),
    copy: "(HEADER false, ESCAPE '\\')",
  });
  expect((await readCounts({ files: [file] })).groups.map(({ key }) => key)).toEqual(['app, "new"']);
});

test("a digest of an export keeps its counts", async () => {
  const out = path("tally.digest");
  await writeDigest({ files: [await exportTally(path("tally.parquet"), log)], out });
  expect((await readCounts({ files: [out] })).groups).toEqual(groups);
});

test("any row lost or repeated, and any value edited, is refused", async () => {
  const change = fc.oneof(fc.constantFrom("lose", "repeat"), {
    weight: 4,
    arbitrary: fc.nat(header.split(",").length - 1),
  });
  await fc.assert(
    fc.asyncProperty(fc.nat(rows.length - 1), change, async (row, column) => {
      const values = rows[row].split(",");
      const edited = () => [values.with(column, `${values[column]}1`).join()];
      const replacement = { lose: [], repeat: [rows[row], rows[row]] }[column] ?? edited();
      await expect(readLines([header, ...rows.toSpliced(row, 1, ...replacement)])).rejects.toMatchObject({
        name: "DigestError",
      });
    }),
    { numRuns: 20 },
  );
});

const without = (start) => rows.filter((row) => !row.startsWith(start));
const edit = (start, column, value) => {
  const row = rows.findIndex((line) => line.startsWith(start));
  return rows.with(row, rows[row].split(",").with(header.split(",").indexOf(column), value).join());
};
test.each([
  ["no rows", [], /has no rows/],
  ["no totals", without("total"), /no total row/],
  ["a whole group lost", rows.filter((row) => row.split(",")[1] !== "b"), /checksum/],
  ["two exports", [...rows, ...rows], /Exports do not merge/],
  ["a count that is no whole number", edit("cell", "clicks", "0.5"), /no whole number in clicks/],
  ["a newer version", rows.map((row) => row.replace("version=2", "version=3")), /version 3.*Upgrade/],
  [
    "lost cells, resealed",
    resealed(without("cell,b")),
    /for impressions, the cells give 0 and the totals give 2/,
  ],
  ["lost profiles, resealed", resealed(without("profile,b")), /lacks its total or its profiles/],
  ["more feeds, resealed", resealed(edit("profile", "feed_length", "1")), /no feed of 1 rows/],
  ["a moved cell, resealed", resealed(edit("cell", "rank", "9")), /for the sum of ranks/],
  ["more clicks than rows, resealed", resealed(edit("cell", "clicks", "9")), /9 clicks among 1 impressions/],
  ["too many preceded clicks, resealed", resealed(edit("cell", "clicks_preceded", "5")), /cannot hold/],
  ["an edited sum", edit("company,a,clicks", "sum_exponent", "-7"), /checksum/],
  ["a lost sum, resealed", resealed(without("company,a,context.mean")), /0 rows for context.mean/],
  [
    "more sampled clicks, resealed",
    resealed(edit("company,a,clicks", "sum_exponent", "0")),
    /sampled clicks/,
  ],
  ["lost viewpoints, resealed", resealed(without("viewpoint,a,1")), /the viewpoints give 2/],
])("an export with %s is refused", async (_, lines, message) => {
  await expect(readLines([header, ...lines])).rejects.toThrow(message);
});

test("a lost column, a log beside the export, and a flag that needs rows are refused", async () => {
  const narrow = [header, ...rows].map((line) => line.slice(0, line.lastIndexOf(",")));
  await expect(readLines(narrow)).rejects.toThrow(/no column checksum/);
  await expect(readLines(narrow.slice(1))).rejects.toThrow(/without a header/);
  const raw = save("log.csv", "feed,item,rank,click\n1,1,1,1\n");
  await expect(readCounts({ files: [original, raw] })).rejects.toThrow(
    /log.csv .* no column feedaudit_section/,
  );
  await expect(readCounts({ files: [original], rank: "rank" })).rejects.toThrow(
    /tally table.*`rank` cannot apply/,
  );
});

test.each([1, 5])("a stray rank 0 is refused, with cells under %i left out", async (suppress) => {
  const values = Array.from({ length: 60 }, (_, feed) => `(${feed}, 1, ${feed === 0 ? 0 : 1}, 0)`).join(", ");
  const file = await exportTally(path("stray.csv"), { columns: "feed, item, rank, click", values, suppress });
  await expect(readCounts({ files: [file] })).rejects.toThrow(/1 row has rank 0 and 59 have rank 1/);
});

// Never make these files again: every later release must open these very bytes.
test.each([0, 1])("committed exports of each version open, less %i header lines", async (skipped) => {
  const [first, second] = await Promise.all(
    [1, 2].map(async (version) => {
      const lines = readFileSync(new URL(`exports/version-${version}.csv`, import.meta.url), "utf8");
      return (await readLines(lines.trimEnd().split("\n").slice(skipped))).groups[0].tally;
    }),
  );
  expect(first.totals).toEqual({ impressions: 1600, clicks: 485, items: 5 });
  expect(first.company).toBeUndefined();
  expect(second).toEqual({ ...first, company: companyOf(pinnedRows) });
});
