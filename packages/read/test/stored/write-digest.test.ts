import { createHash, createHmac } from "node:crypto";
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { decodeDigest } from "@feedaudit/digest";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { viewpointEntries } from "../../../digest/src/counts/viewpoints";
import { companyOf, comparable, pinnedRows } from "../../../digest/test/counts/logs";
import { banner, npz, search } from "../../../digest/test/counts/npz-files";
import { readCounts, readStoredCounts, writeDigest } from "../../src";
import { temporaryFolder } from "./folder";

const { path, save } = temporaryFolder();
const HEADER = "session_id,query,url,position,clicks,seconds,surface,side\n";
const rows = (from, to) =>
  Array.from({ length: 3 * (to - from) }, (_, row) => {
    const [feed, slot] = [from + Math.floor(row / 3), row % 3];
    const item = (feed + slot) % 4;
    const values = [`secret-s${feed}`, "secret-q", `secret-u${item}`, slot, (feed * item) % 3, feed % 5];
    return `${[...values, feed % 2 ? "web" : "app", item < 1 ? "left" : "right"]}\n`;
  }).join("");
const log = save("secret-log.csv", HEADER + rows(0, 30));
const shards = [save("a.csv", HEADER + rows(0, 1)), save("b.csv", HEADER + rows(1, 30))];
const KEY = "0123456789abcdef-the-key";
const keyFile = save("key", KEY);
const digest = async (files, options) => {
  const out = path("out.digest");
  await writeDigest({ files: [files].flat(), out, ...options });
  return out;
};
const flags = { displayed: "seconds", minDisplayed: 2, by: "surface", where: "url <> 'secret-u3'" };

test("a digest gives its log's groups, mapping and notes, and holds none of its text", async () => {
  const out = await digest(log, flags);
  const [stored, raw] = [await readCounts({ files: [out] }), await readCounts({ files: [log], ...flags })];
  expect(stored.groups).toEqual(comparable(raw.groups));
  expect(stored.source).toMatchObject({ columns: raw.source.columns, rows: raw.source.rows });
  const counts = ({ source }) => source.notes.map(({ code, count }) => [code, count]);
  expect(counts(stored)).toEqual([...counts(raw), ["min-displayed", undefined]]);
  expect(stored.source.notes.map(({ message }) => message).join()).not.toContain("with the note");

  const bytes = readFileSync(out);
  const body = inflateSync(bytes.subarray(16 + bytes.readUInt32LE(12), -32));
  expect(Buffer.concat([bytes, body]).includes("secret")).toBe(false);
  const { sources, keyId } = await decodeDigest(bytes);
  expect(sources[0].sha256).toBe(createHash("sha256").update(readFileSync(log)).digest("hex"));
  expect(keyId).toBeUndefined();
});

test("viewpoints are stored only when asked for", async () => {
  const read = async (options) => (await readCounts({ files: [await digest(shards[0], options)] })).groups[0];
  expect((await read()).viewpointCounts).toBeUndefined();
  expect(viewpointEntries((await read({ viewpoint: "side" })).viewpointCounts)).toEqual([
    { label: "left", rank: 1, impressions: 1 },
    { label: "right", rank: 2, impressions: 1 },
    { label: "right", rank: 3, impressions: 1 },
  ]);
});

test("suppression withholds the rivals of a group with few clicks, and keeps the other sums", async () => {
  const file = save("pinned.csv", ["feed,item,rank,click", ...pinnedRows.map(Object.values)].join("\n"));
  const read = async (suppress) =>
    (await readCounts({ files: [await digest(file, { suppress })] })).groups[0].tally.company;
  const whole = companyOf(pinnedRows);
  const most = Math.floor(whole.clicks / 32);
  expect(await read(most)).toEqual(whole);
  expect(await read(most + 1)).toEqual({
    ...whole,
    rivals: { clusters: [], ranks: [], sums: [], squares: [] },
  });
});

