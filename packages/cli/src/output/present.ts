import { existsSync } from "node:fs";
import type { Labelled } from "@feedaudit/audit/node";
import { type Document, printable, renderText } from "@feedaudit/report";
import { type OutputFlags, wantsFigures } from "../flags/output";
import { names } from "../flags/values";
import type { CommandTerminal } from "../terminal";
import type { Destinations } from "./files";
import { withFlagNames } from "./flag-names";
import { toJson } from "./json";
import { OUTPUT_KINDS } from "./kinds";
import type { ReadFile } from "./provenance";

const WIDEST = 120;

/** What a command found, and how to put it into words. */
interface Outcome<Report> {
  report: Labelled<string, Report> & { source?: { files: ReadFile[] } };
  describe: (report: Report) => Document;
  /** What was read, where the report has no single `source` to say so. */
  files?: ReadFile[];
}

/** The flags that can name a file to read. */
type Inputs = Partial<Record<"clickLog" | "labels" | "exposure" | "baseline", unknown>> & {
  targetLog?: string | string[];
};

/** Fails before the long work if an output could not be written, or would replace a file that it must not. */
export async function checkDestinations(flags: Destinations & Inputs, logs: string[]): Promise<void> {
  if (!wantsFigures(flags) && !Object.keys(OUTPUT_KINDS).some((flag) => flag in flags)) return;
  const { clickLog, labels, targetLog = [], exposure, baseline } = flags;
  // A comma may separate two paths or be part of one.
  const targets = [targetLog].flat().flatMap((path) => (existsSync(path) ? path : names(path)));
  const inputs = [...logs, ...targets, clickLog, labels, exposure, baseline].filter(
    (path) => typeof path === "string",
  );
  await (await import("./files")).checkFiles(flags, inputs);
}

/** Prints a command's result in the form that its flags ask for, after writing any page or figures. */
export async function present<Report extends object>(
  { report: found, describe, files = found.source?.files ?? [] }: Outcome<Report>,
  flags: OutputFlags,
  terminal: CommandTerminal,
): Promise<void> {
  const { stdout, stderr, flagOf, args } = terminal;
  const report = withFlagNames(found, flagOf, args);
  const written = wantsFigures(flags)
    ? await (await import("./files")).writeFiles(describe(report), files, flags, terminal)
    : [];
  const whereTo = written.map((line) => `${printable(line)}\n`).join("");
  if (flags.json) {
    stdout.write(toJson(report));
    if (whereTo) stderr.write(whereTo);
  } else {
    const text = renderText({
      document: describe(report),
      width: Math.min(WIDEST, stdout.columns || WIDEST),
    });
    stdout.write(whereTo ? `${text}\n${whereTo}` : text);
  }
}
