import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { openRows } from "../../src/open-rows";
import { FeedAssembler, type FeedLimits } from "../../src/rows/feed-assembler";
import { StartOver } from "../../src/rows/interruptions";
import { saveQuery } from "./samples";

const ROOMY: FeedLimits = { waitingFeeds: 100, waitingRows: 1000, rememberedIds: 100 };

/** An assembler, and the keys of each feed that it has passed on. */
function assembling(limits: Partial<FeedLimits> = {}) {
  const feeds: number[][] = [];
  const assembler = new FeedAssembler(
    { isSorted: false, hasRanks: false },
    (rows, offsets) => {
      for (let feed = 1; feed < offsets.length; feed++)
        feeds.push(Array.from(rows.feedKeys.slice(offsets[feed - 1], offsets[feed]), Number));
    },
    { ...ROOMY, ...limits },
  );
  const add = (...chunks: number[][]) => {
    for (const keys of chunks) {
      const { length } = keys;
      assembler.add({
        feedKeys: BigInt64Array.from(keys, BigInt),
        items: new Uint32Array(length),
        ranks: new Uint16Array(length),
        clicks: new Uint8Array(length),
      });
    }
  };
  return { assembler, feeds, add };
}

/** The feeds that come out, or "scattered". */
function assemble(chunks: number[][], limits?: Partial<FeedLimits>) {
  const { assembler, feeds, add } = assembling(limits);
  try {
    add(...chunks);
    assembler.finish();
    return feeds.sort();
  } catch (error) {
    if (error instanceof StartOver) return "scattered";
    throw error;
  }
}

const wholeFeeds = (chunks: number[][]) =>
  [...new Set(chunks.flat())].map((key) => chunks.flat().filter((each) => each === key)).sort();

// Negative keys take the path of hashed ids, and the others that of small whole numbers.
const key = fc.integer({ min: -6, max: 9 });

/** A log whose feeds are adjacent, cut anywhere. */
const adjacentChunks = fc
  .uniqueArray(fc.tuple(key, fc.array(fc.nat(3), { minLength: 1, maxLength: 5 })), { selector: ([id]) => id })
  .map((feeds) => {
    const chunks: number[][] = [];
    for (const [id, cuts] of feeds) {
      for (const cut of cuts) {
        if (cut === 0 || chunks.length === 0) chunks.push([]);
        chunks.at(-1).push(id);
      }
    }
    return chunks;
  });

test("adjacent feeds never cause a restart, wherever they are cut and in whatever order the chunks come", () => {
  const shuffled = adjacentChunks.chain((chunks) =>
    fc.shuffledSubarray(chunks, { minLength: chunks.length }),
  );
  fc.assert(fc.property(shuffled, (chunks) => void expect(assemble(chunks)).toEqual(wholeFeeds(chunks))));
});

test("chunks in order need little room, so a sorted log always comes out whole", () => {
  fc.assert(
    fc.property(adjacentChunks, (chunks) => {
      expect(assemble(chunks, { waitingFeeds: 1, waitingRows: 5 })).toEqual(wholeFeeds(chunks));
    }),
  );
});

test("a log is found scattered exactly when a feed inside a chunk has rows elsewhere", () => {
  const anyChunks = fc.array(fc.array(key, { minLength: 1, maxLength: 5 }), { maxLength: 4 });
  fc.assert(
    fc.property(anyChunks, (chunks) => {
      const runs = chunks.map((keys) => keys.filter((each, at) => each !== keys[at - 1]));
      const isScattered = runs
        .flatMap((keys) => keys.slice(1, -1))
        .some((inner) => runs.flat().filter((each) => each === inner).length > 1);
      expect(assemble(chunks)).toEqual(isScattered ? "scattered" : wholeFeeds(chunks));
    }),
    { numRuns: 200 },
  );
});

describe.each([{ waitingFeeds: 3 }, { waitingRows: 6 }])("past %o", (limits) => {
  const fourFeeds = [[1, 1, 2, 2], [3, 3], [4]];

  test("the feed that has waited longest is passed on, and the others still wait", () => {
    const { assembler, feeds, add } = assembling(limits);
    add(...fourFeeds.slice(0, 2));
    expect(feeds).toEqual([]);
    add(fourFeeds[2]);
    expect(feeds).toEqual([[1, 1]]);
    add([4]);
    assembler.finish();
    expect(feeds.map(String)).toEqual(["1,1", "2,2", "3,3", "4,4"]);
  });

  test("a part that comes too late causes a restart, and never a second feed", () => {
    expect(assemble([...fourFeeds, [1]])).toContainEqual([1, 1, 1]);
    expect(assemble([...fourFeeds, [1]], limits)).toBe("scattered");
  });
});

describe("past the ids that can be remembered", () => {
  test("the assembler no longer vouches for its feeds", () => {
    const { assembler, add } = assembling({ rememberedIds: 2 });
    add([0, -1, -2, 1, 2, 3]);
    expect(assembler.isProven).toBe(true);
    add([4, -3, 5]);
    expect(assembler.isProven).toBe(false);
  });

  test.each([
    ["adjacent feeds are read once", "i", 1],
    ["a scattered feed is still found", "CASE WHEN i = 9001 THEN 15001.5 ELSE i END", 2],
  ])("%s", async (_, order, passes) => {
    const rows = `SELECT 'f' || i // 4 AS feed, i % 4 + 1 AS rank FROM range(20000) t(i) ORDER BY ${order}`;
    const log = await openRows(
      { files: [await saveQuery("log.csv", rows)] },
      { ...ROOMY, rememberedIds: 10 },
    );
    const start = vi.fn(() => ({ feeds: 0 }));
    const { groups } = await log.fold({
      columns: { feed: "required", rank: "required" },
      start,
      add(state, { feedOffsets }) {
        state.feeds += feedOffsets.length - 1;
      },
    });
    await log.close();
    expect([groups[0].state.feeds, start.mock.calls.length]).toEqual([5000, passes]);
  });
});

test("among many hashed ids, one that comes twice is found wherever it is", () => {
  fc.assert(
    fc.property(fc.integer({ min: 3, max: 5000 }), fc.nat(), fc.nat(), (count, one, other) => {
      const keys = Array.from({ length: count }, (_, at) => -1 - at * 2 ** 31);
      const chunks = (inner: number[]) => inner.map((each, at) => [2 * at, each, 2 * at + 1]);
      const limits = { rememberedIds: 10_000 };
      expect(assemble(chunks(keys), limits)).toHaveLength(3 * count);
      expect(assemble(chunks(keys.toSpliced(one % count, 0, keys[other % count])), limits)).toBe("scattered");
    }),
    { numRuns: 10 },
  );
});
