// Runs each case on PostgreSQL and Spark, and compares the export with a digest of the same log read from a file.
import { rejects } from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tallyQuery } from "../../packages/digest/dist/index.js";
import { readCounts, writeDigest } from "../../packages/read/dist/index.js";
import { awkwardRows, COLUMNS, LIMITS, toCsv } from "./awkward-log.mjs";
import { runPostgres, runSpark } from "./engines.mjs";
import { assertSameCounts } from "./same-counts.mjs";

const [folder] = process.argv.slice(2);
const log = join(folder, "log.csv");
writeFileSync(log, toCsv(awkwardRows()));

const name = Object.fromEntries(Object.entries(COLUMNS).map(([column, { name }]) => [column, name]));
const usual = {
  feed: [name.visit, name.page],
  item: [name.query, name.document],
  rank: name.rank,
  click: name.clicked,
};
const everything = { ...usual, displayed: name.seconds, by: name.surface, viewpoint: name.leaning };
const CASES = [
  { title: "composite keys", options: usual },
  { title: "display, groups and viewpoints", options: everything },
  {
    title: "ranks from 0, counted clicks",
    options: { ...everything, rank: name.slot, click: name.clickCount },
  },
  {
    title: "a threshold and a condition",
    options: { ...everything, minDisplayed: 1.5, where: "label <> '007' -- why" },
  },
  { title: "a named reader", options: { ...usual, reader: name.household } },
  { title: "suppression", options: { ...everything, suppress: 4 } },
  { title: "recurring sets of repeated items", options: { ...usual, item: [name.bucket] } },
  {
    title: "limits on feeds",
    options: { ...everything, ...LIMITS },
    ofFile: { ...everything, where: name.isUsual },
  },
  {
    title: "addresses as groups",
    options: { ...usual, by: name.contact },
    refusal: /withheld its counts/,
    error: "InputError",
  },
  { title: "no feed id", options: { ...usual, feed: [], displayed: name.clicked } },
  {
    title: "a rank twice",
    options: { ...usual, feed: [name.visit] },
    refusal: /a rank that its feed already served/,
  },
  {
    title: "bad values",
    options: { feed: usual.feed },
    refusal: /1 row has a click .* 4 rows have a rank .* 1 row has no item/,
  },
];

async function check(engine, { title, options, ofFile = options, refusal, error = "FileError" }, out) {
  const digest = join(folder, "log.digest");
  if (refusal) {
    const columns = { item: ["item"], rank: "rank", click: "click" };
    await rejects(writeDigest({ files: [log], ...columns, ...ofFile, out: digest }), { name: error });
    await rejects(readCounts({ files: [out] }), refusal);
  } else {
    const feed = options.feed.length > 0 ? options.feed : undefined;
    await writeDigest({ files: [log], ...ofFile, feed, out: digest });
    await assertSameCounts(await readCounts({ files: [out] }), await readCounts({ files: [digest] }));
  }
  console.log(`ok  ${engine}: ${title}`);
}

function schema(engine, quote) {
  return Object.values(COLUMNS)
    .map((column) => `${quote}${column.name.replaceAll(quote, quote + quote)}${quote} ${column[engine]}`)
    .join(", ");
}

const table = '"Raw.Data"."click ""log"""';
runPostgres(`CREATE SCHEMA "Raw.Data"; CREATE TABLE ${table} (${schema("postgres", '"')});
\\copy ${table} FROM '${log}' CSV HEADER`);
const postgres = `PostgreSQL ${runPostgres("SHOW server_version_num", ["-At"]).slice(0, 2)}`;
for (const [index, one] of CASES.entries()) {
  const out = join(folder, `postgres-${index}.csv`);
  const sql = tallyQuery({ dialect: "postgres", table, ...one.options });
  writeFileSync(out, index % 2 ? runPostgres(`COPY (${sql}) TO STDOUT CSV`) : runPostgres(sql, ["--csv"]));
  await check(postgres, one, out);
}

// Spark's CSV has no header by default, and escapes quotes with a backslash.
const EXPORTS = [
  { format: "csv" },
  { format: "parquet" },
  { format: "csv", options: { header: "true", maxRecordsPerFile: "500" } },
  { format: "parquet", options: { maxRecordsPerFile: "500" } },
  { format: "csv", options: { header: "true", compression: "gzip" } },
];
const queries = CASES.map((one, index) => ({
  sql: tallyQuery({ dialect: "spark", table: "global_temp.click log", ...one.options }),
  out: join(folder, `spark-${index}`),
  ...EXPORTS[index % EXPORTS.length],
}));
const view = `CREATE GLOBAL TEMPORARY VIEW \`click log\` (${schema("spark", "`")})
  USING csv OPTIONS (path '${log}', header true, escape '"', mode 'FAILFAST')`;
// On so small a log, planning the query again after each shuffle would take most of the time.
const settings = ["SET spark.sql.adaptive.enabled = false", "SET spark.sql.shuffle.partitions = 2"];
const { version } = runSpark(folder, { setup: [...settings, view], queries });
for (const [index, one] of CASES.entries()) await check(`Spark ${version}`, one, queries[index].out);
