import { dsvFormat } from "d3-dsv";
import { expect, test } from "vitest";
import { csv, expectRefusal, expectRows, ROWS, type Row, save, saveQuery } from "./samples";

const CLEAN = csv(ROWS);
const HEADER = "feed,item,rank,click\n";
const respelled = (change: (row: Row) => object) => csv(ROWS.map((row) => ({ ...row, ...change(row) })));
const delimited = (delimiter: string, text = CLEAN) =>
  dsvFormat(delimiter).formatRows(dsvFormat(",").parseRows(text));

test.each<[string, string | Uint8Array]>([
  ["a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["carriage returns alone", CLEAN.replaceAll("\n", "\r")],
  ["mixed line endings", CLEAN.replace("\n", "\r\n")],
  ["UTF-16 with tabs", Buffer.from(`\ufeff${delimited("\t")}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16()],
  [
    "semicolons and decimal commas",
    delimited(
      ";",
      respelled(({ rank, click }) => ({ rank: `${rank},000`, click: `${click},0` })),
    ),
  ],
  [
    "padded ids",
    respelled(({ feed, item, rank }) => (rank === 2 ? { feed: ` ${feed}`, item: `${item}  ` } : {})),
  ],
  ["a line of spaces", CLEAN.replace("\n1,", "\n  \n1,")],
  ["pipes", delimited("|")],
  ["floats", respelled(({ rank, click }) => ({ rank: `${rank}.0`, click: `${click}.0` }))],
  ["TRUE and no", respelled(({ click }) => ({ click: click ? "TRUE" : "no" }))],
  ["a padded title", `Click export,,,\nMade,2025-01-31,,\n,,,\n${CLEAN}`],
  ["a separator line and a comment", `sep=;\n# by hand, in a hurry\n\n${delimited(";")}`],
  ["empty rows", `${CLEAN.replace("\n1,", "\n\n,,,\n1,")},,,\n`],
  ["spoken headers", csv(ROWS, "Session ID, Item Ids,POSITION,isClicked ")],
  [
    "an unnamed index and a repeated spare column",
    csv(
      ROWS.map((row, at) => ({ at, ...row, a: 1, b: 2 })),
      ",feed,item,rank,click,x,x",
    ),
  ],
  [
    "line breaks in a spare column",
    csv(
      ROWS.map((row) => ({ ...row, title: "two\n\nlines" })),
      "feed,item,rank,click,title",
    ),
  ],
  ["Spark's backslashes", CLEAN.replaceAll('""hi""', '\\"hi\\"')],
  [
    "stray quotes between tabs",
    `feed\titem\trank\tclick\tt\n${ROWS.map((row) => `${Object.values(row).join("\t")}\t"So" he said\n`).join("")}`,
  ],
])("reads a file saved with %s", async (_, content) => {
  await expectRows(save("log.txt", content));
});

test.each<[string, (row: Row) => object, number]>([
  ["ranks-shifted", ({ rank }) => ({ rank: rank - 1 }), 12],
  ["several-clicks", ({ click }) => ({ click: 3 * click }), 15],
  ["blank-clicks", ({ click, rank }) => ({ click: click || ["", " N/A", "\\N", "null"][rank - 1] }), 33],
])("says so and how often: %s", async (code, change, count) => {
  expect((await expectRows(save("log.csv", respelled(change)))).notes).toMatchObject([{ code, count }]);
});

test("another encoding is refused until it is named", async () => {
  const file = save("log.csv", Buffer.from(CLEAN.replaceAll("€", "\x80"), "latin1"));
  await expectRefusal(file, {}, /line \d+ .*not UTF-8.*`encoding: /);
  await expectRefusal(file, { encoding: "klingon" }, /not a known name/);
  await expectRefusal(file, { encoding: "utf-8" }, /not valid text/);
  await expectRows(
    file,
    { encoding: "windows-1252", where: "item <> 'café €'" },
    ROWS.filter((row) => row.item !== "café €"),
  );
});

test("a file without a header is refused until its columns are named", async () => {
  const file = save("log.csv", CLEAN.slice(HEADER.length));
  await expectRefusal(file, {}, /name the columns with `columns`/);
  await expectRefusal(file, { columns: ["feed", "item"] }, /has 4 columns, and `columns` names 2/);
  await expectRows(file, { columns: ["feed", "item", "rank", "click"] });
});

test.each([
  ["1,b,fifth,0", /line 7: "rank" is "fifth"; expected a rank/],
  ["1,b,2.5,0", /line 7: "rank" is "2.5"/],
  ['1,b,"1,000",0', /line 7: "rank" is "1,000"/],
  ["1,b,-1,0", /line 7: "rank" is "-1"/],
  ["1,b,65536,0", /line 7: .*up to 65,535/],
  ["1,b,2,0.4", /line 7: "click" is "0.4"/],
  ["1,b,2,", /line 7: "click" is empty, and other rows say 0/],
  ["1,,2,0", /line 7: "item" is empty/],
  [",b,2,0", /line 7: "feed" is empty/],
  ["1,b,1,0", /line 7: feed "1" has rank 1 twice \(first at .*line 3\).*session that spans several feeds/],
  ["feed,item,rank,click", /line 7 repeats the header/],
  ["1,b,2,0,0", /"1,b,2,0,0"\) has more than the table's 4 fields/],
  ['1,"b,2,0', /quote that is not closed/],
])("names the line of %s, past a title, a blank line and a quoted break", async (line, message) => {
  await expectRefusal(save("log.csv", `Title\n${HEADER}1,"a\nb",1,0\n\n,,,\n${line}\n`), {}, message);
});

test("names the file and its own row among several", async () => {
  const part = (feed: number, last: string) =>
    saveQuery(`${feed}.parquet`, `SELECT ${feed} feed, 1 item, unnest([1, 2, ${last}]) rank, 0 click`);
  await expectRefusal([await part(1, "3"), await part(2, "NULL")], {}, /2.parquet, row 3: "rank" is empty/);
});

test("refuses a line past the limit", async () => {
  const long = "x".repeat(5 * 2 ** 20);
  await expectRefusal(save("log.csv", long), {}, /limit of 4 MiB/);
  await expectRefusal(save("log.csv", `${CLEAN}99,${long},1,0\n`), {}, /limit of 4 MiB/);
});

test("refuses a click column that is empty throughout", async () => {
  await expectRefusal(
    save(
      "log.csv",
      respelled(() => ({ click: "" })),
    ),
    {},
    /"click" is empty on every row/,
  );
});
