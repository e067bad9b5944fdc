import fc from "fast-check";
import { expect, test } from "vitest";
import { foldFiles, readCounts, tallyFiles, withLog, writeDigest } from "../../src";
import { calendar } from "../../src/periods/calendar";
import { canonical, pathFor, save } from "./samples";

const log = (rows: unknown[][], header = "feed,item,rank,click,timestamp") =>
  save("log.csv", [header, ...rows].join("\n"));

/** A feed of two rows for each time, or for each pair of times. */
const timed = (...times: unknown[]) =>
  log(
    times.flatMap((time, feed) =>
      [0, 1].map((slot) => [feed, slot, slot + 1, slot, [time, time].flat()[slot]]),
    ),
  );

async function feedsByKey(file: string, options: object) {
  const { groups } = await tallyFiles({ files: [file], every: "day", ...options });
  return Object.fromEntries(groups.map(({ key, tally }) => [key, tally.totals.impressions / 2]));
}

test.each([
  ["2024-12-29T23:59:59Z", "2024-W52"],
  ["2024-12-30T00:00:00Z", "2025-W01"],
  ["2021-01-03T12:00:00Z", "2020-W53"],
  ["2021-01-04T00:00:00Z", "2021-W01"],
  ["2026-12-31T00:00:00Z", "2026-W53"],
])("%s is in the week %s", (time, week) => {
  expect(calendar("week", "UTC")(Date.parse(time))).toBe(week);
});

test("a day is the one on the zone's own calendar, through changes of the clocks", () => {
  const zone = fc.constantFrom("Europe/Paris", "Asia/Kathmandu", "America/St_Johns", "Pacific/Kiritimati");
  const time = fc.integer({ min: Date.UTC(2024, 0), max: Date.UTC(2025, 0) });
  fc.assert(
    fc.property(zone, time, (timeZone, at) => {
      expect(calendar("day", timeZone)(at)).toBe(new Date(at).toLocaleDateString("sv", { timeZone }));
    }),
  );
  const inParis = calendar("month", "Europe/Paris");
  expect(["03-31T21:59", "03-31T22:00"].map((at) => inParis(Date.parse(`2024-${at}Z`)))).toEqual([
    "2024-03",
    "2024-04",
  ]);
});

test("seconds, milliseconds, offsets and plain times give the same days", async () => {
  const file = timed(1738367999, 1738367999999, "2025-02-01T00:59:59+01:00", "2025-02-01 00:00:00", "", 0);
  expect(await feedsByKey(file, { time: "timestamp" })).toEqual({
    "2025-01-31": 3,
    "2025-02-01": 1,
    undated: 2,
  });
  expect(await feedsByKey(file, { time: "timestamp", timeZone: "Asia/Tokyo" })).toEqual({
    "2025-02-01": 4,
    undated: 2,
  });
});

test("a feed that runs past midnight stays whole, in the day that it began", async () => {
  const file = timed(["2025-02-01T00:00:01Z", "2025-01-31T23:59:59Z"], ["", "2025-02-01T08:00:00Z"]);
  expect(await feedsByKey(file, {})).toEqual({ "2025-01-31": 1, "2025-02-01": 1 });
});

const MIXED = Array.from({ length: 240 }, (_, row) => {
  const feed = row >> 2;
  const day = `2025-01-0${1 + (feed % 3)}`;
  return [
    feed,
    `i${(7 * row + (feed % 3)) % (5 + 3 * (feed % 3))}`,
    (row % 4) + 1,
    +(row % 5 === 0),
    `${day}T10:00:00Z`,
    day,
    "a b".slice(0, 1 + 2 * (feed % 2)),
  ];
});
const mixed = () => log(MIXED, "feed,item,rank,click,timestamp,served_on,arm");

test("each period of each group is what its rows give alone, with its own items", async () => {
  const files = [mixed()];
  const { groups } = await tallyFiles({ files, every: "day", by: "arm", itemTexts: true });
  expect(groups).toHaveLength(6);
  for (const { key, tally, itemTexts } of groups) {
    const [alone] = (
      await tallyFiles({ files, where: `arm || ' ' || served_on = '${key}'`, itemTexts: true })
    ).groups;
    expect(canonical(tally)).toEqual(canonical(alone.tally));
    const clicksOf = ({ cells }, [{ texts, numbers }]) =>
      Array.from(
        cells.items,
        (item: number, at) => `${texts[numbers[item]]} ${cells.ranks[at]} ${cells.clicks[at]}`,
      ).sort();
    expect(itemTexts[0].texts.toSorted()).toEqual(alone.itemTexts[0].texts.toSorted());
    expect(clicksOf(tally, itemTexts)).toEqual(clicksOf(alone.tally, alone.itemTexts));
  }
});

