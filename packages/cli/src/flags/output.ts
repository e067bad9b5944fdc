import type { Command } from "commander";

export interface OutputFlags {
  json?: true;
}

export function addJsonFlag(command: Command): Command {
  return command.optionsGroup("Output:").option("--json", "print one JSON object and nothing else");
}

export function addOutputFlags(command: Command): Command {
  return addJsonFlag(command);
}

/** Parts the output flags from the others. */
export function splitOutputFlags<Flags extends OutputFlags>(
  flags: Flags,
): [OutputFlags, Omit<Flags, keyof OutputFlags>] {
  const { json, ...others } = flags;
  return [{ json }, others];
}

export function addExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText(
    "after",
    `\nExamples:\n${examples.map((example) => `  feedaudit ${example}`).join("\n")}`,
  );
}
