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

const COMMANDS = [
  auditCommand,
  planCommand,
  judgeCommand,
  evaluateCommand,
  diversityCommand,
  rerankCommand,
  rankCommand,
  digestCommand,
  sqlCommand,
  simulateCommand,
  studyCommand,
];

/** Only flags and help. Each command imports its job when it runs, so that start-up stays quick. */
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
  for (const create of COMMANDS)
    program.addCommand(guardRepeats(create({ ...terminal, flagOf })).copyInheritedSettings(program));
  return addExamples(program, "simulate position --out known.parquet", "audit known.parquet", "audit --help");
}
