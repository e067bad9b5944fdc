import { csvFormat } from "d3-dsv";
import { describe, expect, test } from "vitest";
import { expectRefusal, expectRows, feedsOf, foldRows, jsonLines, ROWS, save } from "./samples";

const table = (rows: object[]) => save("table.csv", `${csvFormat(rows)}\n`);
const SHOWN = ROWS.map(({ click: _, ...row }) => row);
const CLICKED = SHOWN.filter((_, at) => ROWS[at].click);
const as =
  (event: string, more = {}) =>
  (row: object) => ({ event, ...row, ...more });
const codes = ({ notes }) => notes.map(({ code }) => code);

describe("a log of events", () => {
  const events = [
    ...SHOWN.map(as("impression")),
    ...CLICKED.map(as("view")),
    ...SHOWN.slice(0, 3).map(as("scroll")),
  ];

  test("takes any event as the click, even one that is usually an impression", async () => {
    await expectRows(table(events), { clickEvent: "view" });
    await expectRefusal(table(ROWS), { clickEvent: "view" }, /no column of events for `clickEvent`/);
  });

  test("has the same rows in a pass that reads no clicks", async () => {
    const file = table([...SHOWN.map(as("impression")), ...CLICKED.map(as("click")), as("scroll")(SHOWN[0])]);
    expect((await foldRows(file, {}, { feed: "required", rank: "required" })).rows).toHaveLength(48);
    expect((await foldRows(table(SHOWN.map(as("concert"))), {}, { rank: "required" })).rows).toHaveLength(48);
  });

  test("sums an amount over one kind of event, without its copies", async () => {
    const bought = [5, 5, 2].map((revenue) => as("purchase", { revenue })(SHOWN[1]));
    const rows = [...SHOWN.map(as("impression")), ...bought];
    const read = (all: object[]) => foldRows(table(all), { reward: "revenue" }, { reward: "required" });
    expect((await read(rows)).rows.map((row) => row.rewards).filter(Boolean)).toEqual([7]);
    await expect(read([...rows, as("cart", { revenue: 1 })(SHOWN[1])])).rejects.toThrow(
      /several kinds of event/,
    );
  });

  test("applies `where` to clicks, as far as they have its columns", async () => {
    const app = "9007199254740993";
    const clicks = [
      ...CLICKED.map(as("click", { app, rank: "" })),
      ...SHOWN.map(as("click", { app: "9007199254740992" })),
    ];
    const shown = SHOWN.map(as("impression", { app, device: "phone" }));
    const where = `app = ${app} AND rank IS NOT NULL AND coalesce(device, '') = 'phone'`;
    expect(codes(await expectRows(table([...shown, ...clicks]), { where }))).toEqual(["where-clicks"]);
    await expectRows(table(shown), { where, clickLog: table(clicks) });
  });
});

describe("clicks by rank", () => {
  const from = (first: number) => (row) => ({ ...row, rank: row.rank - 1 + first });
  const positions = (first: number) => CLICKED.map(({ feed, rank }) => from(first)({ feed, rank }));

  test.each([
    [0, 1],
    [1, 0],
  ])("are lined up when impressions count from %i and clicks from %i", async (shown, clicked) => {
    const source = await expectRows(table(SHOWN.map(from(shown))), { clickLog: table(positions(clicked)) });
    expect(codes(source)).toContain("click-ranks-shifted");
  });

  test("are refused when nothing shows where they count from", async () => {
    const clickLog = table(feedsOf(ROWS).map(([{ feed }]) => ({ feed, rank: 1 })));
    await expectRefusal(table(SHOWN.map(from(0))), { clickLog }, /no click .* has rank 0/);
  });

  test.each([0, 1])("may be a list of positions from %i", async (first) => {
    const feeds = feedsOf(ROWS).map((rows) => ({
      items: rows.map((row) => row.item),
      taps: rows.flatMap((row) => (row.click ? row.rank - 1 + first : [])),
    }));
    await expectRows(save("log.jsonl", jsonLines(feeds)), { clickedRank: "taps" });
  });
});

test("clicks that mostly match nothing are refused, unless `where` left their impressions out", async () => {
  const strays = CLICKED.map(({ feed, item }, at) => ({ feed, item: at < 3 ? item : "other" }));
  await expectRefusal(
    table(SHOWN),
    { clickLog: table(strays) },
    /Only 3 of the \d+ clicks .* match an impression/,
  );
  await expectRows(
    table(SHOWN),
    { clickLog: table(CLICKED), where: "rank = 1" },
    ROWS.filter((row) => row.rank === 1),
  );
});