test("a later pass keeps each period's item numbers, or undoes the periods", async () => {
  await withLog({ files: [mixed()], every: "day", by: "arm" }, async (handle) => {
    const fold = { columns: { item: "required" as const }, start: () => null, add() {} };
    const first = await handle.fold(fold, { itemTexts: true });
    expect((await handle.fold(fold, { itemTexts: true, sameItems: true })).groups).toEqual(first.groups);
    expect((await handle.fold(fold, { ungrouped: true })).groups.map(({ key }) => key)).toEqual(["a", "a b"]);
  });
});

test("rows with several viewpoints keep them", async () => {
  const rows = [
    [1, 1, "x|y", "2025-01-01"],
    [2, 1, "z", "2025-01-02"],
    [3, 1, "y|z", "2025-01-01"],
  ];
  const { groups, viewpointLabels = [] } = await foldFiles(
    { files: [log(rows, "feed,rank,topic,date")], every: "day", listSeparator: "|", severalViewpoints: true },
    {
      columns: { feed: "required", rank: "required", viewpoint: "required" },
      start: (): number[][] => [],
      add(sets, { ranks, viewpoints = new Uint32Array(), viewpointOffsets: ends }) {
        for (const row of ranks.keys())
          sets.push([...viewpoints.subarray(ends?.[row] ?? row, ends?.[row + 1] ?? row + 1)]);
      },
    },
  );
  const named = groups.map(({ state }) =>
    state
      .map((set) =>
        set
          .map((at) => viewpointLabels[at])
          .sort()
          .join(""),
      )
      .sort(),
  );
  expect(named).toEqual([["xy", "yz"], ["z"]]);
});

test("a digest keeps its periods, merges only with its like, and cannot be split again", async () => {
  const keyFile = save("key", "a secret that is long enough to be a key for items");
  const digest = async (file: string, options: object) => {
    const out = pathFor("made.digest");
    await writeDigest({ files: [file], out, keyFile, every: "day", ...options });
    return out;
  };
  // So many small groups of any other kind would be taken for identifiers.
  const month = timed(...Array.from({ length: 30 }, (_, day) => Date.UTC(2025, 0, day + 1, 12)));
  const [january, late] = [await digest(month, {}), await digest(timed("2025-01-30T13:00:00Z"), {})];
  const { source, groups } = await readCounts({ files: [january, late], every: "day" });
  expect(source.periods).toEqual({ every: "day", timeZone: "UTC" });
  expect([
    groups.length,
    groups[29].key,
    groups[29].tally.totals.impressions,
    groups[29].tally.totals.items,
  ]).toEqual([30, "2025-01-30", 4, 2]);
  await expect(readCounts({ files: [january], every: "week" })).rejects.toThrow("`every` cannot apply");
  await expect(readCounts({ files: [late, await digest(month, { every: "week" })] })).rejects.toThrow(
    "day against week",
  );
});

test.each([
  [() => log([[1, 1, 1, 1]], "feed,item,rank,click"), {}, /no column.*time.*`every` goes by/],
  [() => timed(1, 2, 3), { time: "timestamp" }, /no date from 1980 on/],
  [() => timed("2025-01-31"), { timeZone: "America/Lima" }, /no time of day/],
  [() => timed("2025-01-31"), { timeZone: "Paris" }, /such as Europe\/Paris/],
  [() => timed("2025-01-31"), { every: "hour" }, /day, week or month/],
  [() => timed("2025-01-31"), { every: undefined, timeZone: "UTC" }, /none without `every`/],
  [() => timed(...Array.from({ length: 1001 }, (_, day) => Date.UTC(2020, 0, day))), {}, /more than 1,000/],
])("what cannot be split says why (%#)", async (file, options, message) => {
  await expect(feedsByKey(file(), options)).rejects.toThrow(message);
});
