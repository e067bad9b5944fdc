import type { Command } from "commander";
import type { JobName } from "../jobs/on-files";
import type { CommandTerminal } from "../terminal";

/** Gives a command the library's job of the same name. */
export function runsOnFiles(command: Command, terminal: CommandTerminal): Command {
  return command.action(async (files, flags) =>
    (await import("../jobs/on-files")).runJob(command.name() as JobName, files, flags, terminal),
  );
}
