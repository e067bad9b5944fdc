import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

/** In a stylesheet, two dashes start a variable. */
const STYLES = "stylesheet.ts";
/** A flag, or the start of one whose name is filled in. An SQL comment has a space after its dashes. */
const FLAG = /(?<![\w-])--([a-z]|$)/;

function textsIn(node: ts.Node): string[] {
  if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) return [node.text];
  return node.getChildren().flatMap(textsIn);
}

// Runs in every package.
test.skipIf(basename(process.cwd()) === "cli")("no message names a flag", () => {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter(
    (file) => file.endsWith(".ts") && !file.endsWith(STYLES),
  );
  const texts = files.flatMap((file) =>
    textsIn(ts.createSourceFile(file, readFileSync(join("src", file), "utf8"), ts.ScriptTarget.Latest, true)),
  );
  expect(texts).not.toEqual([]);
  expect(texts.filter((text) => FLAG.test(text))).toEqual([]);
});
