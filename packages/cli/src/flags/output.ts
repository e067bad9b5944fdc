import type { Command } from "commander";

export interface OutputFlags {
  json?: true;
}

export function addOutputFlags(command: Command): Command {
  return command.optionsGroup("Output:").option("--json", "print one JSON object and nothing else");
}

export function addExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${examples.map((example) => `  feedaudit ${example}`).join("\n")}`);
}
