import { describe, expect, test } from "vitest";
import { tallyFiles } from "../../src";
import {
  canonical,
  csv,
  expectRefusal,
  expectRows,
  foldRows,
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
      /could be the rank: "rank", "position". Choose one with `rank`/,
    );
    await expectRefusal(
      withColumn("Rank ", () => 1),
      { rank: "RANK" },
      /2 columns named "RANK"/,
    );
    await expectRefusal(
      withColumn("x", () => 1),
      { click: "clik" },
      /no column "clik". Check `click`. Its columns are "feed"/,
    );
    await expectRefusal(save("log.csv", "feed,item,click\n1,a,0\n"), {}, /Name it with `rank`/);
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
    const [queries, items] = groups[0].itemTexts.map(({ texts, numbers }) => numbers.map((at) => texts[at]));
    expect(queries.map((query, at) => `${query} ${items[at]}`).sort()).toEqual(["a bc", "ab c", "bc a"]);
    expect([...(groups[0].tally.profiles?.feeds ?? [])]).toEqual([3]);
  });

  test("reads a log as having no feed id when told to", async () => {
    const { groups } = await tallyFiles({ files: [save("log.csv", csv(ROWS))], feed: [] });
    expect(groups[0].tally.profiles).toBeUndefined();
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
    await expect(foldRows(file, {}, { feed: "required" })).rejects.toThrow(/Name it with `feed`/);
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
    await expect(read(["right"])).rejects.toThrow(/"left of the centre", which is not in `viewpoints`/);
  });
});

describe("a rank of 0", () => {
  const feeds = (count: number, first: number, prefix = "f") =>
    Array.from({ length: 3 * count }, (_, at) => ({
      feed: prefix + Math.floor(at / 3),
      item: `i${at % 7}`,
      rank: first + (at % 3),
      click: Number(at % 5 === 0),
    }));

  test("is refused as a stray among ranks from 1, until it is left out", async () => {
    const rows = feeds(100, 1);
    const file = save("log.csv", csv([...rows, { ...rows[0], rank: 0 }]));
    await expectRefusal(
      file,
      {},
      /log.csv, line 302 has the first rank 0. 1 row has rank 0 and 100 have rank 1.*`where`/,
    );
    await expectRows(file, { where: "rank > 0" }, rows);
  });

  test("is refused in one file beside another that counts from 1", async () => {
    const files = [save("one.csv", csv(feeds(300, 1))), save("zero.csv", csv(feeds(300, 0, "g")))];
    await expectRefusal(files, {}, /zero.csv, line 2 .* 300 rows have rank 0 and 600 have rank 1/);
  });

  test.each([
    ["by chance", 20, 2],
    ["slightly", 20_000, 12],
  ])("may be rarer than rank 1 %s", async (_, count, every) => {
    const rows = feeds(count, 0).filter((_, at) => at % (3 * every) !== 0);
    await expectRows(
      save("log.csv", csv(rows)),
      {},
      rows.map((row) => ({ ...row, rank: row.rank + 1 })),
    );
  });
});

test("a label is taken for clicks only if it is 0 or 1, or is named", async () => {
  const header = "feed,item,rank,label";
  await expectRows(save("log.csv", csv(ROWS, header)));
  const graded = save(
    "log.csv",
    csv(
      ROWS.map((row) => ({ ...row, click: 3 * row.click })),
      header,
    ),
  );
  await expectRefusal(graded, {}, /"label" is above 1 on 15 rows, so it may grade relevance/);
  await expectRows(graded, { click: "label" });
});

test("a named column must exist, even where it is not needed", async () => {
  const file = save("log.csv", csv(ROWS));
  await expectRefusal(file, { viewpoint: "nope" }, /no column "nope". Check `viewpoint`/);
  await expect(foldRows(file, { item: ["nope"] }, { rank: "required" })).rejects.toThrow(/Check `item`/);
  await expect(foldRows(file, { clickedItem: "nope" }, { rank: "required" })).rejects.toThrow(
    /Check `clickedItem`/,
  );
});

test("a missing role is named, with why a log needs it", async () => {
  await expectRefusal(save("log.csv", csv(ROWS)), { minDisplayed: 1 }, /for the display flag or time\. Name/);
  await expectRefusal(save("log.csv", "feed,item,click\n1,a,0\n"), {}, /must say at which position/);
  await expectRefusal(save("log.csv", "feed,rank,click\n1,1,0\n"), {}, /must say which item/);
});
