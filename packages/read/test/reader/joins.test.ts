import { describe, expect, test } from "vitest";
import {
  csv,
  expectRefusal,
  expectRows,
  feedsOf,
  foldRows,
  jsonLines,
  ROWS,
  type Row,
  save,
  saveQuery,
} from "./samples";

const table = (rows: object[]) => save("table.csv", csv(rows as Row[], Object.keys(rows[0]).join()));
const CLICKED = ROWS.filter((row) => row.click);
const impressions = () => table(ROWS.map(({ feed, item, rank }) => ({ feed, item, rank })));

describe("clicks", () => {
  test("in their own file are matched, and those that match nothing are counted", async () => {
    const clicks = [...CLICKED, CLICKED[0], { feed: "99", item: "7" }].map(({ feed, item }) => ({
      session_id: feed,
      doc_id: item,
    }));
    const source = await expectRows(impressions(), { clickLog: table(clicks) });
    expect(source.notes).toMatchObject([
      { code: "several-clicks", count: 1 },
      { code: "unmatched-clicks", count: 1, total: 17 },
    ]);
    expect(source.files).toHaveLength(2);
  });

  test("are matched on rank when they name no item, and may be flags", async () => {
    await expectRows(impressions(), {
      clickLog: table(ROWS.map(({ feed, rank, click }) => ({ feed, rank, click }))),
    });
  });

  test("on an item served twice go to the rank that they name, or else to both with a note", async () => {
    const rows = [1, 2].map((rank) => ({ feed: "1", item: "7", rank, click: rank - 1 }));
    const log = await saveQuery("log.parquet", "SELECT 1 feed, 7 item, unnest([1, 2]) rank");
    await expectRows(log, { clickLog: table([{ feed: 1, item: 7, rank: 2 }]) }, rows);
    const source = await expectRows(
      log,
      { clickLog: table([{ feed: 1, item: 7 }]) },
      rows.map((row) => ({ ...row, click: 1 })),
    );
    expect(source.notes).toMatchObject([{ code: "repeated-items", count: 1 }]);
  });

  test("as ids may be a list beside the items", async () => {
    const records = feedsOf(ROWS).map((rows, at) => ({
      items: rows.map((row) => row.item),
      chosen: [...rows.filter((row) => row.click).map((row) => row.item), ...(at === 3 ? ["absent"] : [])],
    }));
    const source = await expectRows(save("log.jsonl", jsonLines(records)), { clickedItem: "chosen" });
    expect(source.notes).toMatchObject([{ code: "unmatched-clicks", count: 1 }]);
  });

  test("as ids may be repeated on each row of a feed", async () => {
    const log = save("log.csv", "feed,item,rank,clicked_item\n1,a,1,b\n1,b,2,b\n2,a,1,\n");
    const rows = [
      ["1", "a", 1, 0],
      ["1", "b", 2, 1],
      ["2", "a", 1, 0],
    ].map(([feed, item, rank, click]) => ({ feed, item, rank, click }));
    expect((await expectRows(log, {}, rows as Row[])).notes).toEqual([]);
  });

  test("may be events among the impressions", async () => {
    const events = [
      ...ROWS.map(({ feed, item, rank }) => ({ event_type: "Impression", feed, item, rank })),
      ...CLICKED.map(({ feed, item }) => ({ event_type: "click", feed, item, rank: "" })),
      { event_type: "purchase", feed: "0", item: "7", rank: "" },
    ];
    expect((await expectRows(table(events))).notes).toMatchObject([{ code: "other-events", count: 1 }]);
    await expectRefusal(table(events.slice(0, 4)), {}, /no row whose "event_type" is "click"/);
    await expectRefusal(table(events.slice(48)), {}, /No row .* has "impression"/);
  });

  test("that cannot be matched are refused", async () => {
    const refuses = (clicks: object, message: RegExp) =>
      expectRefusal(impressions(), { clickLog: table([clicks]) }, message);
    await refuses({ feed: "00", item: "007" }, /None of the 1 click .* written alike/);
    await refuses({ user: 0, item: "007" }, /no feed id to join on/);
    await refuses({ feed: 0, time: 1 }, /no item or rank to join on/);
    await refuses({ feed: 0, item: "" }, /line 2: "item" is empty/);
    await expectRefusal(
      table([{ item: 1, rank: 1 }]),
      { clickLog: impressions() },
      /no feed id to match clicks on/,
    );
  });
});

describe("labels", () => {
  const read = (labels: string) =>
    foldRows(
      save("log.csv", "item\n7\n007\n7\n"),
      { labels: save("labels.csv", labels) },
      { viewpoint: "required" },
    );

  test("give the viewpoints that the log served", async () => {
    const { rows, viewpointLabels } = await read("item_id,side\n1,unused\n007,left\n7,right\n7,right\n2,\n");
    expect(viewpointLabels).toEqual(["right", "left"]);
    expect(rows.map((row) => row.viewpoints)).toEqual([0, 1, 0]);
  });

  test("must give each served item one viewpoint", async () => {
    await expect(read("item,topic\n7,a\n")).rejects.toThrow(/line 3: item "007" has no viewpoint in/);
    await expect(read("item,topic\n007,a\n7,a\n7,b\n")).rejects.toThrow(/item two viewpoints, "a" and "b"/);
    await expect(read("item,x,y\n7,a,b\n")).rejects.toThrow(/Name it with `viewpoint`/);
  });
});

describe("a target log", () => {
  const read = async (name: string, content: string) => {
    const log = save("log.csv", "feed,query,item,rank\n1,q,a,1\n1,q,b,2\n1,q,c,3\n");
    const needs = { rank: "required", targetRank: "required" } as const;
    const { rows, source } = await foldRows(log, { targetLog: save(name, content) }, needs);
    return {
      targets: rows.map((row) => row.targetRanks),
      slots: rows[0].targetSlots,
      note: source.notes.at(-1),
    };
  };

  test.each([
    ["by-feed.csv", "feed,item,rank\n1,b,1\n1,new,2\n1,a,3\n"],
    ["by-query-from-zero.csv", "query,doc_id,position\nq,b,0\nq,new,1\nq,a,2\n"],
    ["lists.jsonl", '{"feed": 1, "items": ["b", "new", "a"]}\n'],
  ])("gives ranks, and the slots of each feed: %s", async (name, content) => {
    expect(await read(name, content)).toMatchObject({
      targets: [3, 1, Number.NaN],
      slots: 3,
    });
  });

  test("counts a repeated row once, and the slots of other feeds apart", async () => {
    expect(await read("t.csv", "feed,item,rank\n1,a,1\n1,a,1\n1,b,\n2,a,1\n2,b,2\n")).toMatchObject({
      slots: 1,
      note: { code: "targets-outside-log", count: 2, total: 3 },
    });
  });

  test("is refused when it is unclear or matches nothing", async () => {
    await expect(read("t.csv", "feed,item,rank\n1,a,1\n1,a,2\n")).rejects.toThrow(
      /item "a" at ranks 1 and 2/,
    );
    await expect(read("t.csv", "feed,item,rank\n2,a,1\n")).rejects.toThrow(/No row of .* matches/);
    await expect(read("t.csv", "item,rank\na,1\n")).rejects.toThrow(/no feed id or query/);
    await expect(read("t.csv", "feed,item\n1,a\n")).rejects.toThrow(/`targetRank`/);
  });
});
