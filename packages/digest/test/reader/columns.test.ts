import { describe, expect, test } from "vitest";
import { tallyFiles } from "../../src/node/index";
import {
  canonical,
  csv,
  expectRefusal,
  expectRows,
  feedsOf,
  foldRows,
  jsonLines,
  ROWS,
  save,
  saveQuery,
  tallyOf,
} from "./samples";

const withColumn = (name: string, value: (at: number) => unknown) =>
  save(
    "log.csv",
    csv(
      ROWS.map((row, at) => ({ ...row, [name]: value(at) })),
      `feed,item,rank,click,${name}`,
    ),
  );

describe("mapping", () => {
  test("takes the names that options give, however awkward", async () => {
    const file = save("log.csv", csv(ROWS, `"a, b",it's,"say ""r""",select`));
    const source = await expectRows(file, {
      feed: ["a", " b"],
      item: ["it's"],
      rank: 'say "r"',
      click: "SELECT",
    });
    expect(source.columns).toEqual({ feed: ["a, b"], item: ["it's"], rank: ['say "r"'], click: ["select"] });
  });

  test("refuses a missing or doubtful column, and lists the choices", async () => {
    await expectRefusal(
      withColumn("position", () => 1),
      {},
      /could be the rank: "rank", "position". Choose one with --rank/,
    );
    await expectRefusal(
      withColumn("Rank ", () => 1),
      { rank: "RANK" },
      /2 columns named "RANK"/,
    );
    await expectRefusal(
      withColumn("x", () => 1),
      { click: "clik" },
      /no column "clik". Check --click. Its columns are "feed"/,
    );
    await expectRefusal(save("log.csv", "feed,item,click\n1,a,0\n"), {}, /Name it with --rank/);
    await expectRefusal(
      [withColumn("shown", () => 1), save("b.csv", csv(ROWS))],
      {},
      /b.csv gives .* need the same columns/,
    );
  });

  test("prefers a plain name to a vaguer one", async () => {
    expect((await expectRows(withColumn("url", () => "x"))).columns.item).toEqual(["item"]);
  });

  test("joins a query to the item, unless an option says otherwise", async () => {
    const file = withColumn("query", (at) => (at < 24 ? "" : "q"));
    const paired = ROWS.map((row, at) => ({ ...row, item: `${at < 24} ${row.item}` }));
    expect((await expectRows(file, {}, paired)).notes).toMatchObject([{ code: "query-in-item" }]);
    await expectRows(file, { item: ["item"] });
  });

  test("keeps composite keys apart that would collide if joined", async () => {
    const file = save("log.csv", "x,y,rank,click\na,bc,1,0\nab,c,1,0\nbc,a,1,0\n");
    const { groups } = await tallyFiles({
      files: [file],
      feed: ["x", "y"],
      item: ["x", "y"],
      itemTexts: true,
    });
    expect(groups[0].itemTexts?.sort()).toEqual(['["a","bc"]', '["ab","c"]', '["bc","a"]']);
    expect([...(groups[0].tally.profiles?.feeds ?? [])]).toEqual([3]);
  });

  test("reads a log as having no feed id when told to", async () => {
    const { groups } = await tallyFiles({ files: [save("log.csv", csv(ROWS))], feed: [] });
    expect(groups[0].tally.profiles).toBeUndefined();
  });

  test("refuses a table of totals", async () => {
    await expectRefusal(
      save("log.csv", "item,position,impressions,clicks\na,1,900,40\n"),
      {},
      /line 2: .*table of totals/,
    );
  });

  test("puts a score's bucket in the item key", async () => {
    const bucketed = ROWS.map((row, at) => ({ ...row, item: `${Math.min(2, at % 4)} ${row.item}` }));
    await expectRows(
      withColumn("s", (at) => (at % 4) - 1),
      { score: { column: "s", edges: [0, 0.5] } },
      bucketed,
    );
  });

  test("takes any time on screen as shown, or the least that is asked for", async () => {
    const file = withColumn("displayed_time", (at) => ["", 0, 0.5, 2][at % 4]);
    const shown = async (minDisplayed?: number) => {
      const { groups } = await tallyFiles({ files: [file], minDisplayed });
      return groups[0].tally.cells.displayed?.reduce((sum, count) => sum + count);
    };
    expect([await shown(), await shown(2)]).toEqual([24, 12]);
  });

  test("gives a tally for each group, in the order of their keys", async () => {
    const keys = ["10", "9", "web"];
    const { groups } = await tallyFiles({
      files: [withColumn("arm", (at) => keys[(at >> 2) % 3])],
      by: "arm",
    });
    expect(groups.map(({ key, tally }) => [key, canonical(tally)])).toEqual(
      [1, 0, 2].map((arm) => [keys[arm], tallyOf(ROWS.filter((row) => Number(row.feed) % 3 === arm))]),
    );
    const many = await saveQuery("log.parquet", "SELECT i item, 1 rank, 0 click FROM range(1001) t(i)");
    await expectRefusal(many, { by: "item" }, /more than 1,000 values/, "LimitError");
  });

  test("refuses options that are misspelt or at odds", async () => {
    await expectRefusal("log.csv", { ranks: "r" } as object, /ranks is "r"/, "InputError");
    await expectRefusal([], {}, /one or more paths/, "InputError");
    await expectRefusal("log.csv", { click: "a", clickLog: "b" }, /click gives the clicks/, "InputError");
  });
});

