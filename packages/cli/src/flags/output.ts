import { type Command, InvalidArgumentError } from "commander";

export interface OutputFlags {
  json?: true;
  html?: string;
  figures?: string;
}

export function addJsonFlag(command: Command): Command {
  return command.optionsGroup("Output:").option("--json", "print one JSON object and nothing else");
}

/** An unset shell variable gives an empty path, which would mean the working folder. */
function path(text: string): string {
  if (text === "") throw new InvalidArgumentError("Expected a path.");
  return text;
}

export function addOutputFlags(command: Command): Command {
  return addJsonFlag(command)
    .option("--html <file>", "also write a report with figures, as one page that needs no network", path)
    .option("--figures <folder>", "also write each figure of the report as an SVG file", path);
}

/** Whether to compute what only the figures show. */
export function wantsFigures({ html, figures }: OutputFlags): boolean {
  return html !== undefined || figures !== undefined;
}

/** Parts the output flags from the others. */
export function splitOutputFlags<Flags extends OutputFlags>(
  flags: Flags,
): [OutputFlags, Omit<Flags, keyof OutputFlags>] {
  const { json, html, figures, ...others } = flags;
  return [{ json, html, figures }, others];
}

export function addExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText(
    "after",
    `\nExamples:\n${examples.map((example) => `  feedaudit ${example}`).join("\n")}`,
  );
}
