import { fileURLToPath } from "node:url";
import {
  DateDay,
  DateMillisecond,
  Decimal,
  Dictionary,
  Field,
  Float64,
  Int32,
  LargeUtf8,
  makeData,
  makeVector,
  Struct,
  Table,
  Timestamp,
  TimeUnit,
  tableToIPC,
  Utf8,
  Utf8View,
  vectorFromArray,
} from "apache-arrow";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tallyFiles } from "../../src";
import { withDatabase } from "../../src/duckdb/database";
import { expectRefusal, expectRows, feedsOf, foldRows, ROWS, save } from "./samples";

function bytesOf(rows, others = {}, kind: "file" | "stream" = "file") {
  const column = (name: string, type) =>
    vectorFromArray(
      rows.map((row) => row[name]),
      type,
    );
  const plain = {
    feed: column("feed", new Utf8()),
    item: column("item", new Dictionary(new Utf8(), new Int32())),
    rank: column("rank", new Int32()),
    click: column("click", new Int32()),
  };
  return tableToIPC(new Table({ ...plain, ...others }), kind);
}

const feather = (rows, others) => save("log.feather", bytesOf(rows, others));
const FOUR = ROWS.slice(0, 4);

test.each([new Utf8(), new LargeUtf8(), new Utf8View(), new Dictionary(new Utf8(), new Int32())])(
  "text of any length arrives whole, as %s",
  async (type) => {
    const texts = fc.sample(fc.string({ unit: "grapheme", maxLength: 16 }), 5000).map((text) => `<${text}>`);
    texts.push("\0 \uffff \u{10ffff} at the edges of Unicode");
    const rows = texts.map((_, at) => ({ feed: String(at), item: "", rank: 1, click: 0 }));
    const { groups } = await tallyFiles({
      files: [feather(rows, { item: vectorFromArray(texts, type) })],
      itemTexts: true,
    });
    expect(new Set(groups[0].itemTexts?.[0].texts)).toEqual(new Set(texts));
  },
);

test("files with one schema are read as one table, and a bad row is placed in its own file", async () => {
  const parts = feedsOf(ROWS).map((feed) => feather(feed, {}));
  await expectRows(parts);
  const bad = save("bad.feather", bytesOf(FOUR.map((row, at) => ({ ...row, feed: "new", rank: 1 - at }))));
  await expectRefusal([...parts, bad], {}, /bad\.feather, row 3: "rank" is "-1"/);
});

test("the members of a null struct are null, whatever lies under it", async () => {
  const struct = (name: string, child, nulls = {}) =>
    makeData({
      type: new Struct([new Field(name, child.type, true)]),
      length: 4,
      children: [child],
      ...nulls,
    });
  const ranks = makeData({ type: new Int32(), data: Int32Array.of(2, 9, 1, 9) });
  const target = makeVector(
    struct("new", struct("slot", ranks), { nullCount: 2, nullBitmap: Uint8Array.of(0b0101) }),
  );
  const { rows } = await foldRows(
    feather(FOUR, { target }),
    { targetRank: "target.new.slot" },
    { targetRank: "required" },
  );
  expect(rows.map(({ targetRanks }) => targetRanks)).toEqual([2, Number.NaN, 1, Number.NaN]);
});

test.each([
  ["seconds", new Timestamp(TimeUnit.SECOND)],
  ["milliseconds in a zone", new Timestamp(TimeUnit.MILLISECOND, "Asia/Tokyo")],
  ["nanoseconds", new Timestamp(TimeUnit.NANOSECOND)],
  ["a dictionary", new Dictionary(new Timestamp(TimeUnit.MICROSECOND, "UTC"), new Int32())],
  ["days", new DateDay()],
  ["days as milliseconds", new DateMillisecond()],
])("times kept as %s compare as times", async (_, type) => {
  const times = FOUR.map((_, day) => Date.UTC(2025, 0, day + 1));
  const file = feather(FOUR, { ts: vectorFromArray(times, type) });
  await expectRows(file, { where: "ts >= '2025-01-03T00:00:00Z'" }, FOUR.slice(2));
  expect((await foldRows(file, { time: "ts" }, { time: "required" })).rows.map((row) => row.times)).toEqual(
    times,
  );
});

test("a time with no zone is in UTC", async () => {
  const sql = "SELECT current_setting('TimeZone') AS zone, epoch('1970-01-02'::TIMESTAMPTZ) AS seconds";
  expect(await withDatabase({}, (database) => database.rows(sql))).toEqual([
    { zone: "UTC", seconds: 86_400 },
  ]);
});

test("decimal ids keep every digit, and floats in a dictionary follow the rule for floats", async () => {
  const unscaled = [123456789012345678900n, 123456789012345678800n, -700n, 5n];
  const data = new Uint32Array(BigInt64Array.from(unscaled.flatMap((value) => [value, value >> 64n])).buffer);
  const item = makeVector(makeData({ type: new Decimal(2, 30, 128), length: 4, data }));
  const { groups } = await tallyFiles({ files: [feather(FOUR, { item })], itemTexts: true });
  expect(groups[0].itemTexts[0].texts).toEqual(["1234567890123456789", "1234567890123456788", "-7", "0.05"]);
  const floats = vectorFromArray([1, 2, 3, 2 ** 60], new Dictionary(new Float64(), new Int32()));
  await expectRefusal(feather(FOUR, { item: floats }), {}, /row 4: "item" is .*rounded/);
});

test("streams that follow one another are all read, if their columns agree", async () => {
  const parts = [ROWS.slice(0, 6), ROWS.slice(6, 30), ROWS.slice(30)];
  const joined = (...streams: Uint8Array[]) => save("log.arrows", Buffer.concat(streams));
  await expectRows(joined(...parts.map((rows) => bytesOf(rows, {}, "stream"))));
  const other = bytesOf(FOUR, { rank: vectorFromArray([1, 2, 3, 4]) }, "stream");
  await expectRefusal(joined(bytesOf(FOUR, {}, "stream"), other), {}, /streams with different columns/);
  const file = bytesOf(FOUR);
  await expectRefusal(joined(file, file), {}, /several Arrow files/);
});

test("a column of a rare type stops only a read that uses it", async () => {
  // The Arrow library for JavaScript cannot write run-end encoded columns or list views.
  const file = fileURLToPath(new URL("fixtures/pyarrow-rare-types.feather", import.meta.url));
  await expectRows(
    file,
    {},
    [1, 2, 3].map((rank) => ({ feed: "1", item: String(rank), rank, click: rank % 2 })),
  );
  await expectRefusal(file, { by: "runs" }, /stores "runs" run-end encoded/);
});
