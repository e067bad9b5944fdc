import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeDigest } from "../../src";
import { example, pack, unpack } from "./digest-files";

const outcome = (bytes) =>
  decodeDigest(bytes).then(
    () => "opened",
    (error) => error.name,
  );

describe("decoding refuses", () => {
  test("every cut, every changed byte, and added bytes", async () => {
    for (let at = 0; at < example.length; at++) {
      expect(await outcome(example.subarray(0, at))).toBe("DigestError");
      expect(await outcome(example.with(at, example[at] ^ 1))).toBe("DigestError");
    }
    expect(await outcome(Buffer.concat([example, Buffer.of(10)]))).toBe("DigestError");
  });

  test("a newer version, by name", async () => {
    expect(await outcome(pack(unpack(example)))).toBe("opened");
    await expect(decodeDigest(pack({ ...unpack(example), version: 2 }))).rejects.toThrow(
      /version 2.*Upgrade/,
    );
  });

  const { header, body } = unpack(example);
  const withRows = (rows) => ({ ...header, groups: [{ ...header.groups[0], rows }] });
  test.each([
    ["version 0", { header, body, version: 0 }, /first 16 bytes/],
    ["a header that is not JSON", { header: "{", body }, /not JSON/],
    ["a header of another shape", { header: { ...header, groups: 3 }, body }, /no valid groups/],
    ["a body that is not compressed", { header, compressed: body }, /not a zlib stream/],
    ["a body that inflates without end", { header, body: Buffer.alloc(20_000_000) }, /more counts/],
    ["a longer body", { header, body: Buffer.concat([body, Buffer.of(1)]) }, /more counts/],
    [
      "millions of cells that are not there",
      { header: withRows({ items: 2e7, cells: 2e7 }), body },
      /fewer counts/,
    ],
    ["more cells than the limit", { header: withRows({ items: 1, cells: 2 ** 40 }), body }, /past the limit/],
    ["a count without end", { header, body: Buffer.alloc(body.length, 255) }, /too large/],
    ["a rank of 0", { header, body: Uint8Array.from(body).with(2, 0) }, /ranks holds 0/],
    ["cells that belong to no item", { header, body: Uint8Array.from(body).with(0, 1) }, /do not add up/],
  ])("%s, even under a right checksum", async (_, parts, message) => {
    await expect(decodeDigest(pack(parts))).rejects.toThrow(message);
  });

  test("arbitrary bytes, with a named error", async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.uint8Array({ maxLength: 300, size: "max" }),
        fc.jsonValue(),
        async (bytes, json) => {
          const files = [
            bytes,
            Buffer.concat([example.subarray(0, 12), bytes]),
            pack({ header, compressed: bytes }),
          ];
          for (const file of [
            ...files,
            pack({ header, body: bytes }),
            pack({ header: JSON.stringify(json), body }),
          ]) {
            expect(await outcome(file)).toBe("DigestError");
          }
        },
      ),
    );
  });

  test("edited counts or sizes with a named error, unless they are still a possible log", async () => {
    const size = fc.oneof(fc.nat(4), fc.maxSafeNat());
    const tables = ["items", "cells", "profiles", "formCounts", "propensityCells", "viewpointCounts"];
    await fc.assert(
      fc.asyncProperty(
        fc.nat(body.length - 1),
        fc.nat(255),
        fc.constantFrom(...tables),
        size,
        async (at, byte, table, rows) => {
          const edited = Uint8Array.from(body).with(at, byte);
          expect(await outcome(pack({ header, body: edited }))).toMatch(/^(opened|DigestError)$/);
          const resized = withRows({ ...header.groups[0].rows, [table]: rows });
          expect(await outcome(pack({ header: resized, body }))).toMatch(/^(opened|DigestError|LimitError)$/);
        },
      ),
      { numRuns: 300 },
    );
  });
});
