import type { Condition } from "@feedaudit/audit";
import type { Command } from "commander";
import { anyNumber, names } from "./values";

export const EXIT_CODES: Record<Condition, number> = { refusal: 3, worse: 4, floor: 5, change: 6 };

/** The flags of a scheduled job, for the conditions that this command can meet. */
export function addWatchFlags(command: Command, ...conditions: Condition[]): Command {
  const codes = conditions.map((condition) => `${condition} (${EXIT_CODES[condition]})`).join(", ");
  command
    .optionsGroup("Watching:")
    .option("--fail-on <a,b,...>", `exit with a code of its own on: ${codes}`, names);
  if (conditions.includes("change"))
    command.option("--baseline <file>", "for change: an earlier run's --json");
  if (conditions.includes("floor"))
    command.option("--max-under <share>", "for floor: the share of feeds that may be under it", anyNumber);
  return command;
}