describe("a fold", () => {
  test("is troubled only by the columns it needs", async () => {
    const file = save(
      "log.csv",
      "rank,position,click,propensity,new,reward\nx,y,1,0.25,1,\nx,y,0,0.5,0,2.5\n",
    );
    const { rows } = await foldRows(
      file,
      { targetPropensity: "new" },
      { feed: "optional", propensity: "required", targetPropensity: "required", reward: "required" },
    );
    expect(rows).toEqual([
      { items: 0, ranks: 1, clicks: 0, propensities: 0.25, targetPropensities: 1, rewards: 0 },
      { items: 0, ranks: 1, clicks: 0, propensities: 0.5, targetPropensities: 0, rewards: 2.5 },
    ]);
    await expect(foldRows(file, { propensity: "reward" }, { propensity: "required" })).rejects.toThrow(
      /line 2: "reward" is empty; expected a probability/,
    );
    await expect(foldRows(file, {}, { feed: "required" })).rejects.toThrow(/Name it with --feed/);
  });

  test("gets target ranks from 1, and NaN where the item would not be shown", async () => {
    const file = save("log.csv", "rank,new_rank\n1,1\n2,\n3,0\n");
    const { rows, source } = await foldRows(file, {}, { targetRank: "required" });
    expect(rows.map((row) => row.targetRanks)).toEqual([2, Number.NaN, 1]);
    expect(source.notes).toMatchObject([{ code: "target-ranks-shifted" }]);
    const same = await foldRows(file, { targetRank: "rank" }, { rank: "required", targetRank: "required" });
    expect(same.rows.map((row) => row.targetRanks - row.ranks)).toEqual([0, 0, 0]);
  });

  test("numbers viewpoints as they are met, or in a given order", async () => {
    const file = save("log.csv", "topic\nleft of the centre\nright\nright\n");
    const read = (viewpoints?: string[]) => foldRows(file, { viewpoints }, { viewpoint: "required" });
    expect((await read()).viewpointLabels).toEqual(["left of the centre", "right"]);
    expect((await read(["right", "x", "left of the centre"])).rows.map((row) => row.viewpoints)).toEqual([
      2, 0, 0,
    ]);
    await expect(read(["right"])).rejects.toThrow(/"left of the centre", which is not in --viewpoints/);
  });
});

