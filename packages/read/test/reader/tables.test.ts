import { csvFormat } from "d3-dsv";
import { describe, expect, test } from "vitest";
import { foldFiles, tallyFiles } from "../../src";
import { expectRefusal, expectRows, foldRows, jsonLines, ROWS, type Row, save } from "./samples";

const table = (rows: object[]) => save("table.csv", `${csvFormat(rows)}\n`);
const counts = ({ notes }) => Object.fromEntries(notes.map(({ code, count }) => [code, count]));

describe("totals", () => {
  test("are counted without a row for each impression", async () => {
    const file = save(
      "t.csv",
      "item,rank,views,clicks\na,0,6000000000,5\na,1,5000000000,\nb,1,0,0\na,0,2,2\n",
    );
    const { source, groups } = await tallyFiles({ files: [file] });
    expect(groups[0].tally.totals).toEqual({ impressions: 11_000_000_002, clicks: 7, items: 1 });
    expect([...groups[0].tally.cells.impressions].sort()).toEqual([5_000_000_000, 6_000_000_002]);
    expect(counts(source).totals).toBe(3);
    await expect(foldRows(file, {}, { click: "required" })).rejects.toMatchObject({ name: "LimitError" });
  });

  test("are rows for a fold that takes no counts", async () => {
    const { rows } = await foldRows(
      save("t.csv", "item,rank,impressions,clicks\na,1,3,1\n"),
      {},
      { click: "required" },
    );
    expect(rows.map((row) => row.clicks).sort()).toEqual([0, 0, 1]);
  });

  test("need their clicks", async () => {
    await expectRefusal(
      save("t.csv", "item,rank,impressions,clicks\na,1,3,\n"),
      {},
      /"clicks" is empty on every row/,
    );
  });

  test("cannot have more clicks than impressions", async () => {
    await expectRefusal(
      save("t.csv", "item,rank,impressions,clicks\na,1,3,4\n"),
      {},
      /line 2: "clicks" is 4, more than "impressions"/,
    );
  });

  test("are not an item's popularity on rows of single impressions", async () => {
    const file = table(ROWS.map(({ feed: _, ...row }) => ({ ...row, views: 100 * row.item.length })));
    expect((await tallyFiles({ files: [file] })).source.rows).toBe(48);
    const few = save("t.csv", "item,rank,click,views\na,1,1,900\nb,2,0,40\n");
    expect((await tallyFiles({ files: [few] })).source.rows).toBe(2);
  });
});

describe("a rank of several columns", () => {
  const paged =
    (size: (feed: string) => number, first = 1) =>
    ({ rank, ...row }: Row) => ({
      ...row,
      page: Math.floor((rank - 1) / size(row.feed)) + first,
      position: ((rank - 1) % size(row.feed)) + first,
    });
  const options = { rank: "page,position" };

  test("keeps its ranks where a feed lacks a page, and is advised", async () => {
    const rows = ROWS.filter(({ feed, rank }) => feed !== "3" || rank > 3);
    const file = table(rows.map(paged(() => 3, 0)));
    expect((await expectRows(file, options, rows)).columns.rank).toEqual(["page", "position"]);
    await expectRows(
      file,
      { ...options, where: "position = 0" },
      rows.filter(({ rank }) => rank % 3 === 1),
    );
    await expectRefusal(file, {}, /`rank: "page,position"`/);
  });

  test("follows each feed's own layout", async () => {
    const file = table(ROWS.map(paged((feed) => (Number(feed) < 5 ? 2 : 3))));
    expect(counts(await expectRows(file, options))["narrow-feeds"]).toBe(5);
  });

  test("may have three parts, or positions that run on", async () => {
    const rows: Row[] = Array.from({ length: 8 }, (_, at) => ({
      feed: "f",
      item: `i${at}`,
      rank: at + 1,
      click: at % 2,
    }));
    const grid = rows.map(({ rank, ...row }, at) => ({
      ...row,
      page: at >> 2,
      row: (at >> 1) & 1,
      col: at & 1,
    }));
    await expectRows(table(grid), { rank: "page,row,col" }, rows);
    await expectRows(
      table(rows.map((row) => ({ ...row, page: row.rank > 4 ? 2 : 1 }))),
      { rank: "page,rank" },
      rows,
    );
  });

  test("names a bad part", async () => {
    await expectRefusal(
      save("t.csv", "item,page,position,click\na,1,1,0\nb,two,1,0\n"),
      options,
      /line 3: "page" is "two"/,
    );
  });
});

test("rows that were delivered twice are read once, only if they are identical", async () => {
  const rows = ROWS.map((row) => ({ ...row, batch: 1 }));
  expect(counts(await expectRows([table(rows), table(rows.slice(5, 15))]))).toEqual({ copies: 10 });
  await expectRefusal(
    table([...rows, rows[0], { ...rows[9], batch: 2 }]),
    {},
    /line 51: feed "2" has rank 2 twice/,
  );
});

test("`where` takes NA among flags for a null", async () => {
  const rows = ROWS.map((row, at) => ({ ...row, click: at < 4 ? "NA" : row.click ? "TRUE" : "FALSE" }));
  await expectRows(table(rows), { where: "click is not null" }, ROWS.slice(4));
});

describe("several labels for an item", () => {
  const log = [
    { feed: 1, item: "x", rank: 1 },
    { feed: 1, item: "y", rank: 2 },
  ];
  const labelled = (...topics: unknown[]) => log.map((row, at) => ({ ...row, topic: topics[at] }));
  const columns = { feed: "required", rank: "required", viewpoint: "required" } as const;

  test.each([
    ["lists", () => ({ files: [save("log.jsonl", jsonLines(labelled(["a", "b", "a"], ["b", null])))] })],
    ["printed lists", () => ({ files: [table(labelled("['a', 'b']", "['b']"))] })],
    ["text", () => ({ files: [table(labelled("a|b", "b"))], listSeparator: "|" })],
    [
      "rows of a file",
      () => ({ files: [table(log)], labels: save("labels.csv", "item,topic\nx,a\ny,b\nx,b\n") }),
    ],
  ])("may be %s", async (_, options) => {
    const fold = {
      columns,
      start: () => [] as number[][],
      add: (all, { viewpoints, viewpointOffsets }) => all.push([...viewpoints], [...viewpointOffsets]),
    };
    const { groups, viewpointLabels, source } = await foldFiles(
      { ...options(), severalViewpoints: true },
      fold,
    );
    expect([viewpointLabels, ...groups[0].state]).toEqual([
      ["a", "b"],
      [0, 1, 1],
      [0, 2, 3],
    ]);
    expect(counts(source)["shared-slots"]).toBe(1);
    await expect(foldFiles(options(), fold)).rejects.toThrow(/two viewpoints, "a" and "b"/);
  });
});

test("a row of lists that lacks its labels is told so, and not that it lacks a rank", async () => {
  const file = save("behaviors.tsv", "1\tU1\t11/15/2019 8:55:22 AM\tN5\tN1-0 N2-1\n");
  await expect(
    foldRows(file, {}, { feed: "required", rank: "required", viewpoint: "required" }),
  ).rejects.toThrow(/for the viewpoint.*`labels`/);
});
