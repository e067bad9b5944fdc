import fc from "fast-check";
import { expect, test } from "vitest";
import { BLANK_WORDS, FALSE_WORDS, MAX_CLICKS, TRUE_WORDS } from "../../../digest/src/counts/value-rules";
import { comparable } from "../../../digest/test/counts/logs";
import { readCounts } from "../../src";
import { openWarehouse } from "./duckdb-warehouse";
import { temporaryFolder } from "./folder";

const { path } = temporaryFolder();
const { run, exportTally } = await openWarehouse();
const OPTIONS = { displayed: "seen", by: "arm" };

/** Two clicked feeds. Nothing says 0, so an empty click is not refused for that. */
const CLEAN = {
  feed: [1, 1, 2],
  item: [1, 2, 1],
  rank: [1, 2, 1],
  click: [1, 1, 1],
  seen: [1, 0, 1],
  arm: [1, 1, 1],
};

async function outcome(file: string, options = {}) {
  try {
    const { groups, source } = await readCounts({ files: [file], ...options });
    // The query does not count the ids that it respells.
    const codes = source.notes.map(({ code }) => code).filter((code) => code !== "float-ids");
    return { groups: comparable(groups), notes: codes };
  } catch (error) {
    expect(error.name).toMatch(/^(File|Digest|Limit)Error$/);
    return "refused";
  }
}

/** What the query and the file reader make of a table in which the last values of one column are these. */
async function bothWays(column: string, type: string, values: (string | null)[]) {
  const columns = Object.entries(CLEAN).map(([name, clean]) => {
    if (name !== column) return `unnest([${clean}]) AS ${name}`;
    const all = [
      ...clean.slice(0, -values.length),
      ...values.map((value) => (value === null ? "NULL" : `'${value}'`)),
    ];
    return `unnest([${all.map((value) => `${value}::${type}`)}]) AS ${name}`;
  });
  const file = path("log.parquet");
  await run(`CREATE OR REPLACE TABLE log AS SELECT ${columns}, 7 AS user_id; COPY log TO '${file}'`);
  return {
    table: await outcome(await exportTally(path("tally.csv"), OPTIONS)),
    file: await outcome(file, OPTIONS),
  };
}

const WORDS = [...TRUE_WORDS, ...FALSE_WORDS, ...BLANK_WORDS];
const NUMBERS = [
  "0",
  "1",
  "2",
  "1.0",
  "0.5",
  "-1",
  "1e0",
  "65535",
  "65536",
  "inf",
  "NaN",
  `${MAX_CLICKS}`,
  `${MAX_CLICKS + 1}`,
];

test.each(WORDS)("the click %j is read alike from a table and its file", async (word) => {
  const { table, file } = await bothWays("click", "VARCHAR", [word.toUpperCase()]);
  expect(table).toEqual(file);
  expect(file).not.toBe("refused");
});

test.each(["feed", "item"])("a %s id that is a floating-point NaN is refused by both", async (column) => {
  expect(await bothWays(column, "DOUBLE", ["NaN"])).toEqual({ table: "refused", file: "refused" });
});

test.each([
  ...[
    "2.0",
    "2e+00",
    "2.000000000000000000e+00",
    "02.0",
    "2e0",
    "1.2345678E7",
    "none",
    "1234567890123456789.00",
  ].map((id) => ["VARCHAR", id, false]),
  ...["\\N", "NULL", "1.23457E+18", "1,23457E+11", "1.23457e+06", "9007199254740992.0"].map((id) => [
    "VARCHAR",
    id,
    true,
  ]),
  ["DOUBLE", "16777216", false],
  ["FLOAT", "16777216", true],
  ["DOUBLE", "9007199254740992", true],
  ["DECIMAL(38, 2)", "1234567890123456789", false],
])("the %s item %s is read alike from a table and its file", async (type, id, isRefused) => {
  const { table, file } = await bothWays("item", type, [id]);
  expect(table).toEqual(file);
  expect(file === "refused").toBe(isRefused);
});

test("a table and its file give the same counts, or are both refused, whatever their values", async () => {
  const text = fc
    .tuple(
      fc.constantFrom(...WORDS, ...NUMBERS, "007", "on", "-", "1 0"),
      fc.boolean(),
      fc.constantFrom("", " "),
    )
    .map(([word, isUpper, padding]) => padding + (isUpper ? word.toUpperCase() : word) + padding);
  const some = (value) => fc.array(fc.option(value, { freq: 8 }), { minLength: 1, maxLength: 2 });
  const typed = fc.oneof(
    { weight: 3, arbitrary: fc.tuple(fc.constant("VARCHAR"), some(text)) },
    { weight: 2, arbitrary: fc.tuple(fc.constant("DOUBLE"), some(fc.constantFrom(...NUMBERS))) },
    fc.tuple(fc.constant("BOOLEAN"), some(fc.constantFrom("true", "false"))),
  );
  const refusals = new Set<boolean>();
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...Object.keys(CLEAN)), typed, async (column, [type, values]) => {
      const { table, file } = await bothWays(column, type, values);
      expect(table).toEqual(file);
      refusals.add(file === "refused");
    }),
    { numRuns: 60 },
  );
  expect(refusals.size).toBe(2);
});
