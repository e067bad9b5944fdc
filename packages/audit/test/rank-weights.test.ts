import { simulate } from "@feedaudit/logs";
import { expect, test } from "vitest";
import { auditLog, rankWeights } from "../src";

const auditOf = (settings) =>
  auditLog({
    log: simulate({ model: "position", base: 0.3, feeds: 20_000, slots: 4, seed: 1, ...settings }).log,
  });

test("under attention of 1 / rank, a rank's weight is about the rank", () => {
  const { weights } = rankWeights(auditOf({ severity: 1 }));
  expect(weights.map(({ rank, weight }) => [rank, Math.round(weight)])).toEqual(
    [1, 2, 3, 4].map((rank) => [rank, rank]),
  );
});

test("a model of the readers gives its looks relative to the top, less the error that they share", () => {
  const looksByRank = [
    { rank: 1, looks: 0.8, logError: 0.3, offset: 0 },
    { rank: 2, looks: 0.2, logError: 0.5, offset: 0 },
  ];
  const exposure = { status: "refused", reason: "cascade-or-budget", message: "" };
  const { weights } = rankWeights({ exposure, readers: { status: "ok", looksByRank } });
  expect(weights).toMatchObject([
    { weight: 1, exposureLow: 1, exposureHigh: 1 },
    { weight: 4, exposureHigh: expect.closeTo(0.25 * Math.exp(1.96 * 0.4), 9), source: "reader-model" },
  ]);
});

test("a log with no position bias gives a refusal", () => {
  expect(rankWeights(auditOf({ severity: 0 }))).toMatchObject({
    status: "refused",
    reason: "order-not-established",
  });
});
