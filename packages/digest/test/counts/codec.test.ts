import { suppressSmallCells } from "@feedaudit/logs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeDigest, encodeDigest } from "../../src";
import { poolViewpoints } from "../../src/counts/viewpoints";
import { example, feeds, unpack } from "./digest-files";
import { arbitraryFeeds, arbitraryShape, cellsByItem, digestOf, tallyFeeds } from "./logs";

describe("a whole digest", () => {
  test("has the documented bytes", () => {
    const { header, body } = unpack(example);
    expect(header.groups[0].rows).toEqual({ items: 2, cells: 3, profiles: 2 });
    // Item 1 has the smaller key, so its two cells come first.
    const cells = [
      [2, 1],
      [2, 3, 1],
      [2, 2, 2],
      [1, 1, 2],
      [1, 0, 1],
      [1, 0, 0],
      [1, 0, 0],
      [1, 0, 2],
      [1, 0, 0],
    ];
    const profiles = [
      [2, 2],
      [0, 2],
      [4, 3],
      [10, 5],
      [1, 1],
      [0, 3],
    ];
    expect([...body.subarray(0, -16)]).toEqual([...cells, ...profiles].flat());
    expect(body.readBigUInt64LE(body.length - 8)).toBe(0x9e3779b97f4a7c15n);
  });

  test("decodes to what was encoded, up to the numbers of items", async () => {
    const settings = fc.record({ keyed: fc.boolean(), minImpressions: fc.integer({ min: 1, max: 3 }) });
    await fc.assert(
      fc.asyncProperty(
        arbitraryFeeds,
        arbitraryShape,
        settings,
        async (feeds, shape, { keyed, minImpressions }) => {
          const tally = suppressSmallCells({ tally: tallyFeeds(feeds, { ...shape, keyed }), minImpressions });
          const digest = digestOf(tally, { notes: [{ code: "several-clicks", count: 3 }] });
          const decoded = await decodeDigest(await encodeDigest(digest));
          const back = decoded.groups[0].tally;
          expect({ ...decoded, groups: [] }).toEqual({ ...digest, groups: [] });
          expect(cellsByItem(back)).toEqual(cellsByItem(tally));
          expect([back.totals, back.profiles, back.minImpressions]).toEqual([
            tally.totals,
            tally.profiles,
            minImpressions,
          ]);
          expect(back.itemKeys?.length).toBe(keyed ? new Set(tally.cells.items).size : undefined);
          expect(await decodeDigest(await encodeDigest(decoded))).toEqual(decoded);
        },
      ),
    );
  });

  test("keeps groups, every optional table, and counts past 32 bits", async () => {
    const many = 2 ** 45 + 1;
    const one = (value) => Float64Array.of(value);
    const group = (key) => ({
      key,
      tally: {
        totals: { impressions: many, clicks: 300, items: 1 },
        minImpressions: 1,
        cells: {
          items: Uint32Array.of(0),
          ranks: Uint16Array.of(65_535),
          impressions: one(many),
          clicks: one(300),
        },
        formCounts: { impressions: one(9), preceded: one(4), clicks: one(3), clicksPreceded: one(1) },
      },
      propensityCells: { propensities: one(0.1 + 0.2), impressions: one(many), clicks: one(300) },
      viewpointCounts: poolViewpoints([{ label: 'gauche "é"', rank: 65_535, impressions: many }]),
    });
    const digest = digestOf({}, { groups: [group("b"), group("")] });
    expect((await decodeDigest(await encodeDigest(digest))).groups).toEqual([group(""), group("b")]);
  });

  test("is the same file whatever the log's row order and ids", async () => {
    const shuffled = arbitraryFeeds.chain((feeds) =>
      fc.tuple(fc.constant(feeds), fc.shuffledSubarray(feeds, { minLength: feeds.length })),
    );
    await fc.assert(
      fc.asyncProperty(shuffled, arbitraryShape, async ([feeds, others], shape) => {
        const renamed = others.map((rows) =>
          rows.toReversed().map((row) => ({ ...row, item: 100 - row.item })),
        );
        const encode = (feeds) => encodeDigest(digestOf(tallyFeeds(feeds, shape)));
        expect(await encode(renamed)).toEqual(await encode(feeds));
      }),
    );
  });

  test("sorts more items than one pass of its sort can tell apart", async () => {
    const rows = Array.from({ length: 5000 }, (_, item) => item);
    const tally = {
      totals: { impressions: rows.reduce((sum, item) => sum + item + 1, 0), clicks: 0, items: rows.length },
      minImpressions: 1,
      cells: {
        items: Uint32Array.from(rows),
        ranks: Uint16Array.from(rows, (item) => 1 + (item % 300)),
        impressions: Float64Array.from(rows, (item) => item + 1),
        clicks: new Float64Array(rows.length),
      },
    };
    const { groups } = await decodeDigest(await encodeDigest(digestOf(tally)));
    expect(cellsByItem(groups[0].tally).join()).toBe(cellsByItem(tally).join());
  });

  test("drops members that the format does not define", async () => {
    const digest = digestOf(tallyFeeds(feeds), {
      notes: [{ code: "where", message: "secret" }],
      path: "secret",
    });
    expect(Buffer.from(await encodeDigest(digest)).includes("secret")).toBe(false);
  });
});

describe("encoding refuses", () => {
  const tally = tallyFeeds(feeds);
  const twice = [
    { key: "a", tally },
    { key: "a", tally },
  ];
  test.each([
    ["keys without a key id", digestOf(tallyFeeds(feeds, { keyed: true }), { keyId: undefined }), /keyId/],
    ["a source that is no hash", digestOf(tally, { sources: [{ sha256: "log.csv" }] }), /sources.0.sha256/],
    ["a group twice", digestOf(tally, { groups: twice }), /distinct/],
    ["feed lengths without feeds", digestOf({ ...tally, profiles: undefined }), /no feed is counted/],
    ["no group", digestOf(tally, { groups: [] }), /groups/],
    ["wrong totals", digestOf({ ...tally, totals: { ...tally.totals, clicks: 1 } }), /contradict/],
    [
      "a missing column",
      digestOf({ ...tally, cells: { ...tally.cells, preceded: undefined } }),
      /cells.preceded/,
    ],
  ])("%s", async (_, digest, message) => {
    await expect(encodeDigest(digest)).rejects.toThrow(message);
  });
});
