import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { run } from "../src";

/** Runs a command line in this process. */
export async function feedaudit(...args) {
  const printed = { stdout: "", stderr: "" };
  const stream = (name) => ({ write: (text) => (printed[name] += text) });
  const code = await run({ args: args.map(String), stdout: stream("stdout"), stderr: stream("stderr") });
  return { code, ...printed };
}

export async function text(...args) {
  const { code, stdout, stderr } = await feedaudit(...args);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return stdout;
}

/** The text with its line wrapping undone. */
export async function prose(...args) {
  return (await text(...args)).replace(/\s+/g, " ");
}

export async function json(...args) {
  return JSON.parse(await text(...args, "--json"));
}

/** The one message of a command that must exit 2 and print no result. */
export async function failure(...args) {
  const { code, stdout, stderr } = await feedaudit(...args);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  return stderr;
}

/** A folder for one test file. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "feedaudit-cli-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  return {
    path,
    csv(name, rows) {
      writeFileSync(path(name), [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n"));
      return path(name);
    },
    async simulated(name, ...args) {
      await text("simulate", ...args, "--out", path(name));
      return path(name);
    },
  };
}

/** A simulated log as one object a row. */
export function rowsOf({ log }) {
  const rows = [];
  for (let feed = 1; feed < log.feedOffsets.length; feed++) {
    for (let row = log.feedOffsets[feed - 1]; row < log.feedOffsets[feed]; row++) {
      rows.push({ feed, item: log.items[row], rank: log.ranks[row], click: log.clicks[row] });
    }
  }
  return rows;
}
