import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeNpz } from "../../src";
import { banner, npy, npz, search } from "./npz-files";

const plain = (table) =>
  Object.fromEntries(Object.entries(table).map(([name, column]) => [name, [...column]]));
const decode = async (arrays) => decodeNpz({ bytes: await npz({ log: arrays }) });

test("feeds with served ranks give whole totals and profiles, beside the cells that were kept", async () => {
  const { tally } = await decode(search);
  expect(tally.totals).toEqual({ impressions: 7, clicks: 4, items: 3 });
  expect(tally.minImpressions).toBe(2);
  expect(plain(tally.cells)).toEqual({ items: [0, 1], ranks: [1, 2], impressions: [3, 3], clicks: [2, 1] });
  expect(plain(tally.profiles)).toEqual({
    lengths: [2, 3],
    clickCounts: [1, 2],
    rankSums: [3, 8],
    rankSquareSums: [5, 30],
    feeds: [2, 1],
    clickedRankSums: [3, 6],
  });
});

test("clicks listed by feed give what the same feeds give row by row", async () => {
  const byFeed = {
    served_ranks: undefined,
    clicked_rows: undefined,
    clicked_feeds: [0, 1, 2, 2],
    clicked_ranks: [1, 2, 1, 3],
  };
  expect(await decode({ ...search, ...byFeed })).toEqual(
    await decode({ ...search, served_ranks: [1, 2, 1, 2, 1, 2, 3] }),
  );
});

test("the type and byte order of an array do not matter", async () => {
  const retyped = { ...search, cell_items: npy([40, 7], ">i4"), feed_lengths: npy([2, 2, 3], "|u1") };
  expect(await decode(retyped)).toEqual(await decode(search));
});

test("form counts are read where a file has them", async () => {
  const upstream = {
    upstream_exposures: [5],
    upstream_preceded: [2],
    upstream_clicks: [3],
    upstream_clicks_preceded: [1],
  };
  const { tally } = await decode({ ...search, ...upstream });
  expect(plain(tally.formCounts)).toEqual({
    impressions: [5],
    preceded: [2],
    clicks: [3],
    clicksPreceded: [1],
  });
});

test("cells with propensities are whole, and are pooled for the tally", async () => {
  const { tally, propensityCells } = await decode(banner);
  expect(tally).toMatchObject({ totals: { impressions: 11, clicks: 3, items: 2 }, minImpressions: 1 });
  expect(tally.profiles).toBeUndefined();
  expect(plain(tally.cells)).toEqual({ items: [0, 1], ranks: [1, 2], impressions: [7, 4], clicks: [3, 0] });
  expect(plain(propensityCells)).toEqual({
    propensities: [0.25, 0.5, 0.125],
    impressions: [1, 6, 4],
    clicks: [1, 2, 0],
  });
});

test("several splits need a choice, and the error lists them", async () => {
  const bytes = await npz({ search, banner });
  await expect(decodeNpz({ bytes })).rejects.toThrow('Choose one with `split`: "banner", "search".');
  await expect(decodeNpz({ bytes, split: "serch" })).rejects.toThrow(/no split "serch".*"banner", "search"/);
  expect((await decodeNpz({ bytes, split: "banner" })).tally.totals.impressions).toBe(11);
});

test.each([
  [{ cell_items: undefined }, /not a published digest/],
  [{ cell_clicks: undefined }, /no array log__cell_clicks/],
  [{ cell_clicks: [2] }, /differ in length/],
  [{ cell_clicks: [4, 0] }, /4 clicks among 3 impressions/],
  [{ cell_exposures: [30, 3] }, /the cells give 33 and the totals give 7/],
  [{ cell_ranks: [1, 65_537] }, /cell_ranks holds 65537/],
  [{ feed_lengths: [2, 2, 2] }, /does not add up/],
  [{ clicked_rows: [0, 7] }, /clicked_rows holds 7/],
  [{ clicked_rows: [0, 0] }, /a row twice/],
  [{ served_ranks: undefined, clicked_feeds: [0], clicked_ranks: [3] }, /rank 3 in a feed of 2/],
  [{ cell_ranks: Buffer.from("not an array at all") }, /not in NumPy's format/],
  [{ cell_ranks: npy([], "|O8") }, /not a number or a flat list/],
  [{ cell_ranks: npy([1, 2], "<i4", "1, 2") }, /not a number or a flat list/],
  [{ cell_ranks: npy([1, 2], "<i4", "99999999999,") }, /does not hold the 99999999999 values/],
  [{ cell_ranks: Buffer.concat([npy([], "|u1", "17000000,"), Buffer.alloc(17e6)]) }, /past the limit/],
])("a faulty array is refused: %#", async (change, message) => {
  await expect(decode({ ...search, ...change })).rejects.toThrow(message);
});

test("an entry that declares a huge size is refused before it is inflated", async () => {
  const bytes = Buffer.from(await npz({ search }, { zip64: false }));
  bytes.writeUInt32LE(2 ** 31, bytes.indexOf("PK\x01\x02", 0, "latin1") + 24);
  await expect(decodeNpz({ bytes })).rejects.toMatchObject({ name: "LimitError" });
});

test.each([0, 6])("damage at compression level %i gives a named error or the same counts", async (level) => {
  const bytes = await npz({ search }, { level });
  const whole = await decodeNpz({ bytes });
  const check = (damaged) =>
    decodeNpz({ bytes: damaged, split: "search" }).then(
      (group) => expect(group).toEqual(whole),
      (error) => expect(error.name).toMatch(/^(Digest|Limit)Error$/),
    );
  await fc.assert(
    fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), fc.uint8Array(), async (at, byte, noise) => {
      await check(bytes.with(at, byte));
      await check(bytes.subarray(0, at));
      await check(noise);
    }),
    { numRuns: 60 },
  );
});
