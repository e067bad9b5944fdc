import { deepStrictEqual } from "node:assert";
import { decodeDigest, encodeDigest } from "../../packages/digest/dist/index.js";

/** A digest numbers items by their counts alone, so equal counts come back from it as equal arrays. */
async function inStoredOrder(groups) {
  const digest = { sources: [], recipe: { columns: {}, ranksShifted: false }, notes: [], groups };
  return (await decodeDigest(await encodeDigest(digest))).groups;
}

/** Throws unless both reads hold exactly the same counts. */
export async function assertSameCounts(actual, expected) {
  deepStrictEqual(await inStoredOrder(actual.groups), await inStoredOrder(expected.groups));
}
