// log.digest was written by the first release. Never make it again: every later release must open these very bytes.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { decodeDigest } from "../../src";
import { readCounts, writeDigest } from "../../src/node";
import { temporaryFolder } from "./folder";
import { cellsByItem } from "./logs";

const { path, save } = temporaryFolder();
const [digest, log, keyFile] = ["log.digest", "log.csv", "example.key"].map((name) =>
  fileURLToPath(new URL(`version-1/${name}`, import.meta.url)),
);
const options = { keyFile, displayed: "seconds", minDisplayed: 2, by: "surface", viewpoint: "side" };

test("a version 1 digest opens, with the counts worked out by hand", async () => {
  const { recipe, notes, groups } = await decodeDigest(readFileSync(digest));
  expect(recipe).toMatchObject({ columns: { item: ["query", "item"] }, ranksShifted: true, minDisplayed: 2 });
  expect(notes).toContainEqual({ code: "several-clicks", count: 1 });
  expect(groups.map(({ key, tally }) => [key, tally.totals])).toEqual([
    ["app", { impressions: 2, clicks: 1, items: 1 }],
    ["web", { impressions: 5, clicks: 3, items: 3 }],
  ]);
  const { tally, viewpointCounts } = groups[1];
  // Clicks, preceded clicks, displayed, displayed and preceded, feed length, impressions, preceded, rank.
  expect(cellsByItem({ cells: tally.cells }).map((item) => item.replace(/^\w+: |\w+=/g, ""))).toEqual([
    "0 0 0 0 3 1 1 4",
    "0 0 1 0 2 1 0 1; 1 1 1 1 3 1 1 2",
    "1 0 1 0 2 1 0 2; 1 0 1 0 3 1 0 1",
  ]);
  expect(Object.values(tally.profiles).map(String)).toEqual(["2,3", "1,2", "3,7", "5,21", "1,1", "2,3"]);
  expect(Object.values(viewpointCounts).map(String)).toEqual([
    "left,right",
    "0,0,0,1,1",
    "1,2,4,1,2",
    "1,1,1,1,1",
  ]);
});

test("it merges with a shard made today, so item keys have not changed", async () => {
  const out = path("today.digest");
  await writeDigest({
    files: [save("today.csv", readFileSync(log, "utf8").replaceAll(/^\d/gm, "9$&"))],
    out,
    ...options,
  });
  const { groups } = await readCounts({ files: [digest, out] });
  expect(groups[1].tally.totals).toEqual({ impressions: 10, clicks: 6, items: 3 });
});
