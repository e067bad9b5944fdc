import { describe, expect, test } from "vitest";
import { tallyFiles } from "../../src";
import {
  csv,
  expectRefusal,
  expectRows,
  feedsOf,
  foldRows,
  jsonLines,
  ROWS,
  save,
  saveQuery,
} from "./samples";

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
      /`listSeparator`/,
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
      /row 1: "clicks" has 1 entries and "items" has 2.*`clickedItem`/,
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
