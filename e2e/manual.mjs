import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { DuckDBInstance } from "@duckdb/node-api";
import { emptyFolder, PACKAGES, ROOT, run } from "./workbench.mjs";

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
  ...PACKAGES.map((name) => `packages/${name}/README.md`),
];
const read = (page) => readFileSync(join(ROOT, page), "utf8");

const folder = emptyFolder("manual");
const BINARY = join(ROOT, "packages/cli/dist/bin.js");
const shell = (line) => run(folder, "bash", "-c", `feedaudit() { node "$0" "$@"; }; ${line}`, BINARY);

/** The made-up files that the manual's commands name. */
const EXAMPLE_FILES = {
  "clicks.parquet":
    "SELECT *, item % 7 AS new_model, item % 3 AS simple_model, DATE '2025-01-31' + (feed % 2)::INT AS day FROM served",
  "scored.parquet": "SELECT *, item % 7 AS new_model FROM served WHERE feed % 2 = 1",
  "scores.csv": "SELECT DISTINCT item, item % 5 AS popular FROM served",
  "proposal.csv": "SELECT feed, item, 13 - rank AS rank FROM served",
  "monday.parquet": "FROM served WHERE feed % 2 = 0",
  "tuesday.parquet": "FROM served WHERE feed % 2 = 1",
  "impressions.csv": "SELECT feed, item, rank FROM served",
  "clicks.csv": "SELECT feed, item FROM served WHERE click = 1",
  "log.parquet":
    "SELECT feed, item, rank AS position, click, 'FR' AS country, feed % 2 AS surface FROM served",
  "feeds.csv": "SELECT *, item % 3 AS topic, 1 / (1 + item) AS predicted_ctr FROM served",
  "bandit.csv":
    "SELECT *, propensity AS logged, 1 / 12 AS proposed, (propensity + 1 / 12) / 2 AS cautious, 'phone' AS device FROM 'drawn.parquet'",
};

test("the example files are written", async () => {
  shell("feedaudit simulate ranked --feeds 5000 --out served.parquet");
  shell(
    "feedaudit simulate position --queries 100 --sort-noise 1 --base 0.2 --omit score --out searches.parquet",
  );
  shell("feedaudit simulate logged --out drawn.parquet");
  process.chdir(folder);
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run("CREATE TABLE served AS FROM 'served.parquet'");
  for (const [file, query] of Object.entries(EXAMPLE_FILES)) {
    await connection.run(`COPY (${query}) TO '${file}'`);
    assert.ok(existsSync(file));
  }
  process.chdir(ROOT);
});

const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

for (const page of PAGES) {
  test(`${page}: its commands run, and its links lead somewhere`, () => {
    const lines = [...read(page).matchAll(/^```sh\n(.*?)^```/gms)].flatMap(([, block]) => block.split("\n"));
    // The published .npz digests are other people's data, which the repository does not hold.
    for (const line of lines.filter((each) => /^(feedaudit|openssl) /.test(each) && !each.includes(".npz")))
      shell(line);

    for (const [, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path === "" ? page : join(dirname(page), path);
      assert.ok(existsSync(join(ROOT, target)), `no ${target}`);
      if (anchor === "") continue;
      const anchors = [...read(target).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
      assert.ok(anchors.includes(anchor), `no #${anchor} in ${target}`);
    }
  });
}
