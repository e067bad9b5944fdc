import { TallyBuilder } from "@feedaudit/logs";
import { expect, test, vi } from "vitest";
import { AUDIT_NEEDS, foldFiles } from "../../src";
import { saveQuery } from "./samples";

/** Tallies 27M rows that run through this many items, and keeps each pass's builder. */
async function tallyCycle(items: number) {
  const rows = `SELECT (i % ${items})::INT AS item, 1 AS rank, 0 AS click FROM range(27000000) t(i)`;
  const start = vi.fn(() => new TallyBuilder());
  const fold = {
    columns: AUDIT_NEEDS,
    start,
    add: (builder, batch) => builder.add(batch),
    cellsIn: (builder) => builder.knownCells,
  };
  const outcome = await foldFiles({ files: [await saveQuery("log.parquet", rows)] }, fold).catch(
    (error) => error,
  );
  return { outcome, builders: start.mock.results.map(({ value }) => value) };
}

test("a log with too many cells is refused before a fifth of them are held", {
  timeout: 120_000,
}, async () => {
  const { outcome, builders } = await tallyCycle(27_000_000);
  expect(outcome.name).toBe("LimitError");
  expect(builders.map(({ knownCells }) => knownCells < 5_000_000)).toEqual([true]);
});

test("one that only starts that way is counted whole", { timeout: 120_000 }, async () => {
  const { outcome } = await tallyCycle(2_200_000);
  expect(outcome.groups[0].state.finish().totals).toEqual({
    impressions: 27_000_000,
    clicks: 0,
    items: 2_200_000,
  });
});
