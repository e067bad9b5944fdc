import type { ServedFeeds } from "./served-feeds";

/** Spreads whole numbers, however regular, evenly over 32 bits. The result is signed, which needs no allocation. */
export function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** Each feed's ranks, dealt to its rows at random. The deal depends on the feed's seed, and not on the order of its rows. */
export function shuffledRanks(
  { feedOffsets, ranks }: ServedFeeds,
  seedOf: (feed: number) => number,
): Uint16Array {
  const shuffled = ranks.slice();
  const rows = new Uint32Array(ranks.length);
  for (let feed = 0; feed < feedOffsets.length - 1; feed++) {
    const start = feedOffsets[feed];
    const end = feedOffsets[feed + 1];
    let isSorted = true;
    for (let row = start; row < end; row++) {
      rows[row] = row;
      if (row > start && ranks[row] < ranks[row - 1]) isSorted = false;
    }
    if (!isSorted) rows.subarray(start, end).sort((a, b) => ranks[a] - ranks[b]);
    let state = scramble(seedOf(feed));
    for (let last = end - 1; last > start; last--) {
      state = (state + 0x9e3779b9) | 0;
      const other = rows[start + (((scramble(state) >>> 0) * 2 ** -32 * (last - start + 1)) | 0)];
      const rank = shuffled[other];
      shuffled[other] = shuffled[rows[last]];
      shuffled[rows[last]] = rank;
    }
  }
  return shuffled;
}
