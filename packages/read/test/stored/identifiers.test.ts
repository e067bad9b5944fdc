import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readCounts, writeDigest } from "../../src";
import { openWarehouse } from "./duckdb-warehouse";
import { temporaryFolder } from "./folder";

const { path } = temporaryFolder();
const { run, exportTally } = await openWarehouse();

/** 1,500 feeds of 3 rows from 100 items, with a column whose name gives nothing away. */
async function withColumn(value) {
  const file = path("log.parquet");
  await run(`CREATE OR REPLACE TABLE log AS
    SELECT *, (${value})::VARCHAR AS extra FROM (
      SELECT n // 3 AS feed, n * 7 % 100 AS item, n % 3 + 1 AS rank, (n % 7 = 0)::INT AS click FROM range(4500) rows(n));
    COPY log TO '${file}'`);
  return file;
}

test.each([
  ["by", "'Ann <p' || feed % 2 || '@example.com>'", /e-mail addresses/],
  ["by", "'visit-' || feed // 2", /so few feeds/],
  ["by", "70000 + feed % 90", /so few feeds/],
  ["by", "md5((feed % 25)::VARCHAR)", /look like identifiers/],
  ["by", "'192.0.2.' || feed % 25", /look like identifiers/],
  ["viewpoint", "CASE WHEN item = 3 THEN 'p@example.com' ELSE 'news' END", /e-mail addresses/],
  ["viewpoint", "70000 + feed % 60", /so few feeds/],
  ["viewpoint", "'story-' || item", /one for each item/],
])("%s on %s reaches neither a digest nor an export", async (role, value, why) => {
  const out = path("out.digest");
  const refusal = writeDigest({ files: [await withColumn(value)], [role]: "extra", out });
  await expect(refusal).rejects.toThrow(why);
  await expect(refusal).rejects.toMatchObject({ argument: role, value: "extra" });
  expect(existsSync(out)).toBe(false);

  const exported = await exportTally(path("tally.csv"), { [role]: "extra" });
  await expect(readCounts({ files: [exported] })).rejects.toThrow(
    `its \`${role}\` column look like identifiers`,
  );
  for (const line of readFileSync(exported, "utf8").trim().split("\n").slice(1))
    expect(line).toMatch(/^total,"",feedaudit_version=[\w=&]+(,\d+)+$/);
});

test.each([
  ["by", "md5((feed % 2)::VARCHAR)", 2],
  ["by", "'10.2.0.' || feed % 3", 3],
  ["by", "'country-' || CASE WHEN feed < 40 THEN feed ELSE feed % 2 END", 40],
  ["viewpoint", "'outlet-' || item % 60", 60],
  ["viewpoint", "'edition-' || feed % 25", 25],
])("%s on %s is a category", async (role, value, count) => {
  const written = await writeDigest({
    files: [await withColumn(value)],
    [role]: "extra",
    out: path("out.digest"),
  });
  const exported = await readCounts({ files: [await exportTally(path("tally.csv"), { [role]: "extra" })] });
  for (const { groups } of [written, exported])
    expect(role === "by" ? groups : groups[0].viewpointCounts.labels).toHaveLength(count);
});

test("labels that differ only in spelling are one label in an export, as in a file", async () => {
  const file = await withColumn(
    "CASE WHEN item = 0 THEN 'SPORT' WHEN item < 50 THEN 'sport' ELSE 'news' END",
  );
  const written = await writeDigest({ files: [file], viewpoint: "extra", out: path("out.digest") });
  const { groups } = await readCounts({
    files: [await exportTally(path("tally.csv"), { viewpoint: "extra" })],
  });
  expect(groups[0].viewpointCounts).toEqual(written.groups[0].viewpointCounts);
  expect(groups[0].viewpointCounts.labels).toEqual(["news", "sport"]);
});
