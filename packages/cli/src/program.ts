import { Command } from "commander";
import { version } from "../package.json";
import { auditCommand } from "./commands/audit";
import { digestCommand } from "./commands/digest";
import { diversityCommand } from "./commands/diversity";
import { evaluateCommand } from "./commands/evaluate";
import { judgeCommand } from "./commands/judge";
import { planCommand } from "./commands/plan";
import { rankCommand } from "./commands/rank";
import { rerankCommand } from "./commands/rerank";
import { simulateCommand } from "./commands/simulate";
import { sqlCommand } from "./commands/sql";
import { studyCommand } from "./commands/study";
import { addExamples } from "./flags/output";
import { guardRepeats } from "./flags/repeats";
import { flagAmong } from "./output/flag-names";
import type { CommandTerminal, FlagOf } from "./terminal";

/** Each command imports its job when it runs, so that start-up stays quick. */
function commandsFor(terminal: CommandTerminal): Command[] {
  const onFiles = async (files: string[], flags: object, command: Command): Promise<void> =>
    (await import("./jobs/on-files")).runJob(command.name(), files, flags, terminal);
  return [
    auditCommand().action(onFiles),
    planCommand().action(onFiles),
    judgeCommand().action(onFiles),
    evaluateCommand().action(onFiles),
    diversityCommand().action(onFiles),
    rerankCommand().action(onFiles),
    rankCommand().action(async (flags) => (await import("./jobs/rank")).rank(flags, terminal)),
    digestCommand().action(onFiles),
    sqlCommand(terminal),
    simulateCommand().action(async (model, flags) =>
      (await import("./jobs/simulate")).simulate(model, flags, terminal),
    ),
    studyCommand().action(async (name, files, flags) =>
      (await import("./jobs/study")).study(name, files, flags, terminal),
    ),
  ];
}

export function createProgram(terminal: Omit<CommandTerminal, "flagOf">): Command {
  const program = new Command("feedaudit")
    .description("Audits a ranked feed from its click log: an honest interval, or a refusal that says why.")
    .version(version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    });
  const flagOf: FlagOf = (option) => flagAmong(program.commands, option);
  for (const command of commandsFor({ ...terminal, flagOf }))
    program.addCommand(guardRepeats(command).copyInheritedSettings(program));
  return addExamples(program, "simulate position --out known.parquet", "audit known.parquet", "audit --help");
}
