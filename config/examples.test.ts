import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";

// Runs in every package: each `ts` block of its README must type-check against the built package, and print what
// the comments after its `console.log` calls say. The CLI can import every package, so it runs the manual's too.
const manual =
  basename(process.cwd()) === "cli" ? readdirSync("../../docs").filter((file) => file.endsWith(".md")) : [];
const examples = ["README.md", ...manual.map((page) => `../../docs/${page}`)].flatMap((page) =>
  Array.from(readFileSync(page, "utf8").matchAll(/^```ts\n(.*?)^```/gms), (match) => match[1]),
);

test("the documented examples compile and print what they say", () => {
  expect(examples).not.toEqual([]);
  // Inside the package, so that its own name resolves.
  const folder = resolve(".turbo/readme");
  const workingFolder = mkdtempSync(join(tmpdir(), "feedaudit-readme-"));
  onTestFinished(() => rmSync(workingFolder, { recursive: true }));
  mkdirSync(folder, { recursive: true });
  const files = examples.map((example, index) => {
    const file = join(folder, `example-${index + 1}.mts`);
    writeFileSync(file, example);
    return file;
  });

  const program = ts.createProgram(files, {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: ["node"],
  });
  const faults = ts.getPreEmitDiagnostics(program);
  expect(faults.map((fault) => ts.flattenDiagnosticMessageText(fault.messageText, "\n"))).toEqual([]);
  program.emit();

  files.forEach((file, index) => {
    const printed = execFileSync(process.execPath, [file.replace(/mts$/, "mjs")], {
      cwd: workingFolder,
      encoding: "utf8",
      env: { ...process.env, FORCE_COLOR: "0" },
    });
    const promised = [...examples[index].matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map((match) => match[1]);
    expect(printed.split("\n").filter((line) => promised.includes(line))).toEqual(promised);
  });
});
