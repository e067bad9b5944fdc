import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { emptyFolder, PACKAGES, ROOT, run } from "./workbench.mjs";

test("a fix to offpolicy bumps it and the CLI, and nothing else", () => {
  const clone = emptyFolder("clone");
  run(clone, "git", "clone", ROOT, ".");
  symlinkSync(join(ROOT, "node_modules"), join(clone, "node_modules"));
  const changesets = join(clone, ".changeset");
  for (const pending of readdirSync(changesets).filter((file) => file.endsWith(".md")))
    rmSync(join(changesets, pending));
  writeFileSync(join(changesets, "fix.md"), '---\n"@feedaudit/offpolicy": patch\n---\n\nA fix.\n');

  const versionOf = (name) =>
    JSON.parse(readFileSync(join(clone, "packages", name, "package.json"), "utf8")).version;
  const before = PACKAGES.map(versionOf);
  run(clone, join(ROOT, "node_modules/.bin/changeset"), "version");
  assert.deepEqual(
    PACKAGES.filter((name, index) => versionOf(name) !== before[index]),
    ["cli", "offpolicy"],
  );
});