describe("a row for each feed", () => {
  const plain = ROWS.map((row) => ({ ...row, item: row.item.replace(/\W/g, "_") }));
  const listed = (print: (entries: unknown[]) => string, header = "feed,items,clicks") =>
    save(
      "log.csv",
      csv(
        feedsOf(plain).map((rows) => ({
          feed: rows[0].feed,
          items: print(rows.map((row) => row.item)),
          clicks: print(rows.map((row) => row.click)),
        })) as never,
        header,
      ),
    );

  test("may hold lists as text", async () => {
    await expectRows(listed((entries) => JSON.stringify(entries)));
    await expectRows(listed((entries) => `['${entries.join("', '")}']`));
    await expectRows(listed((entries) => `{${entries}}`));
    await expectRows(
      listed((entries) => `[ ${entries.join("  ")}]`),
      { listSeparator: " " },
    );
    await expectRows(
      listed((entries) => entries.join("|"), "x,items,clicks"),
      { listSeparator: "|" },
    );
    await expectRefusal(
      listed((entries) => entries.join("|")),
      {},
      /--list-separator/,
    );
  });

  test("is a feed of its own within a session, and counted when empty", async () => {
    const records = feedsOf(ROWS).map((rows) => ({
      session_id: 1,
      items: rows.map((row) => row.item),
      clicks: rows.map((row) => row.click),
    }));
    const source = await expectRows(
      save("log.jsonl", jsonLines([...records, { session_id: 1, items: [], clicks: [] }])),
    );
    expect(source.notes).toMatchObject([{ code: "empty-lists", count: 1 }]);
  });

  test("is refused when its lists do not line up", async () => {
    const file = (record: object) => save("log.jsonl", jsonLines([{ items: [1, 2], ...record }]));
    await expectRefusal(
      file({ clicks: [2] }),
      {},
      /row 1: "clicks" has 1 entries and "items" has 2.*--clicked-item/,
    );
    await expectRefusal(file({ clicks: [0, 1], ranks: [1, 1] }), {}, /row 1 lists rank 1 twice/);
    await expectRefusal(
      await saveQuery("log.parquet", "SELECT [1, 2] items, 1 click"),
      {},
      /"click" holds one value a row/,
    );
    await expectRefusal(file({ clicks: [0, 1] }), { by: "items" }, /holds lists/);
  });
});

describe("published datasets need no options", () => {
  const rows = [
    { feed: "1", item: "a", rank: 1, click: 0 },
    { feed: "1", item: "b", rank: 2, click: 1 },
    { feed: "2", item: "b", rank: 1, click: 0 },
  ];

  test("MIND, with its news as labels", async () => {
    const behaviors = save(
      "behaviors.tsv",
      "1\tU1\t11/12/2019 2:14:46 PM\t\tN1-0 N2-1\n2\tU2\t11/12/2019 2:15:00 PM\tN7 N8\tN2-0\n",
    );
    expect((await expectRows(behaviors, {}, rows)).dataset).toBe("MIND");
    const labels = save(
      "news.tsv",
      'N1\tsports\tgolf\t"Fore, he said\t\turl\t[]\t[]\nN2\tnews\tus\t"A" title\tText\turl\t[]\t[]\n',
    );
    expect((await foldRows(behaviors, { labels }, { viewpoint: "required" })).viewpointLabels).toEqual([
      "sports",
      "news",
    ]);
  });

  test("EB-NeRD, past its decoys", async () => {
    const sql =
      "FROM (VALUES (1, 9, 9, [5, 6], [6]), (2, 9, 9, [6], [])) t(impression_id, session_id, article_id, article_ids_inview, article_ids_clicked)";
    expect((await expectRows(await saveQuery("behaviors.parquet", sql), {}, rows)).dataset).toBe("EB-NeRD");
  });

  test("Baidu-ULTR, whose feed ids start again in each part", async () => {
    const header = "query_no,query_md5,url_md5,position,click\n";
    const parts = [save("0.csv", `${header}0,q,a,1,0\n0,q,b,2,1\n`), save("1.csv", `${header}0,q,b,1,0\n`)];
    expect(await expectRows(parts, {}, rows)).toMatchObject({
      dataset: "Baidu-ULTR",
      columns: { item: ["query_md5", "url_md5"] },
    });
  });

  test("Open Bandit", async () => {
    const file = save(
      "men.csv",
      ",timestamp,item_id,position,click,propensity_score,user_feature_0\n0,t,2,1,0,0.5,u\n",
    );
    expect((await tallyFiles({ files: [file] })).source.dataset).toBe("Open Bandit");
  });
});
