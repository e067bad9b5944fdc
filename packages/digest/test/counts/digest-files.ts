import { createHash } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";
import { encodeDigest } from "../../src";
import { digestOf, tallyFeeds } from "./logs";

export const feeds = [
  [
    { item: 0, rank: 1, click: 1, displayed: 1 },
    { item: 1, rank: 2, click: 1, displayed: 1 },
  ],
  [
    { item: 0, rank: 1, click: 0, displayed: 1 },
    { item: 1, rank: 3, click: 0, displayed: 0 },
  ],
];
export const example = await encodeDigest(digestOf(tallyFeeds(feeds, { keyed: true })));

/** Takes a file apart and puts it together as docs/digest-format.md says, with Node's own zlib and SHA-256. */
export function unpack(bytes) {
  const file = Buffer.from(bytes);
  const bodyStart = 16 + file.readUInt32LE(12);
  return {
    header: JSON.parse(file.subarray(16, bodyStart)),
    body: inflateSync(file.subarray(bodyStart, -32)),
  };
}

export function pack({ header, body, version = 1, compressed = deflateSync(body) }) {
  const text = Buffer.from(typeof header === "string" ? header : JSON.stringify(header));
  const start = Buffer.from("894641440d0a1a0a0000000000000000", "hex");
  start.writeUInt32LE(version, 8);
  start.writeUInt32LE(text.length, 12);
  const content = Buffer.concat([start, text, compressed]);
  return Buffer.concat([content, createHash("sha256").update(content).digest()]);
}
