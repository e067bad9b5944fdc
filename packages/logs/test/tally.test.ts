import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  createLog,
  InputError,
  KeyIndex,
  mergeTallies,
  suppressSmallCells,
  TallyBuilder,
  tallyLog,
} from "../src";
import { anyRows, comparable, isPreceded, logOf, rowsOf, tallyOf } from "./rows";

describe("the tally", () => {
  test("equals a count made row by row", () => {
    fc.assert(
      fc.property(anyRows, (rows) => {
        const expected = {};
        for (const row of rows) {
          const key = `${row.item} ${row.rank} ${rows.filter((other) => other.feed === row.feed).length}`;
          const below = isPreceded(row, rows);
          const counts = {
            impressions: true,
            clicks: row.click,
            preceded: below,
            clicksPreceded: below && row.click,
            displayed: row.shown,
            displayedPreceded: below && row.shown,
          };
          expected[key] ??= {};
          for (const name in counts) expected[key][name] = (expected[key][name] ?? 0) + Number(counts[name]);
        }
        expect(comparable(tallyOf(rows)).cells).toEqual(expected);
      }),
    );
  });

  test("profiles feeds as worked by hand", () => {
    const { profiles, totals } = tallyOf(rowsOf("Abc", "baC", "ab"));
    expect(totals).toEqual({ impressions: 8, clicks: 2, items: 3 });
    expect(Object.values(profiles).map((column) => [...column])).toEqual([
      [2, 3],
      [0, 1],
      [3, 6],
      [5, 14],
      [1, 2],
      [0, 4],
    ]);
  });

  test("keeps sums of squared ranks exact past 32 bits", () => {
    const ranks = [65_535, 65_534, 65_533];
    const { profiles } = tallyLog(
      createLog({ feeds: [0, 0, 0], items: [1, 2, 3], ranks, clicks: [0, 0, 1] }),
    );
    expect(profiles.rankSquareSums[0]).toBe(65_535 ** 2 + 65_534 ** 2 + 65_533 ** 2);
  });

  test("does not change with row order", () => {
    const withShuffle = anyRows.chain((rows) =>
      fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })),
    );
    fc.assert(
      fc.property(withShuffle, ([rows, shuffled]) => {
        expect(comparable(tallyOf(shuffled))).toEqual(comparable(tallyOf(rows)));
      }),
    );
  });

  test("does not change with batch size", () => {
    fc.assert(
      fc.property(anyRows, fc.integer({ min: 1, max: 9 }), (rows, size) => {
        const log = logOf(rows);
        const builder = new TallyBuilder();
        for (let feed = 0; feed < log.feedOffsets.length - 1; feed += size) {
          const offsets = log.feedOffsets.slice(feed, feed + size + 1);
          const cut = (column) => column.subarray(offsets[0], offsets.at(-1));
          builder.add({
            feedOffsets: offsets.map((offset) => offset - offsets[0]),
            items: cut(log.items),
            ranks: cut(log.ranks),
            clicks: cut(log.clicks),
            displayed: cut(log.displayed),
          });
        }
        expect(builder.finish()).toEqual(tallyLog(log));
      }),
    );
  });

  test("merges to the whole, in any order and grouping", () => {
    fc.assert(
      fc.property(anyRows, (rows) => {
        const [a, b, c] = [0, 1, 2].map((part) => tallyOf(rows.filter((row) => row.feed % 3 === part)));
        const whole = comparable(tallyOf(rows));
        expect(comparable(mergeTallies([a, b, c]))).toEqual(whole);
        expect(comparable(mergeTallies([c, mergeTallies([b, a])]))).toEqual(whole);
      }),
    );
  });

  test("holds no feed counts without a feed id", () => {
    const tally = tallyLog(createLog({ items: ["7", "007", 7], ranks: [1, 1, 1], clicks: [1, 0, 0] }));
    expect(comparable(tally)).toEqual({
      totals: { impressions: 3, clicks: 1, items: 2 },
      cells: {
        "0 1 undefined": { impressions: 2, clicks: 1 },
        "1 1 undefined": { impressions: 1, clicks: 0 },
      },
    });
  });

  test("keeps its totals when small cells are suppressed, and then refuses to merge", () => {
    const tally = tallyOf(rowsOf("Ab", "ac"));
    const suppressed = suppressSmallCells({ tally, minImpressions: 2 });
    expect([...suppressed.cells.impressions]).toEqual([2]);
    expect(suppressed).toMatchObject({ totals: tally.totals, minImpressions: 2 });
    expect(() => mergeTallies([tally, suppressed])).toThrow("tallies[1]");
  });
});

