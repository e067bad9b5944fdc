import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { tallyFiles } from "../../src";
import { csv, expectRefusal, expectRows, foldRows, ROWS, save, saveQuery } from "./samples";

const withItems = (...items: string[]) =>
  save("log.csv", csv(items.map((item, feed) => ({ feed: String(feed), item, rank: 1, click: 0 }))));
const typed = (value: string) => saveQuery("log.parquet", `SELECT 99 feed, ${value} item, 1 rank, 0 click`);

async function itemsOf(...files: string[]) {
  const { groups, source } = await tallyFiles({ files, itemTexts: true });
  return { items: groups[0].itemTexts[0].texts.sort(), notes: source.notes };
}

test("a whole number is one id however a float or a decimal wrote it, and the spellings are counted", async () => {
  const spellings = ["12000000.0", " 12000000.000", "1.2e+07", "1.2E7", "1.200000000000000000e+07"];
  expect(
    await itemsOf(withItems("12000000", ...spellings, "1.2E7"), await typed("12000000::DECIMAL(12, 3)")),
  ).toMatchObject({
    items: ["12000000"],
    notes: [{ code: "float-ids", count: 5 }],
  });
});

test.each(["100000 ", " 100000", "100000.0", "1e+05"])(
  "%j is cleaned when it is the only odd id, late in one of several files",
  async (odd) => {
    const plain = Array.from({ length: 100_000 }, () => "100000");
    const files = [
      withItems("100000"),
      save(
        "late.csv",
        csv([...plain, odd].map((item, feed) => ({ feed: `f${feed}`, item, rank: 1, click: 0 }))),
      ),
    ];
    expect((await itemsOf(...files)).items).toEqual(["100000"]);
  },
);

test("an id from a folder's name is cleaned, whatever the file holds", async () => {
  const files = ["7.0", "7%20"].map((item, feed) =>
    save(`item=${item}/log.csv`, `feed,rank,click\n${feed},1,0\n`),
  );
  expect((await itemsOf(...files)).items).toEqual(["7"]);
});

test("a negative id stays as it is, unless a float wrote it", async () => {
  expect((await itemsOf(withItems("-7", "-7.0", "-8", "#8"))).items).toEqual(["#8", "-7", "-8"]);
});

test("ids that only look like numbers stay as they are", async () => {
  const items = ["007.0", "1.1", "1.10", "1234e5", "7", "7.0.0", "Null Island", "none", "v7.0"];
  expect(await itemsOf(withItems(...items))).toEqual({ items, notes: [] });
});

test("wide decimals keep every digit", async () => {
  const files = [
    withItems("1234567890123456789.00", "1234567890123456788"),
    await typed("1234567890123456789::DECIMAL(30, 1)"),
  ];
  expect((await itemsOf(...files)).items).toEqual(["1234567890123456788", "1234567890123456789"]);
});

test("a Parquet decimal too wide for DuckDB is exact up to 14 digits, and refused beyond", async () => {
  const file = fileURLToPath(new URL("fixtures/pyarrow-wide-decimals.parquet", import.meta.url));
  expect((await itemsOf(file)).items).toEqual(["123456789", "123456789012", "7"]);
  await expectRefusal(file, { item: ["long"] }, /"long" is .*rounded/);
});

test("a missing clicked item is no click", async () => {
  const rows = ["1,a,1,b", "1,b,2,b", "2,a,1,NULL", "2,b,2,\\N"];
  const { groups, source } = await tallyFiles({
    files: [save("log.csv", `feed,item,rank,chosen\n${rows.join("\n")}\n`)],
    clickedItem: "chosen",
  });
  expect([groups[0].tally.totals.clicks, source.notes]).toEqual([1, []]);
});

test("feeds and joined clicks match across spellings", async () => {
  const clicks = csv(
    ROWS.filter((row) => row.click).map(({ feed, rank }) => ({ feed: `${feed}.0`, rank })),
    "feed,rank",
  );
  const shown = csv(
    ROWS.map(({ click, ...row }) => row),
    "feed,item,rank",
  );
  await expectRows(save("log.csv", shown), { clickLog: save("clicks.csv", clicks) });
});

test.each([
  "1.23457E+18",
  "1,23457E+11",
  "1E+12",
  "1.23457e+06",
  "1.2345678901234568e+18",
  "1.2345678901234568e18",
  "9007199254740992.0",
])("the rounded id %s is refused", (id) =>
  expectRefusal(withItems("a", id), {}, /line 3: "item" is .*rounded/),
);

test("a float is an id only while it is exact", async () => {
  expect((await itemsOf(await typed("(2 ** 53 - 1)::DOUBLE"))).items).toEqual(["9007199254740991"]);
  for (const value of ["(2 ** 53)::DOUBLE", "(-(2 ** 24))::FLOAT"])
    await expectRefusal(await typed(value), {}, /"item" is .*rounded/);
});

test.each(["\\N", "NULL", " null ", "NA", "nan", "#N/A"])("%j is no id", (id) =>
  expectRefusal(withItems("a", id), {}, /line 3: "item" is .*for a missing one/),
);

test("a group keeps its spelling, and a query may be any word", async () => {
  const file = save("log.csv", "feed,query,item,rank,click,version\n1,null,a,1,0,1.0\n2,None,a,1,0,NA\n");
  const { groups } = await tallyFiles({ files: [file], by: "version" });
  expect(groups.map(({ key }) => key)).toEqual(["1.0", "NA"]);
});

const labelled = (labels: string[], options = {}) =>
  foldRows(
    save(
      "log.csv",
      csv(
        labels.map((topic, item) => ({ item, topic })),
        "item,topic",
      ),
    ),
    options,
    { viewpoint: "required" },
  );

test("labels that differ in case, spacing or Unicode form are one, under the commonest spelling", async () => {
  const labels = [
    "sport.",
    "Sport",
    "Sport",
    "SPORT\u00a0",
    "Cafe\u0301  noir",
    "Café noir",
    "Café noir",
    "Cafe noir",
  ];
  for (const order of [labels, labels.toReversed()]) {
    const { viewpointLabels, source, rows } = await labelled(order);
    expect(rows.map(({ viewpoints }) => viewpointLabels?.[viewpoints]).sort()).toEqual([
      "Cafe noir",
      ...Array(3).fill("Café noir"),
      ...Array(4).fill("Sport"),
    ]);
    expect(source.notes).toMatchObject([{ code: "labels-merged", count: 3 }]);
  }
});

test("listing labels keeps two spellings apart, and makes a word for nothing a real label", async () => {
  await expect(labelled(["EU", "NA"])).rejects.toThrow(/line 3: "topic" is "NA".*`viewpoints`/);
  const { rows } = await labelled(["US", "us", "NA", "eu", "1.0"], {
    viewpoints: ["us", "US", "NA", "EU", "1.0"],
  });
  expect(rows.map(({ viewpoints }) => viewpoints)).toEqual([1, 0, 2, 3, 4]);
});

test("in a file of labels, a missing one matters only for an item that was served", async () => {
  const labels = save("labels.csv", "item,topic\na,Sport\nb,sport\nc,\\N\n");
  const read = (...items: string[]) => foldRows(withItems(...items), { labels }, { viewpoint: "required" });
  expect((await read("a", "b", "b")).viewpointLabels).toEqual(["sport"]);
  await expect(read("a", "c")).rejects.toThrow(/item "c" has no viewpoint/);
});
