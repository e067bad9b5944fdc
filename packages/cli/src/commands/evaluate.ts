import { Command, Option } from "commander";
import { addAttentionJobFlags } from "../flags/bias";
import { addExamples } from "../flags/output";
import { anyNumber, character, names } from "../flags/values";
import { addWatchFlags } from "../flags/watch";

export function evaluateCommand(): Command {
  const command = new Command("evaluate")
    .summary("estimate what another ranking or policy would have earned")
    .description(
      "Estimates what a re-ranking of the served feeds would have earned, from the log's own exposure; " +
        "or what another policy would have, from logged propensities.",
    )
    .optionsGroup("Re-rankings (a,b compares two):")
    .option("--target-score <columns>", "sort each served feed by this score, highest first")
    .option("--target-rank <columns>", "each row's new rank; empty means not shown")
    .option("--target-log <files>", "ranks or scores in their own file, or a TREC run")
    .option("--target-columns <names>", "the column names of such a file with no header", names)
    .option("--target-delimiter <character>", "what separates its fields, if it is not found", character)
    .option("--target-encoding <name>", "its encoding, if not UTF-8")
    .option("--target-list-separator <text>", "what separates the entries of its lists")
    .optionsGroup("A policy:")
    .addOption(new Option("--target <policy>", "serve every item equally often").choices(["uniform"]))
    .option("--target-propensity <columns>", "the new policy's chance of each row; a,b compares two")
    .option("--propensity <column>", "the logging policy's chance of each row")
    .option("--cap <number>", "the largest weight in clipped IPS", anyNumber)
    .option("--reward-model", "doubly robust, with a model fitted to items and ranks")
    .option("--context <columns>", "labels known before the choice, for that model")
    .option("--prediction <column>", "doubly robust, with your model's prediction for each row")
    .option("--target-value <columns>", "what your model expects of each new policy on that row")
    .optionsGroup("Either:")
    .option("--reward <column>", "what a row earned, in place of its click");
  addAttentionJobFlags(command);
  addWatchFlags(command, "refusal", "worse", "change");
  return addExamples(
    command,
    "evaluate clicks.parquet --target-score new_model",
    "evaluate clicks.parquet --target-log bm25.run,dense.run",
    "evaluate bandit.csv --target uniform --cap 10",
  );
}
