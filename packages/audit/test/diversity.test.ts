import { readFileSync } from "node:fs";
import { simulate } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { diversityFiles } from "../src/node";
import { rowsOf, scratch } from "./logs";

const { csv, path } = scratch();
const width = ({ low, high }) => high - low;

function rowsFor(settings, extra = {}) {
  const simulation = simulate({
    model: "position",
    base: 0.3,
    catalogue: 40,
    feeds: 2000,
    slots: 6,
    ...settings,
  });
  return rowsOf(simulation).map((row) => ({ ...row, viewpoint: "zab"[row.item % 3], ...extra }));
}

test("an estimated curve widens the interval", async () => {
  const files = [csv("plain.csv", rowsFor({ seed: 1 }))];
  const [own, posited] = [await diversityFiles({ files }), await diversityFiles({ files, severity: 1 })];
  expect(width(own.burialInterval)).toBeGreaterThan(1.5 * width(posited.burialInterval));
});

test("periods share a curve unless it changed, and other groups keep their own", async () => {
  const split = async (by, severities) => {
    const rows = severities.flatMap((severity, day) => rowsFor({ seed: day + 1, severity }, { [by]: day }));
    const { groups } = await diversityFiles({ files: [csv("days.csv", rows)], by });
    expect(groups.map(({ feeds }) => feeds)).toEqual([2000, 2000]);
    return [
      groups[0].attention.periods,
      new Set(groups.map(({ attention }) => attention.curve[1].exposure)).size,
    ];
  };
  expect(await split("day", [1, 1])).toEqual(["shared", 1]);
  expect(await split("day", [0.5, 1.5])).toEqual(["changed", 2]);
  expect(await split("device", [1, 1])).toEqual([undefined, 2]);
});

test("a scrolled log reports what was seen, and no burial", async () => {
  const files = [csv("scrolled.csv", rowsFor({ seed: 1, scrolled: true }))];
  const { displayed, exposed, burial, byViewpoint } = await diversityFiles({ files, length: "scrolled" });
  expect(exposed.mean).toBeCloseTo(displayed.mean, 10);
  expect([burial, byViewpoint[0].ratio]).toEqual([null, null]);
});

const bubbles = Array.from({ length: 400 }, (_, feed) =>
  ["z", feed % 10 < 5 ? "z" : "a"].map((viewpoint, slot) => ({
    feed,
    rank: slot + 1,
    viewpoint,
    user_id: feed % 10,
  })),
).flat();

test("shares keep their labels, and readers count with a posited severity", async () => {
  const files = [csv("bubbles.csv", bubbles)];
  for (const viewpoints of [undefined, ["a", "never", "z"]]) {
    const { byViewpoint, exposed } = await diversityFiles({ files, severity: 1, viewpoints });
    expect(byViewpoint[0]).toMatchObject({
      label: "a",
      slotShare: 0.25,
      ratio: expect.closeTo(2 / 3, 9),
      verdict: "buried",
    });
    expect(width(exposed.interval)).toBeGreaterThan(0.3);
  }
});

test("the feeds under the floor are written whole, with their ids as they were", async () => {
  const rows = [
    ["007", 1, "a"],
    ["007", 2, "a"],
    ["008", 1, "a"],
    ["008", 2, "b"],
  ].map(([feed, rank, viewpoint]) => ({ feed, rank, viewpoint }));
  const given = { files: [csv("floor.csv", rows)], out: path("under.csv") };
  const lines = () => readFileSync(given.out, "utf8").trim().split("\n").slice(1);
  expect((await diversityFiles({ ...given, floor: 0.95 })).written.rows).toBe(2);
  expect(lines()).toEqual(["007,1,a,0.0,0", "007,2,a,0.0,0"]);
  expect((await diversityFiles({ ...given, floor: 0.95, severity: 1 })).written.rows).toBe(4);
  expect(lines()[3]).toMatch(/^008,2,b,0\.918\d*,1$/);
  await expect(diversityFiles(given)).rejects.toMatchObject({ argument: "floor" });
  await expect(diversityFiles({ ...given, floor: 0.5, out: given.files[0] })).rejects.toMatchObject({
    name: "FileError",
  });
});

test("a table that is read for its labels is not written over", async () => {
  const rows = ["a", "b"].map((item, slot) => ({ feed: 1, rank: slot + 1, item, viewpoint: item }));
  const given = { files: [csv("own.csv", rows)], floor: 1, severity: 1, out: path("labels.csv") };
  await diversityFiles(given);
  await expect(diversityFiles({ ...given, labels: given.out })).rejects.toThrow(/would overwrite the input/);
});

test("an item's several viewpoints are written as the log had them", async () => {
  const files = [
    csv("several.csv", [
      { feed: 1, rank: 1, viewpoint: `"['a', 'b']"` },
      { feed: 1, rank: 2, viewpoint: "['a']" },
    ]),
  ];
  await diversityFiles({ files, floor: 1, out: path("several-under.csv") });
  expect(readFileSync(path("several-under.csv"), "utf8")).toContain("['a', 'b']");
});
