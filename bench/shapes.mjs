import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { duration, feedaudit, sideBySide, startTable } from "./timing.mjs";

const SMALL_ROWS = 12_000;
/** A hundred feeds of 12. */
const ROWS_A_FILE = 1200;
const ARROW_BATCH_ROWS = 60_000;

const PARTS = `SELECT *, rowid // ${ROWS_A_FILE} AS part FROM log`;
const EVENTS = `SELECT session_id, item_id, rank, 'impression' AS event FROM log
  UNION ALL SELECT session_id, item_id, rank, 'click' FROM log WHERE click = 1`;
const LISTS = `SELECT session_id, list(item_id ORDER BY rank) AS items, list(click ORDER BY rank) AS clicks
  FROM log GROUP BY ALL`;
const NESTED = `SELECT session_id, list({item_id: item_id, click: click} ORDER BY rank) AS results FROM log GROUP BY ALL`;

const copy = (query, settings) => (connection, path) =>
  connection.run(`COPY (${query}) TO $path (${settings})`, { path });

/** Arrow files of `rowsEach` rows, in a folder. */
const arrow = (rowsEach) => async (connection, path) => {
  const { Int32, Table, tableToIPC, Utf8, vectorFromArray } = createRequire(
    new URL("../packages/read/", import.meta.url),
  )("apache-arrow");
  const columns = Object.entries((await connection.runAndReadAll("FROM log")).getColumnsObjectJS());
  const batchOf = (start, end) =>
    new Table(
      Object.fromEntries(
        columns.map(([name, values]) => [
          name,
          vectorFromArray(values.slice(start, end), name.endsWith("_id") ? new Utf8() : new Int32()),
        ]),
      ),
    );
  const rows = columns[0][1].length;
  mkdirSync(path);
  for (let start = 0; start < rows; start += rowsEach) {
    const end = Math.min(rows, start + rowsEach);
    const batches = [];
    for (let at = start; at < end; at += ARROW_BATCH_ROWS)
      batches.push(batchOf(at, Math.min(end, at + ARROW_BATCH_ROWS)));
    writeFileSync(join(path, `${start}.arrow`), tableToIPC(new Table(...batches), "file"));
  }
};

/** Ways to save the table `log`. The first is what the others are measured against. */
const SHAPES = {
  Parquet: copy("FROM log", "FORMAT parquet"),
  CSV: copy("FROM log", "FORMAT csv"),
  "CSV, gzipped": copy("FROM log", "FORMAT csv, COMPRESSION gzip"),
  "JSON Lines": copy("FROM log", "FORMAT json"),
  Arrow: arrow(Number.POSITIVE_INFINITY),
  "Events in Parquet": copy(EVENTS, "FORMAT parquet"),
  "Events in CSV": copy(EVENTS, "FORMAT csv"),
  "Lists in Parquet": copy(LISTS, "FORMAT parquet"),
  "Lists in CSV": copy(LISTS, "FORMAT csv"),
  "Nested JSON Lines": copy(NESTED, "FORMAT json"),
  "Small Parquet files": copy(PARTS, "FORMAT parquet, PARTITION_BY part"),
  "Small CSV files": copy(PARTS, "FORMAT csv, PARTITION_BY part"),
  "Small JSON Lines files": copy(PARTS, "FORMAT json, PARTITION_BY part"),
  "Small Arrow files": arrow(ROWS_A_FILE),
};

/** The path of a log in one shape, which is kept for the next run. */
async function inShape(source, shape) {
  const path = `${source}-as-${shape.toLowerCase().replace(/\W+/g, "-")}`;
  if (existsSync(path)) return path;
  const draft = `${path}-draft`;
  rmSync(draft, { recursive: true, force: true });
  // On several threads, the rows of a feed could be written apart.
  const database = await DuckDBInstance.create(":memory:", { threads: "1" });
  const connection = await database.connect();
  await connection.run("CREATE TABLE log AS FROM read_parquet($source)", { source });
  await SHAPES[shape](connection, draft);
  connection.closeSync();
  database.closeSync();
  renameSync(draft, path);
  return path;
}

function printAgainstFirst(printRow, names, rows, results) {
  for (const [index, { seconds, megabytes }] of results.entries()) {
    const ratio = (seconds / results[0].seconds).toFixed(2);
    printRow(
      names[index],
      rows.toLocaleString("en"),
      duration(seconds),
      `${Math.round(megabytes)} MB`,
      ratio,
    );
  }
}

/** `audit` on the same rows in each shape, which must all give one answer. */
async function audits({ log, repeats }, sizes) {
  const printRow = startTable("audit on other shapes of log, whole process", [
    "Shape",
    "Rows",
    "Time",
    "Memory",
    "Against Parquet",
  ]);
  const names = Object.keys(SHAPES);
  for (const size of sizes) {
    const source = await log("text-ids", size, "parquet");
    const contenders = [];
    for (const shape of names) contenders.push(feedaudit("audit", await inShape(source, shape), "--json"));
    const results = sideBySide(contenders, repeats);
    const severities = results.map(({ printed }) => JSON.parse(printed).severity.estimate);
    const odd = severities.findIndex((severity) => !(Math.abs(severity - severities[0]) < 1e-6));
    if (odd >= 0) throw new Error(`${names[odd]} gives severity ${severities[odd]}, not ${severities[0]}`);
    printAgainstFirst(printRow, names, size, results);
  }
}

/** `digest` where most items come once, so that nearly every row needs a key. */
async function digests({ log, repeats, folder }, size) {
  const printRow = startTable("digest on mostly unique items, whole process", [
    "Command",
    "Rows",
    "Time",
    "Memory",
    "Against audit",
  ]);
  const path = await log("unique-items", size, "parquet");
  const [out, key] = [join(folder, "result-digest"), join(folder, "key")];
  writeFileSync(key, "a key for timing, and no secret");
  const jobs = {
    "`audit`": feedaudit("audit", path),
    "`digest`": feedaudit("digest", path, "--out", out),
    "`digest --key-file`": feedaudit("digest", path, "--key-file", key, "--out", out),
  };
  printAgainstFirst(printRow, Object.keys(jobs), size, sideBySide(Object.values(jobs), repeats));
}

/** Logs as people really keep them. Each shape is a copy on disk, so the large size is three tenths of `rows`. */
export async function shapes(options) {
  const large = Math.round(0.3 * options.rows);
  await audits(options, [SMALL_ROWS, large]);
  await digests(options, large);
}
