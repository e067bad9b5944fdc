import { type Command, CommanderError } from "commander";
import { flagAmong, nameFlags } from "./output/flag-names";
import { createProgram } from "./program";
import type { Terminal } from "./terminal";

/** The errors that the packages throw at bad input. Any other is a bug, and keeps its stack. */
const INPUT_ERRORS = ["InputError", "LimitError", "FileError", "DigestError", "UsageError"];

/** Runs one command line. Resolves to its exit code: 0 for an answer or a refusal, 2 for bad input, 3 to 6 under --fail-on, 130 if interrupted. */
export async function run(terminal: Terminal): Promise<number> {
  const { args } = terminal;
  let exitCode = 0;
  const fail = (code: number): void => {
    exitCode = code;
  };
  const program = createProgram({ ...terminal, fail });
  try {
    await program.parseAsync(args, { from: "user" });
    return terminal.signal?.aborted ? 130 : exitCode;
  } catch (error) {
    if (terminal.signal?.aborted) return 130;
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof Error && INPUT_ERRORS.includes(error.name))) throw error;
    const { printable } = await import("@feedaudit/report");
    terminal.stderr.write(`error: ${printable(inFlagTerms(error, program, args))}\n`);
    return 2;
  }
}

/** A library names its argument, `minSlots`; the user typed `--min-slots`. */
function inFlagTerms(
  { message, argument = "" }: Error & { argument?: string },
  { commands }: Command,
  args: readonly string[],
): string {
  const flag = flagAmong(
    commands.filter((command) => command.name() === args[0]),
    argument,
  );
  const text = flag && message.startsWith(argument) ? flag + message.slice(argument.length) : message;
  return nameFlags(text, (option) => flagAmong(commands, option), args);
}
