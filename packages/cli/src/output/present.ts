import { type Document, renderText } from "@feedaudit/report";
import type { OutputFlags } from "../flags/output";
import type { Terminal } from "../terminal";
import { toJson } from "./json";

const WIDEST = 120;

/** What a command found, and how to put it into words. */
export interface Outcome<Report> {
  command: string;
  report: Report;
  describe: (report: Report) => Document;
}

/** Prints a command's result in the form that its flags ask for. */
export async function present<Report extends object>(
  { command, report, describe }: Outcome<Report>,
  flags: OutputFlags,
  { stdout }: Terminal,
): Promise<void> {
  if (flags.json) stdout.write(toJson(command, report, { rounded: "source" in report }));
  else
    stdout.write(
      renderText({ document: describe(report), width: Math.min(WIDEST, stdout.columns || WIDEST) }),
    );
}
