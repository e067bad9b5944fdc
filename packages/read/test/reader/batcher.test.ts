import fc from "fast-check";
import { expect, test } from "vitest";
import { Batcher } from "../../src/rows/batcher";

const feed = fc.record({
  group: fc.nat(3),
  size: fc.oneof(fc.integer({ min: 1, max: 5 }), fc.constant(9000)),
});

test("kept batches hold each feed once, whole, in its group and with its hash", () => {
  fc.assert(
    fc.property(fc.array(feed, { maxLength: 12 }), fc.boolean(), (feeds, isGrouped) => {
      const batches = [];
      const batcher = new Batcher((group, batch) => batches.push({ group, batch }));
      for (const [id, { group, size }] of feeds.entries()) {
        // A row on either side belongs to another feed.
        const padded = (value) => new Uint32Array(size + 2).fill(99).fill(value, 1, -1);
        const rows = {
          items: padded(id),
          ranks: new Uint16Array(size + 2),
          clicks: new Uint8Array(size + 2),
          scores: Float64Array.from(padded(id), (value) => value / 3),
          rowFeedHashes: padded(7 * id),
          ...(isGrouped && { groups: padded(group) }),
        };
        batcher.addFeeds(rows, Uint32Array.of(1, size + 1));
      }
      batcher.flush();
      const found = batches.flatMap(({ group, batch }) =>
        Array.from(batch.feedHashes, (hash, at) => {
          const [start, end] = batch.feedOffsets.subarray(at, at + 2);
          const distinct = (column) => [...new Set(column.subarray(start, end))];
          return {
            group,
            hash,
            size: end - start,
            items: distinct(batch.items),
            scores: distinct(batch.scores),
          };
        }),
      );
      expect(found.sort((first, second) => first.hash - second.hash)).toEqual(
        feeds.map(({ group, size }, id) => ({
          group: isGrouped ? group : 0,
          hash: 7 * id,
          size,
          items: [id],
          scores: [id / 3],
        })),
      );
    }),
  );
});
