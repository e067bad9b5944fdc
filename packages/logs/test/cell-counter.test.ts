import { expect, test } from "vitest";
import { simulateBatches, TallyBuilder } from "../src";
import { CellGrid } from "../src/tally/cell-grid";

// Each outgrows the grid of counters at a different point: never, at once, and after some rounds.
test.each([
  ["few items", [20, 30]],
  ["many items", [200_000, 200_000]],
  ["few items, then many", [20, 200_000]],
])("a long log of %s is counted as a Map counts it", (_, catalogues) => {
  const builder = new TallyBuilder();
  const expected = new Map<number, number>();
  const keyOf = (item: number, rank: number, length: number) => (item * 16 + rank) * 16 + length;
  // Impressions, clicks and displays share one number, 17 bits each.
  const packed = (impressions: number, clicks: number, shown: number) =>
    impressions + 2 ** 17 * (clicks + 2 ** 17 * shown);
  for (const [part, catalogue] of catalogues.entries()) {
    for (const slots of [3 + part, 6]) {
      const options = { model: "position", seed: slots, feeds: 16_000, slots, catalogue } as const;
      for (const { log, examined } of simulateBatches(options).batches) {
        builder.add({ ...log, displayed: examined });
        log.items.forEach((item, row) => {
          const key = keyOf(item, log.ranks[row], slots);
          expected.set(key, (expected.get(key) ?? 0) + packed(1, log.clicks[row], examined[row]));
        });
      }
    }
  }
  const { items, ranks, feedLengths = [], impressions, clicks, displayed = [] } = builder.finish().cells;
  const wrong = items.filter(
    (item, cell) =>
      expected.get(keyOf(item, ranks[cell], feedLengths[cell])) !==
      packed(impressions[cell], clicks[cell], displayed[cell]),
  );
  expect([items.length, wrong.length]).toEqual([expected.size, 0]);
});

test("the grid gives up at its limit, however slowly new places come", () => {
  const grid = new CellGrid(4);
  const rows = { items: new Uint32Array(2 ** 17), codes: new Int32Array(2 ** 17), itemCount: 100_000 };
  const places = Array.from({ length: 30 }, (_, step) => 10 + step);
  expect(places.find((placeCount) => !grid.tryToCount({ ...rows, placeCount }, 16))).toBe(21);
});
