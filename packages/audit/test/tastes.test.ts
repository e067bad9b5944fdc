import { expect, test } from "vitest";
import { judgeFiles } from "../src/node";
import { readCsv, scratch } from "./logs";

const { path, csv } = scratch();
const ITEMS = 60;
const relevanceOf = (item) => 0.08 + item / 300;

/** Each reader likes each item by a lasting factor, from `1 − taste` to `1 + taste`. */
async function judged({ readers, taste, seed }) {
  let state = seed;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const liking = Array.from({ length: readers * ITEMS }, () => 1 + taste * (2 * uniform() - 1));
  const rows = Array.from({ length: 12_000 }, (_, feed) => {
    const [reader, first] = [feed % readers, Math.floor(uniform() * ITEMS)];
    return [1, 2, 3, 4, 5].map((rank) => {
      const item = (first + 7 * rank) % ITEMS;
      const click = Number(uniform() < (relevanceOf(item) * liking[reader * ITEMS + item]) / rank);
      return { feed, user_id: `u${reader}`, item, rank, click };
    });
  }).flat();
  await judgeFiles({ files: [csv("log.csv", rows)], severity: 1, out: path("judged.csv") });
  const judgments = readCsv(path("judged.csv"));
  const mean = (figure) => judgments.reduce((sum, each) => sum + figure(each), 0) / ITEMS;
  return {
    coverage: mean(({ item, low, high }) => Number(low <= relevanceOf(item) && relevanceOf(item) <= high)),
    width: mean(({ low, high }) => high - low),
  };
}

test("a few readers with lasting tastes widen judgments enough to hold everyone's relevance", async () => {
  const few = await judged({ readers: 6, taste: 1, seed: 1 });
  const many = await judged({ readers: 3000, taste: 1, seed: 2 });
  const alike = await judged({ readers: 6, taste: 0, seed: 3 });
  for (const { coverage } of [few, many, alike]) expect(coverage).toBeGreaterThan(0.88);
  expect(few.width).toBeGreaterThan(1.5 * many.width);
  expect(alike.width / many.width).toBeCloseTo(1, 1);
});
