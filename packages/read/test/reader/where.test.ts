import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { csv, expectRefusal, expectRows, jsonLines, pathFor, ROWS, type Row, save } from "./samples";

const log = () => save("log.csv", csv(ROWS));

test.each<[string, (row: Row) => boolean]>([
  ["feed < 10 -- not as text, where 10 < 2", (row) => Number(row.feed) < 10],
  ["feed > Rank", (row) => Number(row.feed) > row.rank],
  ["feed % 2 = 0 AND rank BETWEEN 1 AND 3", (row) => Number(row.feed) % 2 === 0 && row.rank <= 3],
  ["item = '007' OR item LIKE 'a,%'", (row) => row.item === "007" || row.item === "a, b"],
  ["feed IN ('1', '2')", (row) => row.feed === "1" || row.feed === "2"],
])("keeps the rows where %s, and counts the rest", async (where, holds) => {
  const kept = ROWS.filter(holds);
  const source = await expectRows(log(), { where }, kept);
  expect(source.notes).toMatchObject([{ code: "where", count: ROWS.length - kept.length }]);
});

test("leaves out a bad row before it is checked, and reaches into structs", async () => {
  const records = [
    ...ROWS.map((row) => ({ ...row, user: { kind: "person" } })),
    { rank: "x", user: { kind: "bot" } },
  ];
  await expectRows(save("log.jsonl", jsonLines(records)), { where: `"user".kind <> 'bot'` });
});

test("says what is wrong with a condition", async () => {
  await expectRefusal(log(), { where: "rank <" }, /`where` cannot be applied: syntax error/);
  await expectRefusal(log(), { where: "device = mobile" }, /no column "device". Check `where`/);
  await expectRefusal(log(), { where: "item > 3" }, /`where` cannot be applied/);
  await expectRefusal(log(), { where: "item = 7" }, /`where` cannot be applied/);
  await expectRefusal(log(), { where: "rank > 99" }, /keeps none of the 48 rows/);
});

test("is one condition on the row, and so reads and writes no file", async () => {
  const path = pathFor("written.csv");
  for (const where of [
    `true; COPY (SELECT 1) TO '${path}'`,
    `true) ; COPY (SELECT 1) TO '${path}'; SELECT (1`,
    `feed IN (SELECT feed FROM '${log()}')`,
    `true UNION SELECT 1 FROM '${log()}'`,
    "true) OR (true",
  ]) {
    await expectRefusal(log(), { where }, /`where` cannot be applied/);
  }
  expect(existsSync(path)).toBe(false);
});
