import { simulate } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { auditFiles, judgeFiles } from "../src/node";
import { rowsOf, scratch } from "./logs";

const { path, csv } = scratch();
const rows = rowsOf(
  simulate({ model: "position", seed: 1, feeds: 8000, catalogue: 100, sortNoise: 1, base: 0.15 }),
);
const drawn = (number) => ((Math.sin(number + 1) * 1e4) % 1) / 2 + 0.5;
const REFUSED = {
  status: "refused",
  reason: "filtered-on-clicks",
  message: expect.stringContaining("sampled"),
};

test.each([0.5, 0.05])("a log that kept its clicks and %f of its other rows is refused", async (share) => {
  const files = [
    csv(
      "thinned.csv",
      rows.filter(({ click }, row) => click === 1 || drawn(row) < share),
    ),
  ];
  expect((await auditFiles({ files, length: "served" })).severity).toMatchObject(REFUSED);
  expect(await judgeFiles({ files, severity: 1, out: path("judged.csv") })).toMatchObject(REFUSED);
  // This is the wrong figure that the refusal withholds.
  const { severity } = await auditFiles({ files, length: "served", force: true });
  expect(severity.forced).toBe(true);
  expect(severity.interval.high).toBeLessThan(0.97);
});

test.each([
  ["at random", (_, row) => drawn(row) < 0.4],
  ["for some items", ({ item }) => drawn(item) < 0.4],
  ["at a rank that advertisements take", ({ rank, feed }) => rank !== 3 && (rank !== 1 || feed % 3 > 0)],
])("rows that are missing %s leave an answer", async (_, keeps) => {
  const { severity } = await auditFiles({ files: [csv("gaps.csv", rows.filter(keeps))], length: "served" });
  expect(Math.abs(severity.estimate - 1)).toBeLessThan(3 * severity.standardError);
});