describe("keyed shards", async () => {
  const options = { ...flags, viewpoint: "side", keyFile };
  const first = await digest(shards[0], options);
  const second = await digest(shards[1], { ...options, keyFile: save("key", `\ufeff${KEY}\r\n`) });

  test("merge to the digest of the whole log, whatever the key file's line ending", async () => {
    const { groups } = await readCounts({ files: [await digest(log, options)] });
    const merged = comparable((await readCounts({ files: [second, first] })).groups);
    expect((await readCounts({ files: [await digest([first, second])] })).groups).toEqual(merged);
    // Each shard compares its own rows, so of the sums on company only the clicks are the whole log's.
    const counts = ({ tally, ...group }) => ({
      ...group,
      tally: { ...tally, company: tally.company.clicks },
    });
    expect(merged.map(counts)).toEqual(groups.map(counts));
  });

  test("hold the documented hash of each item's text", async () => {
    const { groups } = await readCounts({ files: [first] });
    const hash = createHmac("sha256", KEY).update('["secret-q","secret-u0"]').digest().readBigUInt64LE();
    expect([...groups[0].tally.itemKeys]).toContain(hash);
  });

  test("hold it in each group, for any text and any length of secret", async () => {
    const id = fc.oneof(fc.string({ unit: "binary", maxLength: 90 }), fc.string({ unit: "binary-ascii" }));
    const secrets = fc.constantFrom(16, 63, 64, 65, 300).map((bytes) => KEY.repeat(20).slice(0, bytes));
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(id, { minLength: 2 }), secrets, async (ids, secret) => {
        const records = [...ids, ...ids].map((text, row) => ({
          item: `<${text}>`,
          rank: 1,
          click: 0,
          arm: `${row % 2}`,
        }));
        const file = save("texts.jsonl", records.map((record) => JSON.stringify(record)).join("\n"));
        const out = await digest(file, { by: "arm", keyFile: save("any-key", secret) });
        for (const { key, tally } of (await readCounts({ files: [out] })).groups) {
          const hashes = records
            .filter(({ arm }) => arm === key)
            .map(({ item }) =>
              createHmac("sha256", secret)
                .update(JSON.stringify([item]))
                .digest()
                .readBigUInt64LE(),
            );
          expect(new Set(tally.itemKeys)).toEqual(new Set(hashes));
        }
      }),
      { numRuns: 25 },
    );
  });

  test("are named when they cannot merge", async () => {
    const other = await digest(shards[1], { ...options, keyFile: save("key", `${KEY}!`) });
    await expect(readCounts({ files: [first, other] })).rejects.toThrow(
      `${first} and ${other}: they have different keys`,
    );
    await expect(digest([first, save("copy", readFileSync(first))])).rejects.toThrow(/same source/);
    await expect(digest(other, { keyFile })).rejects.toThrow(/a different key/);
    await expect(digest(await digest(log), { keyFile })).rejects.toThrow(/no item ids to key/);
  });

  test("lose their keys and small cells when suppressed, and say so", async () => {
    const { source, groups } = await readCounts({ files: [await digest([first, second], { suppress: 4 })] });
    const { cells, itemKeys, minImpressions } = groups[0].tally;
    expect([itemKeys, minImpressions]).toEqual([undefined, 4]);
    expect(Math.min(...cells.impressions)).toBe(7);
    expect(source.notes.at(-1)).toMatchObject({ code: "suppressed", total: source.rows });
    const partial = await digest(shards[1], { ...options, suppress: 8 });
    await expect(readCounts({ files: [first, partial] })).rejects.toThrow(/suppressed/);
  });
});

test.each([
  [{ keyFile: save("key", "\n") }, /is empty/],
  [{ keyFile: save("key", "hunter2") }, /too weak/],
  [{ keyFile: save("key", "ab".repeat(32)) }, /too weak/],
  [{ keyFile: save("key", KEY.repeat(1000)) }, /too long/],
  [{ keyFile: path("key") }, /cannot be read \(ENOENT\)/],
  [{ suppress: 0 }, /^suppress/],
  [{ by: "query" }, /identifier/],
  [{ by: "side", item: ["side"] }, /identifier/],
  [{ viewpoint: "session_id" }, /^viewpoint.*identifier/],
  [{ propensity: "seconds" }, /does not keep it/],
  [{ score: { column: "seconds" } }, /score.edges/],
  [{ split: "web" }, /none for a log/],
  [{ supress: 5 }, /^supress/],
  [{ files: [log, save("copy.csv", readFileSync(log))] }, /same source/],
  [{ out: "" }, /^out/],
  [{ out: join(path("missing"), "out.digest") }, /cannot be written/],
])("a bad option writes nothing: %#", async (options, message) => {
  const out = path("out.digest");
  await expect(writeDigest({ files: [log], out, ...options })).rejects.toThrow(message);
  expect(existsSync(out)).toBe(false);
});