test("KeyIndex numbers keys as a Map does", () => {
  fc.assert(
    fc.property(fc.bigUint64Array({ maxLength: 600, size: "max" }), (keys) => {
      const index = new KeyIndex();
      const numbers = new Map();
      const seen = [...keys, ...keys].map((key) => {
        if (!numbers.has(key)) numbers.set(key, numbers.size);
        return index.indexOf(Number(key & 0xffffffffn), Number(key >> 32n)) === numbers.get(key);
      });
      expect(seen).not.toContain(false);
      expect([...index.keys()]).toEqual([...numbers.keys()]);
    }),
    { numRuns: 30 },
  );
});

describe("malformed input names the argument, the index and the value", () => {
  const good = { feeds: [0, 0], items: ["a", "b"], ranks: [1, 2], clicks: [0, 1] };

  test.each([
    [{ ranks: [1, 0] }, "ranks[1] is 0"],
    [{ ranks: [1, 2.5] }, "ranks[1] is 2.5"],
    [{ ranks: [1, 70_000] }, "ranks[1] is 70000"],
    [{ ranks: [2, 2] }, "ranks[1] is 2; expected a rank from 1 that its feed serves only once"],
    [{ clicks: [0.4, 1] }, "clicks[0] is 0.4"],
    [{ clicks: ["1", 1] }, 'clicks[0] is "1"'],
    [{ clicks: [1] }, "clicks.length is 1"],
    [{ items: ["a", null] }, "items[1] is null"],
    [{ feeds: [Number.NaN, 0] }, "feeds[0] is NaN"],
    [{ click: [0, 1] }, "no such option"],
  ])("%o", (change, message) => {
    const run = () => tallyLog(createLog({ ...good, ...change }));
    expect(run).toThrow(InputError);
    expect(run).toThrow(message);
  });

  test.each([
    [{ feedOffsets: Uint32Array.of(0, 1) }, "feedOffsets[1] is 1"],
    [{ feedOffsets: Uint32Array.of(0, 0, 2) }, "feedOffsets[1] is 0"],
    [{ clicks: Uint8Array.of(0, 2) }, "clicks[1] is 2"],
    [{ displayed: Uint8Array.of(0, 2) }, "displayed[1] is 2"],
    [{ feedOffsets: undefined, ranks: Uint16Array.of(1, 0) }, "ranks[1] is 0"],
  ])("a batch with %o", (change, message) => {
    expect(() => tallyLog({ ...createLog(good), ...change })).toThrow(message);
  });

  test("batches and tallies must have the same columns", () => {
    const builder = new TallyBuilder();
    builder.add(createLog(good));
    const shown = createLog({ ...good, displayed: [1, 1] });
    expect(() => builder.add(shown)).toThrow("same columns");
    expect(() => mergeTallies([tallyLog(createLog(good)), tallyLog(shown)])).toThrow("same contents");
    expect(() => mergeTallies([])).toThrow("tallies.length is 0");
  });
});

test("KeyIndex numbers keys as a Map does once its table is large", () => {
  const [index, numbers] = [new KeyIndex(), new Map()];
  for (let batch = 0; batch < 6; batch++) {
    const keys = Array.from({ length: 100_003 }, (_, at) => ((batch * 100_003 + at) * 7919) % 450_001);
    for (const key of keys) if (!numbers.has(key)) numbers.set(key, numbers.size);
    const found = index.indexAll(Int32Array.from(keys.flatMap((key) => [key >> 4, key & 15])));
    expect(keys.filter((key, at) => found[at] !== numbers.get(key))).toEqual([]);
  }
  expect(index.size).toBe(450_001);
});

test("KeyIndex numbers many keys at once as it does one by one, and finds only those it has seen", () => {
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.integer({ min: -300, max: 300 }), fc.nat(1)), { size: "large" }),
      (keys) => {
        const [together, singly] = [new KeyIndex(), new KeyIndex()];
        const numbers = keys.map(([low, high]) => singly.indexOf(low, high));
        expect([...together.indexAll(Int32Array.from(keys.flat()))]).toEqual(numbers);
        expect(keys.map(([low, high]) => together.find(low, high))).toEqual(numbers);
        expect(together.find(0, 2)).toBe(-1);
      },
    ),
  );
});
