import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { expect, test } from "vitest";
import { failure, json, scratch, text } from "./feedaudit";

const { path, simulated } = scratch();
const log = await simulated("log.csv", "position", "--feeds", 3000);

test.each([
  ["page.html", ["audit", log, "--html"]],
  ["weights.csv", ["audit", log, "--weights-out"]],
  ["counts.digest", ["digest", log, "--out"]],
  ...["csv", "csv.gz", "parquet"].map((ending) => [
    `drawn.${ending}`,
    ["simulate", "position", "--feeds", 10, "--out"],
  ]),
])("%s replaces an empty file or its own kind, and no other file even through a link", async (name, args) => {
  const [own, other, link] = ["", "other-", "link-"].map((prefix) => path(prefix + name));
  writeFileSync(own, "");
  await text(...args, own);
  await text(...args, own);
  copyFileSync(log, other);
  symlinkSync(other, link);
  for (const target of [other, link])
    expect(await failure(...args, target)).toContain(`${target} exists, and is not`);
  expect(readFileSync(other).equals(readFileSync(log))).toBe(true);
});

test("two outputs cannot meet through a link, even before either exists", async () => {
  symlinkSync(path("both"), path("to-both"));
  expect(await failure("audit", log, "--html", path("both"), "--weights-out", path("to-both"))).toContain(
    "two outputs",
  );
  expect(existsSync(path("both"))).toBe(false);
});

test("a folder of figures holds one run's, and keeps the user's own files", async () => {
  const [reused, fresh] = [path("reused"), path("fresh")];
  await text("rank", "--relevance", "0.9,0.1", "--slots", 2, "--floor", 0.5, "--figures", reused);
  const [earlier] = readdirSync(reused);
  copyFileSync(`${reused}/${earlier}`, `${reused}/kept.svg`);
  writeFileSync(`${reused}/logo.svg`, "<svg/>");
  for (const folder of [reused, reused, fresh]) await text("audit", log, "--figures", folder);
  expect(readdirSync(fresh)).not.toContain(earlier);
  expect(readdirSync(reused).sort()).toEqual([...readdirSync(fresh), "kept.svg", "logo.svg"].sort());

  const last = readdirSync(fresh).at(-1);
  mkdirSync(path("taken"));
  writeFileSync(path(`taken/${last}`), "<svg/>");
  expect(await failure("audit", log, "--figures", path("taken"))).toContain("is not a figure");
  expect(readdirSync(path("taken"))).toEqual([last]);
});

test("a report says that rows were selected, and not by which values", async () => {
  await text(
    "audit",
    log,
    "--where",
    "item <> 'ann@x'",
    "--where=feed <> 987654321",
    "--html",
    path("where.html"),
  );
  const page = readFileSync(path("where.html"), "utf8");
  expect(page).toContain("condition withheld");
  expect(page).not.toMatch(/ann@x|987654321/);
});

test("every --where applies, and any other flag takes one value", async () => {
  const conditions = ["rank = 1 OR rank = 2 -- the top", "feed < 100", "feed >= 50"];
  expect((await json("audit", log, ...conditions.flatMap((each) => ["--where", each]))).log.impressions).toBe(
    100,
  );
  expect(await failure("audit", log, "--item", "item", "--item", "rank")).toContain("as in --item item,rank");
  expect(await failure("simulate", "position", "--seed", 1, "--seed", 2)).toContain(
    '--seed was already given as "1"',
  );
});
