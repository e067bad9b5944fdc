import { suppressSmallCells } from "@feedaudit/logs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeDigest, mergeDigests } from "../../src";
import { poolViewpoints } from "../../src/counts/viewpoints";
import { arbitraryFeeds, arbitraryShape, cellsByItem, digestOf, tallyFeeds } from "./logs";

const merge = (...digests) => mergeDigests({ digests });
const feeds = [[{ item: 0, rank: 1, click: 1, displayed: 1 }]];
const keyed = (shape) => tallyFeeds(feeds, { keyed: true, ...shape });

test("merged shards equal the whole, in any order and grouping", async () => {
  const threeLogs = fc.array(arbitraryFeeds, { minLength: 3, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(threeLogs, arbitraryShape, async (logs, shape) => {
      const [a, b, c] = logs.map((log, source) =>
        digestOf(tallyFeeds(log, { ...shape, keyed: true }), { source }),
      );
      const whole = tallyFeeds(logs.flat(), { ...shape, keyed: true });
      const { tally } = merge(a, b, c).groups[0];
      expect(cellsByItem(tally)).toEqual(cellsByItem(whole));
      expect([tally.totals, tally.profiles]).toEqual([whole.totals, whole.profiles]);
      const bytes = await encodeDigest(merge(merge(a, b), c));
      expect(await encodeDigest(merge(a, merge(b, c)))).toEqual(bytes);
      expect(await encodeDigest(merge(c, a, b))).toEqual(bytes);
    }),
    { numRuns: 30 },
  );
});

test("groups merge by key, and notes and viewpoints add up", () => {
  const group = (key, label) => ({
    key,
    tally: keyed(),
    viewpointCounts: poolViewpoints([{ label, rank: 1, impressions: 1 }]),
  });
  const shard = (source, groups) =>
    digestOf(keyed(), { source, groups, notes: [{ code: "some", count: 1, total: 5 }, { code: "plain" }] });
  const { groups, notes } = merge(
    shard(1, [group("web", "right")]),
    shard(2, [group("app", "left"), group("web", "left")]),
  );
  expect(groups.map(({ key, tally }) => [key, tally.totals.impressions])).toEqual([
    ["app", 1],
    ["web", 2],
  ]);
  expect(groups[1].viewpointCounts.labels).toEqual(["left", "right"]);
  expect(notes).toEqual([{ code: "plain" }, { code: "some", count: 2, total: 10 }]);
});

test("shards may share a file of clicks or labels", () => {
  const shards = [1, 2].map((source) => digestOf(keyed(), { source }));
  for (const { sources } of shards) sources.push({ sha256: "f".repeat(64), bytes: 1, role: "lookup" });
  expect(merge(...shards).sources.map(({ role }) => role)).toEqual(["log", "log", "lookup"]);
});

const first = digestOf(keyed(), { source: 1 });
const read = (recipe) => digestOf(keyed(), { recipe: { ...first.recipe, ...recipe } });
test.each([
  ["an unkeyed digest", digestOf(tallyFeeds(feeds)), /digest \d: it is unkeyed/],
  ["another key", digestOf(keyed(), { keyId: "b".repeat(32) }), /different keys/],
  ["the same source", first, /same source/],
  ["a merge that holds the same source", merge(first, digestOf(keyed())), /same source/],
  ["suppressed cells", digestOf(suppressSmallCells({ tally: keyed(), minImpressions: 2 })), /suppressed/],
  [
    "propensities",
    digestOf(keyed(), { groups: [{ key: null, tally: keyed(), propensityCells: {} }] }),
    /no item/,
  ],
  ["another item key", read({ columns: { item: ["query", "item"] } }), /`item`/],
  ["another display threshold", read({ minDisplayed: 2 }), /`minDisplayed`/],
  ["ranks from 0", read({ ranksShifted: true }), /lowest rank/],
  ["score buckets", read({ scoreEdgesSha256: "c".repeat(64) }), /score buckets/],
  ["no feed ids", digestOf(keyed({ hasFeeds: false })), /feed ids/],
  ["no display counts", digestOf(keyed({ hasDisplayed: false })), /display counts/],
  ["groups", digestOf(keyed(), { groups: [{ key: "web", tally: keyed() }] }), /groups/],
])("merging refuses %s, on either side", (_, other, message) => {
  expect(() => merge(first, other)).toThrow(message);
  expect(() => merge(other, first)).toThrow(message);
});

test("merging refuses nothing to merge", () => {
  expect(() => merge()).toThrow(/at least 1/);
});
