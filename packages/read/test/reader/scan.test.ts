import { expect, test } from "vitest";
import { withDatabase } from "../../src/duckdb/database";

const ROWS = 150_001;

async function scanned(third: string) {
  const seen = new Uint8Array(ROWS);
  const found = { largest: 0, withNull: 0, misread: 0 };
  await withDatabase({}, (database) =>
    database.scan(
      {
        sql: `SELECT i::UINTEGER AS place, (i % 7)::UTINYINT AS small, ${third} AS third FROM range(${ROWS}) t(i)`,
        names: ["place", "small", "third"],
      },
      (chunk) => {
        const [places, smalls] = [chunk.numbers("place", Uint32Array), chunk.numbers("small", Uint8Array)];
        found.largest = Math.max(found.largest, chunk.size);
        found.withNull += Number(chunk.hasNull());
        const textAt = third.includes("||") && chunk.texts("third");
        for (const [row, place] of places.entries()) {
          seen[place]++;
          const follows = row === 0 || chunk.ends.includes(row) || place === places[row - 1] + 1;
          if (!follows || smalls[row] !== place % 7) found.misread++;
          if (textAt && !textAt(row).endsWith(String(place))) found.misread++;
        }
      },
    ),
  );
  return { ...found, isEachRowOnce: seen.every((times) => times === 1) };
}

test.each([
  ["numbers are gathered", "i / 2", { largest: 2 ** 16, withNull: 0 }],
  ["a null among numbers is not lost", "nullif(i, 100000)", { largest: 2 ** 16, withNull: 1 }],
  ["short texts are gathered", "'row ' || i", { largest: 2 ** 16, withNull: 0 }],
  [
    "a late long text is kept whole",
    "if(i = 70000, 'the row of number ', '') || i",
    { largest: 2 ** 16, withNull: 0 },
  ],
])("a scan gives each row once, and %s", async (_, third, expected) => {
  expect(await scanned(third)).toEqual({ ...expected, misread: 0, isEachRowOnce: true });
});