test("no input is ever overwritten, and a failure leaves the old file", async () => {
  const [folder, folderLink, soft, hard] = ["logs", "link", "soft", "hard"].map(path);
  const inner = join(folder, "day.csv");
  mkdirSync(folder);
  writeFileSync(inner, HEADER + rows(0, 3));
  symlinkSync(folder, folderLink);
  symlinkSync(inner, soft);
  linkSync(inner, hard);
  for (const [input, out] of [
    [inner, inner],
    [inner, soft],
    [soft, inner],
    [inner, hard],
    [folder, soft],
    [inner, keyFile],
  ]) {
    await expect(writeDigest({ files: [input], out, keyFile })).rejects.toThrow(/would overwrite the input/);
  }
  await expect(writeDigest({ files: [log], labels: inner, out: inner })).rejects.toThrow(/would overwrite/);
  await expect(writeDigest({ files: [folder], out: join(folderLink, "new") })).rejects.toThrow(
    /inside the input folder/,
  );
  await expect(writeDigest({ files: [log], out: folder })).rejects.toThrow(/not a plain file/);
  await expect(writeDigest({ files: [log], out: inner })).rejects.toThrow(/is not a digest/);
  const earlier = await digest(log);
  const bytes = readFileSync(earlier);
  await expect(writeDigest({ files: [log], out: earlier, rank: "side" })).rejects.toThrow(/expected a rank/);
  expect(readFileSync(earlier)).toEqual(bytes);
  expect([readdirSync(folder), readFileSync(inner, "utf8")]).toEqual([["day.csv"], HEADER + rows(0, 3)]);
});

describe("reading stored counts", async () => {
  const grouped = await digest(log, flags);
  const published = save("published", await npz({ search, banner }));

  test("a raw log is not stored counts", async () => {
    expect(await readStoredCounts({ files: [log] })).toBeUndefined();
  });

  test("split picks one group, and flags that only repeat how the digest was made are accepted", async () => {
    const { groups } = await readCounts({ files: [grouped], by: "surface", minDisplayed: 2 });
    expect((await readCounts({ files: [grouped], split: "web" })).groups).toEqual([
      { ...groups[1], key: null },
    ]);
  });

  test("a published digest keeps its propensities when converted", async () => {
    const { groups } = await readCounts({ files: [published], split: "banner" });
    expect(groups[0].propensityCells.impressions).toHaveLength(3);
    expect((await readCounts({ files: [await digest(published, { split: "banner" })] })).groups).toEqual(
      comparable(groups),
    );
  });

  test.each([
    [{ where: "true" }, /is a digest.*`where` cannot apply/],
    [{ item: ["url"] }, /`item` cannot apply/],
    [{ score: { column: "seconds" } }, /`score` cannot apply/],
    [{ minDisplayed: 3 }, /`minDisplayed` cannot apply/],
    [{ by: "side" }, /`by` cannot apply/],
    [{ split: "tv" }, /Choose one of "app", "web"/],
    [{ files: [grouped, log] }, /cannot be read together/],
    [{ files: [save("cut", readFileSync(grouped).subarray(0, 200))] }, /cut: The digest is damaged/],
    [{ files: [save("empty.digest", "")] }, /empty.digest: This is not a feedaudit digest/],
    [{ files: [published] }, /published: .*`split`: "banner", "search"/],
    [{ files: [published], split: "search", rank: "rank" }, /`rank` cannot apply/],
    [{ files: [published, save("copy", readFileSync(published))] }, /unkeyed/],
  ])("refuses %#", async (options, message) => {
    await expect(readCounts({ files: [grouped], ...options })).rejects.toThrow(message);
  });
});
