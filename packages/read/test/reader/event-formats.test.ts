import { describe, expect, test } from "vitest";
import { tallyFiles } from "../../src";
import { expectRefusal, expectRows, feedsOf, foldRows, jsonLines, type Row, save } from "./samples";

/** Eight searches of three results, for two queries. */
const SHOWN: Row[] = Array.from({ length: 24 }, (_, at) => ({
  feed: String(Math.floor(at / 3)),
  item: String(100 + ((at * 2) % 7)),
  rank: (at % 3) + 1,
  click: Number(at % 4 === 0),
}));
const FEEDS = feedsOf(SHOWN);
const CLICKED = SHOWN.filter((row) => row.click);
const queryOf = (feed: string) => String(Number(feed) % 2);
const PAIRS = SHOWN.map((row) => ({ ...row, item: `${queryOf(row.feed)} ${row.item}` }));
const counts = ({ notes }) => Object.fromEntries(notes.map(({ code, count }) => [code, count]));
const lines = (rows: unknown[][]) => save("log.txt", rows.map((cells) => `${cells.join("\t")}\n`).join(""));
const records = (list: object[]) => save("log.json", jsonLines(list));

describe("Yandex", () => {
  test("relevance prediction gives a click to the latest page that shows it", async () => {
    const file = lines([
      [1, 0, "Q", 7, 2, "a", "b"],
      [1, "5.0", '"Q"', 7, 2, '"c"', "a"],
      [1, 6, "C", "b", "", ""],
      [1, 7, "C", "a"],
      [1, 8, "C", "z"],
      [1, 9, "Q", 7, 2, "b", "a"],
      [2, 0, "Q", 7, 2, "a", "b"],
    ]);
    const rows = ["1a0", "1b1", "2c0", "2a1", "3b0", "3a0", "4a0", "4b0"].map(([feed, item, click], at) => ({
      feed,
      item,
      rank: (at % 2) + 1,
      click: Number(click),
    }));
    const source = await expectRows(file, {}, rows);
    expect(source).toMatchObject({
      dataset: "Yandex relevance prediction",
      columns: { item: ["query", "item"] },
    });
    expect(counts(source)["unmatched-clicks"]).toBe(1);
  });

  test("personalised search leaves out withheld pages, and knows the reader", async () => {
    const file = lines(
      FEEDS.flatMap((rows) => {
        const [{ feed }] = rows;
        const results = rows.map(({ item }) => `${item},9`);
        return [
          [feed, "M", 3, `u${queryOf(feed)}`],
          [feed, 0, "Q", 0, queryOf(feed), "4,5", ...results],
          [feed, 1, "T", 1, 9, "4", ...results],
          ...rows.filter((row) => row.click).map(({ item }) => [feed, 2, "C", 0, item]),
        ];
      }),
    );
    expect(counts(await expectRows(file, { where: "day = 3" }, PAIRS))["withheld-clicks"]).toBe(8);
    const { rows } = await foldRows(file, {}, { reader: "required" });
    expect(new Set(rows.map((row) => row.readers)).size).toBe(2);
  });

  test("a line that is cut short is named", async () => {
    const file = lines([
      [1, 0, "Q", 7, 2, "a", "b"],
      [1, 6, "C"],
    ]);
    await expectRefusal(file, {}, /has the line "1 6 C"; expected/);
  });
});

describe("UBI", () => {
  const application = (feed: string) => (Number(feed) < 4 ? "web" : "app");
  const query = ([{ feed }]: Row[]) => ({
    query_id: feed,
    user_query: queryOf(feed),
    application: application(feed),
    query_attributes: { lang: feed === "0" ? "fr" : "en", size: 10 },
  });
  const withHits = (rows: Row[]) => ({
    ...query(rows),
    query_response_hit_ids: rows.map(({ item }) => item),
  });
  const event =
    (action_name: string) =>
    ({ feed, item, rank }: Row) => ({
      action_name,
      query_id: feed,
      application: application(feed),
      event_attributes: {
        object: { object_id: item },
        position: { ordinal: rank - Number(application(feed) === "app") },
      },
    });

  test("in bulk, with ordinals from 0 in one application and impressions that are reported again", async () => {
    const all = [
      ...FEEDS.map(query),
      ...[...SHOWN, SHOWN[4]].map(event("impression")),
      ...CLICKED.flatMap((row) => [event("click")(row), event("view")(row)]),
      { action_name: "click", client_id: "outside a search" },
    ];
    const file = records(all.flatMap((record) => [{ index: { _index: "ubi_events" } }, record]));
    expect(counts(await expectRows(file, {}, PAIRS))).toEqual({
      "ordinals-shifted": 12,
      copies: 1,
      "other-events": 6,
      "unplaced-events": 1,
    });
  });

  test("as queries and events apart, selected by what only a query says", async () => {
    const dumped = FEEDS.map((rows) => ({ _index: "ubi_queries", _source: withHits(rows) }));
    const files = [records(dumped), records(CLICKED.map(event("purchase")))];
    const options = {
      clickEvent: "Purchase",
      where: "query_attributes.lang = 'en' AND query_attributes.size > 9",
    };
    await expectRows(files, options, PAIRS.slice(3));
    await expectRefusal(files, {}, /Its events are "impression", "purchase". Choose one with `clickEvent`/);
    await expectRefusal(files[1], {}, /no impression event and no list of results/);
  });
});

test("Metarank gives clicks, another event as the reward, and its fields as columns", async () => {
  const interaction =
    (type: string) =>
    ({ feed, item }: Row) => ({ event: "interaction", id: "i", ranking: feed, item, type });
  const file = records([
    { event: "item", id: "m", item: "100", fields: [{ name: "tags", value: ["a", "b"] }] },
    ...FEEDS.map((rows) => ({
      event: "ranking",
      id: rows[0].feed,
      fields: [
        { name: "page", value: rows[0].feed < "2" },
        { name: "query", value: queryOf(rows[0].feed) },
      ],
      items: rows.map(({ item, rank }) => ({ id: item, relevancy: 1 / rank })),
    })),
    ...CLICKED.map(interaction("click")),
    ...[SHOWN[1], SHOWN[1], SHOWN[5]].map(interaction("purchase")),
  ]);
  expect(counts(await expectRows(file, {}, PAIRS))).toMatchObject({ "other-records": 1, "other-events": 3 });
  const { rows } = await foldRows(
    file,
    { reward: "purchase", score: { column: "items.relevancy" } },
    { reward: "required", score: "required" },
  );
  expect(
    rows
      .filter((row) => row.rewards)
      .map((row) => [row.rewards, row.scores])
      .sort(),
  ).toEqual([
    [1, 1 / 3],
    [1, 1 / 2],
  ]);
  const { groups } = await tallyFiles({ files: [file], by: "page" });
  expect(groups.map(({ key, tally }) => [key, tally.totals.impressions])).toEqual([
    ["false", 18],
    ["true", 6],
  ]);
});
