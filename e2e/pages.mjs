// Opens a page of every kind in Chromium. With a folder as its argument, it keeps the pages and their screenshots there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { withBrowser } from "./chromium.mjs";

const BINARY = fileURLToPath(new URL("../packages/cli/dist/bin.js", import.meta.url));
const kept = process.argv[2];
const folder = kept ? resolve(kept) : mkdtempSync(join(tmpdir(), "feedaudit-pages-"));
mkdirSync(folder, { recursive: true });
if (!kept) after(() => rmSync(folder, { recursive: true }));

const feedaudit = (line) => execFileSync(process.execPath, [BINARY, ...line.split(" ")], { cwd: folder });

const LABELS = [
  `<img src=x onerror=alert(1)></svg></title>&amp;`,
  "الصفحة الرئيسية",
  "首页推荐".repeat(10),
  "long".repeat(40),
];

feedaudit("simulate position --feeds 8000 --catalogue 40 --base 0.2 --sort-noise 1 --out plain.csv");
feedaudit("simulate position --feeds 1500 --slots 300 --base 0.3 --examined --out deep.parquet");
feedaudit("simulate position --feeds 2000 --shuffle --out shuffled.parquet");
feedaudit("simulate position --feeds 6000 --base 0.1 --queries 5 --days 40 --out days.parquet");
feedaudit("simulate cascade --feeds 8000 --out cascade.parquet");
feedaudit("simulate logged --feeds 8000 --out logged.parquet");
const [header, ...rows] = readFileSync(join(folder, "plain.csv"), "utf8").trim().split("\n");
const labelled = rows.map((row) => {
  const [feed, item] = row.split(",");
  return `${row},${LABELS[feed % LABELS.length]},${LABELS[item % LABELS.length]},${feed % 200}`;
});
writeFileSync(join(folder, "labelled.csv"), [`${header},surface,topic,shard`, ...labelled].join("\n"));
const searched = labelled.map((row, index) => `${row},${-Number(rows[index].split(",")[1])}`);
writeFileSync(
  join(folder, "searched.csv"),
  [`${header},query,topic,shard,a_ranker_with_a_rather_long_name_v2`, ...searched].join("\n"),
);
const fifty = Array.from({ length: 50 }, (_, index) => (0.9 / (index + 1)).toFixed(4));

const PAGES = {
  audit: "audit plain.csv",
  "300-ranks": "audit deep.parquet",
  refused: "audit shuffled.parquet",
  "two-readings": "audit cascade.parquet",
  plan: "plan plain.csv",
  judgments: "judge searched.csv --severity 1",
  groups: "audit labelled.csv --by surface",
  days: "audit days.parquet --every day",
  "many-groups": "diversity labelled.csv --viewpoint topic --by shard --severity 1",
  "weeks-by-query": "evaluate days.parquet --target-score item --by query --every week --severity 1",
  reranking: "evaluate plain.csv --target-score item",
  rankers: "evaluate searched.csv --target-score item,rank,a_ranker_with_a_rather_long_name_v2 --severity 1",
  policy: "evaluate logged.parquet --target uniform",
  diversity: "diversity labelled.csv --viewpoint topic --floor 0.7",
  floors: "rerank labelled.csv --viewpoint topic --floor 0.6,0.8 --where feed<1000 --severity 1",
  rank: "rank --relevance 0.9,0.45,0.25,0.15 --slots 8 --floor 0.7 --measure rao --blind",
  "50-by-50": `rank --relevance ${fifty} --slots 50 --floor 0.7 --gap 0.01`,
  "study-form": "study form plain.csv cascade.parquet shuffled.parquet",
  "study-rank": "study rank",
};

/** Runs in the page: whatever is clipped, crowded or too small to read. */
function findFaults() {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  for (const table of document.querySelectorAll(".table"))
    if (table.scrollWidth > table.clientWidth)
      faults.push(`a table scrolls sideways: ${table.querySelector("thead").textContent}`);
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")]
      .filter((text) => text.textContent !== "" && text.getAttribute("opacity") !== "0")
      .map((text) => ({ text, box: text.getBoundingClientRect() }));
    texts.forEach(({ text, box }, index) => {
      const fault = (what) =>
        faults.push(`${svg.querySelector("title").textContent}: "${text.textContent}" ${what}`);
      if (
        box.left < frame.left ||
        box.right > frame.right ||
        box.top < frame.top ||
        box.bottom > frame.bottom
      )
        fault("is clipped");
      if (Number.parseFloat(text.getAttribute("font-size")) * text.getScreenCTM().a < 9.5)
        fault("is too small");
      for (const { text: other, box: near } of texts.slice(index + 1)) {
        const across = Math.min(box.right, near.right) - Math.max(box.left, near.left);
        const down = Math.min(box.bottom, near.bottom) - Math.max(box.top, near.top);
        if (across > 0 && down > 2) fault(`overlaps "${other.textContent}"`);
      }
    });
  }
  return faults;
}

async function checkPage(browser, name, check) {
  const context = await browser.newContext({ javaScriptEnabled: false, offline: true });
  const page = await context.newPage();
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  const address = pathToFileURL(join(folder, `${name}.html`)).href;
  await page.goto(address);
  assert.deepEqual(requested, [address]);
  assert.equal(await page.locator("script, img, iframe").count(), 0);
  assert.doesNotMatch(await page.locator("body").innerText(), /NaN|undefined|\[object/);

  const figures = await page.locator("figure").count();
  assert.ok(figures > 0);
  assert.equal(await page.getByRole("img", { name: /\w/ }).count(), figures);
  for (const [view, width, media] of [
    ["desktop", 1100, "screen"],
    ["phone", 360, "screen"],
    ["print", 673, "print"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ media });
    if (kept) await page.screenshot({ path: join(folder, `${name}-${view}.png`), fullPage: true });
    assert.deepEqual(await page.evaluate(findFaults), [], view);
  }
  await page.emulateMedia({ media: "screen" });
  await check?.(page);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.locator("a.save").first().click(),
  ]);
  const saved = join(folder, `${name}-${download.suggestedFilename()}`);
  await download.saveAs(saved);
  await page.goto(pathToFileURL(saved).href);
  const opened = await page.evaluate(() => [
    document.documentElement.tagName,
    document.querySelector("parsererror"),
  ]);
  assert.deepEqual(opened, ["svg", null]);
  await context.close();
}

const CHECKS = {
  async groups(page) {
    const names = await page.locator(".fold bdi").allTextContents();
    assert.deepEqual(names.toSorted(), LABELS.toSorted());
  },
  async "300-ranks"(page) {
    const isShown = () =>
      page
        .locator("details tbody tr")
        .last()
        .evaluate((row) => row.checkVisibility());
    assert.equal(await isShown(), false);
    await page.emulateMedia({ media: "print" });
    assert.equal(await isShown(), true, "a folded table is printed");
    await page.emulateMedia({ media: "screen" });
  },
};

test("pages are whole, legible and savable, with no script and no network", (context) =>
  withBrowser(async (browser) => {
    for (const [name, command] of Object.entries(PAGES)) {
      await context.test(name, () => {
        feedaudit(`${command} --html ${name}.html`);
        return checkPage(browser, name, CHECKS[name]);
      });
    }
  }));
