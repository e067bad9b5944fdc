import { expect, test } from "vitest";
import { CellCensus, MAX_CELLS, simulate, tallyLog } from "../src";

test("a census estimates the cells of feeds of mixed lengths", () => {
  const { log } = simulate({ model: "position", feeds: 60_000, minSlots: 4, catalogue: 5000 });
  const census = new CellCensus();
  census.add(log);
  const cells = tallyLog(log).cells.items.length;
  expect(Math.abs(census.cells - cells)).toBeLessThan(3 * Math.sqrt(256 * cells));
});

test("a census accepts as many cells as a tally holds, and refuses 4% more", () => {
  const census = new CellCensus();
  const items = new Uint32Array(MAX_CELLS / 25).map((_, item) => item);
  const addRank = (rank: number) =>
    census.add({
      items,
      ranks: new Uint16Array(items.length).fill(rank),
      clicks: new Uint8Array(items.length),
    });
  for (let rank = 1; rank <= 25; rank++) addRank(rank);
  addRank(1);
  expect(() => addRank(26)).toThrow(/more than 25,000,000 distinct/);
});
