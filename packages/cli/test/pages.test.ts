import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { version } from "../package.json";
import { failure, feedaudit, json, scratch, text } from "./feedaudit";

const { path, simulated } = scratch();
const log = await simulated("it's a log.csv", "position", "--feeds", 3000, "--catalogue", 30, "--base", 0.2);
const read = (name) =>
  readFileSync(path(name), "utf8").replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
const RANK = ["rank", "--relevance", "0.9,0.45,0.25", "--slots", "6", "--floor", "0.6"];

test("a page records its sources, options and versions, and is the same each time", async () => {
  const args = ["audit", log, "--alpha", "0.01", "--html", path("audit.html")];
  expect(await text(...args)).toBe(`${await text(...args.slice(0, -2))}\nReport: ${path("audit.html")}\n`);
  const page = read("audit.html");
  const words = page.replace(/<[^>]*>/g, "");
  expect(words).toContain(createHash("sha256").update(readFileSync(log)).digest("hex"));
  expect(words).toContain("feed = feed, item = item, rank = rank, click = click");
  expect(words).toContain(`feedaudit audit '${path("it'\\''s a log.csv")}' --alpha 0.01`);
  expect(words).toContain(`@feedaudit/cli ${version}`);
  await text(...args);
  expect(read("audit.html")).toBe(page);
});

test("with --json, the output stays one object, and gains only what the figures need", async () => {
  const { stdout, stderr } = await feedaudit("audit", log, "--json", "--figures", path("figures"));
  const { formByThreshold, ...result } = JSON.parse(stdout);
  expect(result).toEqual(await json("audit", log));
  expect(formByThreshold.map(({ minImpressions }) => minImpressions)).toEqual([2, 5, 10, 20]);
  expect(formByThreshold[0].form).toEqual(result.form);
  expect(stderr).toBe(`Figures: ${path("figures")} (4 in SVG)\n`);
  expect(readdirSync(path("figures"))).toEqual([
    "after-click.svg",
    "exposure.svg",
    "form-by-threshold.svg",
    "shape.svg",
  ]);
});

test.each([
  [["evaluate", log, "--target-score", "item"], "The change under other severities"],
  [["diversity", log, "--viewpoint", "item"], "Displayed against exposed diversity"],
  [RANK, "The cost frontier"],
])("%o writes a page", async (args, figure) => {
  await text(...args, "--html", path("page.html"));
  expect(read("page.html")).toContain(`<title>${figure}</title>`);
});

test("a result with no figure makes no folder", async () => {
  const shuffled = await simulated("shuffled.csv", "position", "--feeds", 500, "--shuffle");
  const printed = await text("evaluate", shuffled, "--target-score", "item", "--figures", path("none"));
  expect(printed).toContain("Figures: this result has none.");
  expect(existsSync(path("none"))).toBe(false);
});

test("a destination that cannot be used is refused before the log is read, and nothing is lost", async () => {
  const broken = path("broken.csv");
  writeFileSync(broken, "no,usual,columns\n");
  const refusal = (...flags) => failure("audit", broken, ...flags);
  expect(await refusal("--html", broken)).toContain("would overwrite the input");
  expect(await refusal("--click-log", log, "--html", log)).toContain("would overwrite the input");
  expect(await refusal("--html", path("no/folder.html"))).toContain("cannot be written");
  expect(await refusal("--html", path(""))).toContain("is not a plain file");
  expect(await refusal("--html", "")).toContain("Expected a path");
  expect(await refusal("--figures", broken)).toContain("Give --figures a folder");
  expect(await refusal("--html", path("both"), "--weights-out", path("both"))).toContain("for two outputs");
  expect(await failure("audit", path(""), "--figures", path("inside"))).toContain("inside the input folder");
  expect(read("broken.csv")).toBe("no,usual,columns\n");
});

test("the built binary loads Vega only for a figure", () => {
  const hook = `export const resolve = (name, context, next) => name.startsWith("vega") ? Promise.reject(new Error("Vega was loaded")) : next(name, context);`;
  writeFileSync(path("hook.mjs"), hook);
  writeFileSync(
    path("register.mjs"),
    'import { register } from "node:module"; register("./hook.mjs", import.meta.url);',
  );
  const stderrOf = (...args) =>
    spawnSync(
      process.execPath,
      ["--import", pathToFileURL(path("register.mjs")).href, "dist/bin.js", ...args],
      { encoding: "utf8" },
    ).stderr;
  for (const args of [["--help"], RANK, ["audit", log]])
    expect(stderrOf(...args)).not.toContain("Vega was loaded");
  expect(stderrOf(...RANK, "--html", path("loaded.html"))).toContain("Vega was loaded");
});

test("the CommonJS build draws figures too", () => {
  const program =
    'require("./dist/index.cjs").run({ args: process.argv.slice(1), stdout: process.stdout, stderr: process.stderr })';
  spawnSync(process.execPath, ["-e", program, ...RANK, "--html", path("required.html")]);
  expect(read("required.html")).toContain("<svg");
});
