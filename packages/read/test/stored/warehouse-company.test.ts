import { readFileSync } from "node:fs";
import { tallyQuery } from "@feedaudit/digest";
import { SAMPLE_ROWS, simulate } from "@feedaudit/logs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { arbitraryFeeds, companyOf, pinnedRows } from "../../../digest/test/counts/logs";
import { readCounts } from "../../src";
import { openWarehouse } from "./duckdb-warehouse";
import { temporaryFolder } from "./folder";

const { path, save } = temporaryFolder();
const { run, exportTally } = await openWarehouse();

async function load(rows) {
  const file = save("log.csv", [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n"));
  await run(`CREATE OR REPLACE TABLE log AS FROM '${file}'`);
}

async function read(rows, options = {}) {
  await load(rows);
  return readCounts({ files: [await exportTally(path("tally.parquet"), options)] });
}

function simulated(options) {
  const { log } = simulate({ model: "position", seed: 3, base: 0.3, ...options });
  return Array.from(log.feedOffsets.subarray(1), (end, feed) =>
    Array.from({ length: end - log.feedOffsets[feed] }, (_, slot) => {
      const row = log.feedOffsets[feed] + slot;
      return { feed, item: log.items[row], rank: log.ranks[row], click: log.clicks[row] };
    }),
  ).flat();
}

/** Matches sums that differ at most by rounding in their seventh digit. */
function nearly(sums) {
  if (typeof sums === "number") return expect.closeTo(sums, -Math.log10(4e-6 * Math.abs(sums) + 4e-9));
  if (Array.isArray(sums)) return sums.map(nearly);
  return Object.fromEntries(Object.entries(sums).map(([name, value]) => [name, nearly(value)]));
}

test("each group's sums are those of sumCompany, with mixed lengths, skipped ranks and repeated items", async () => {
  const groups = fc.array(arbitraryFeeds, { minLength: 1, maxLength: 6, size: "max" });
  await fc.assert(
    fc.asyncProperty(groups, fc.nat(1), async (some, shift) => {
      const top = { item: 0, rank: 1, click: 0, displayed: 0 };
      const expected = some.map((feeds, arm) =>
        [...feeds, [top]].flatMap((rows, feed) => rows.map((row) => ({ ...row, feed, arm }))),
      );
      // Enough rows on top that ranks plainly count from 0.
      const rows = expected.flat().map((row) => ({ ...row, rank: row.rank - shift }));
      fc.pre(
        rows.filter(({ rank }) => rank === 0).length >= shift * rows.filter(({ rank }) => rank === 1).length,
      );
      const found = (await read(rows, { by: "arm" })).groups;
      expect(found.map(({ tally }) => tally.company)).toEqual(nearly(expected.map(companyOf)));
    }),
    { numRuns: 12 },
  );
});

test.each([
  ["recurring sets", pinnedRows],
  ["queries", simulated({ feeds: 1500, slots: 4, candidates: 4, catalogue: 8, queries: 6 })],
  [
    "long feeds and more items than are paired",
    simulated({ feeds: 700, slots: 25, minSlots: 1, catalogue: 900 }),
  ],
])("so are they on a log with %s", async (_, rows) => {
  const [{ tally }] = (await read(rows)).groups;
  expect(tally.company).toEqual(nearly(companyOf(rows)));
  expect(tally.company.appealAbove.variance).toBeGreaterThan(0);
});

const withReaders = (name) =>
  simulated({ feeds: 600, slots: 6, minSlots: 2, catalogue: 15, severity: 0.4 }).map((row) => ({
    ...row,
    arm: row.feed % 2,
    seen: Number(row.rank <= 2 + (row.feed % 5)),
    // In one arm, most feeds are those of a placeholder.
    [name]: row.feed % 7 === 0 ? "NULL" : row.feed % 2 && row.feed % 3 ? "guest" : `r${row.feed % 15}`,
  }));

test.each([
  ["user_id", {}],
  ["VisitorId", {}],
  ["user", { reader: "user" }],
])("a table's readers in %s are measured as its file's are", async (name, named) => {
  const options = { by: "arm", displayed: "seen", ...named };
  const readersOf = ({ groups }) => groups.map(({ tally }) => tally.company.readers);
  const ofTable = readersOf(await read(withReaders(name), options));
  const file = path("log.parquet");
  await run(`COPY log TO '${file}'`);
  expect(ofTable).toEqual(nearly(readersOf(await readCounts({ files: [file], ...options }))));
  expect(ofTable[0].displayed.betweenFeeds).toBeGreaterThan(1);
});

test("a table with no usual column of readers says nothing of them, and a named one must be there", async () => {
  expect((await read(withReaders("who"))).groups[0].tally.company.readers).toBeUndefined();
  await expect(read(withReaders("who"), { reader: "user_id" })).rejects.toThrow(/"user_id" not found/);
});

test("past the bound, the sums come from about that many rows, in whole feeds", async () => {
  const rows = Array.from({ length: 20_000 }, (_, row) => ({
    feed: Math.floor(row / 10),
    item: row % 13,
    rank: 1 + (row % 10),
    click: 1,
  }));
  await load(rows);
  const out = path("tally.csv");
  const sql = tallyQuery({ dialect: "duckdb", table: "log" }).replace(`LEAST(${SAMPLE_ROWS},`, "LEAST(5000,");
  await run(`COPY (${sql}) TO '${out}'`);
  const [{ tally }] = (await readCounts({ files: [out] })).groups;
  expect(tally.totals.clicks).toBe(20_000);
  expect(tally.company.clicks % 10).toBe(0);
  expect(Math.abs(tally.company.clicks - 5000)).toBeLessThan(700);
});

test("suppression withholds the rivals from the export itself, where a digest would", async () => {
  await load(pinnedRows);
  const most = Math.floor(companyOf(pinnedRows).clicks / 32);
  const exported = async (suppress) =>
    readFileSync(await exportTally(path("tally.csv"), { suppress }), "utf8");
  expect(await exported(most)).toContain("rivals");
  expect(await exported(most + 1)).not.toContain("rivals");
});

test("feeds past a limit are counted, and are in nothing else", async () => {
  const rows = simulated({ feeds: 300, slots: 6, minSlots: 2, catalogue: 10 }).map((row) => ({
    ...row,
    side: row.item % 2,
    arm: "a",
  }));
  const inFeed = (feed) => rows.filter((row) => row.feed === feed);
  const kept = rows.filter(
    ({ feed }) => inFeed(feed).length <= 5 && inFeed(feed).filter(({ click }) => click).length <= 1,
  );
  const crawler = [1, 2].map((rank) => ({ feed: 0, item: 1, rank, click: 1, side: 0, arm: "b" }));
  const options = { by: "arm", viewpoint: "side" };
  const limited = await read([...rows, ...crawler], { ...options, maxClicks: 1, maxLength: 5 });
  expect(limited.groups).toEqual((await read(kept, options)).groups);
  const count = 301 - new Set(kept.map(({ feed }) => feed)).size;
  expect(limited.source.notes).toMatchObject([{ code: "feed-limits", count }, { code: "no-reader" }]);
  await expect(read(crawler, { maxClicks: 1 })).rejects.toThrow(/Raise `maxClicks`/);
});
