import { Command, Option } from "commander";
import { addBiasFlags, BIAS_FLAGS } from "../flags/bias";
import { addInputFlags } from "../flags/input";
import { addExamples, addOutputFlags } from "../flags/output";
import { anyNumber, positiveNumber } from "../flags/values";
import type { Terminal } from "../terminal";

const POLICIES = ["target", "targetPropensity"];
const RERANKINGS = ["targetRank", "targetScore", "targetLog"];

export function evaluateCommand(terminal: Terminal): Command {
  const policy = (option: Option): Option =>
    option.conflicts(
      [...POLICIES, ...RERANKINGS, ...BIAS_FLAGS].filter((name) => name !== option.attributeName()),
    );
  const command = new Command("evaluate")
    .summary("estimate what another ranking or policy would have earned")
    .description(
      "Estimates what a re-ranking of the served feeds would have earned, from the log's own exposure; " +
        "or what another policy would have, from logged propensities.",
    )
    .optionsGroup("A re-ranking:")
    .option("--target-rank <column>", "each row's new rank; empty means not shown")
    .addOption(
      new Option("--target-score <column>", "re-rank each feed by this score, highest first").conflicts(
        "targetRank",
      ),
    )
    .option("--target-log <file>", "the new ranks, in their own file; --target-rank names their column")
    .addOption(
      new Option("--severity <number>", "assume this severity instead of estimating exposure")
        .argParser(anyNumber)
        .conflicts([...POLICIES, ...BIAS_FLAGS]),
    )
    .optionsGroup("A policy:")
    .addOption(policy(new Option("--target <policy>", "serve every item equally often").choices(["uniform"])))
    .addOption(policy(new Option("--target-propensity <column>", "the new policy's chance of each row")))
    .addOption(
      new Option("--propensity <column>", "the logging policy's chance of each row").conflicts(RERANKINGS),
    )
    .addOption(
      new Option("--cap <number>", "the largest weight in clipped IPS")
        .argParser(positiveNumber)
        .conflicts(RERANKINGS),
    )
    .optionsGroup("Either:")
    .option("--reward <column>", "what a row earned, in place of its click");
  addOutputFlags(addBiasFlags(addInputFlags(command)));
  return addExamples(
    command,
    "evaluate clicks.parquet --target-score new_model",
    "evaluate bandit.csv --target uniform --cap 10",
  ).action(async (files, flags) => (await import("../jobs/evaluate")).evaluate(files, flags, terminal));
}
