import { Argument, Command } from "commander";
import { OPTIONAL_NAMES, optionalColumns } from "../flags/omit";
import { addExamples, addJsonFlag } from "../flags/output";
import { anyNumber, numbers } from "../flags/values";

export function simulateCommand(): Command {
  const command = new Command("simulate")
    .summary("write a log whose truth is known")
    .description("Writes a simulated log, so that a protocol can be tried where the answer is known.")
    .addArgument(
      new Argument("<model>", "how readers behave").choices([
        "position",
        "cascade",
        "budget",
        "choice",
        "ranked",
        "logged",
      ]),
    )
    .requiredOption("--out <file>", "a .csv or .parquet file")
    .option("--feeds <n>", "feeds to draw; rows, for logged (default: 60000)", anyNumber)
    .option("--slots <n>", "rows in a feed (default: 12)", anyNumber)
    .option("--catalogue <n>", "distinct items (default: 200; for ranked and logged, 12)", anyNumber)
    .option("--seed <n>", "the same seed gives the same log (default: 1)", anyNumber)
    .option("--examined", "add a displayed column that says which rows were looked at")
    .option("--omit <columns>", `leave out any of ${OPTIONAL_NAMES}`, optionalColumns)
    .optionsGroup("The model:")
    .option("--severity <number>", "a rank is examined with chance rank^-severity (default: 1)", anyNumber)
    .option(
      "--base <number>",
      "median item quality (default: 0.06; cascade, budget and choice, 0.25)",
      anyNumber,
    )
    .option("--dispersion <number>", "spread of log quality (default: 0.8)", anyNumber)
    .option(
      "--continuation <number>",
      "cascade: chance of going on after no click (default: 0.85)",
      anyNumber,
    )
    .option("--budget <n>", "budget: most clicks in a feed (default: 1)", anyNumber)
    .option("--exploration <number>", "ranked: noise added before sorting (default: 0.5)", anyNumber)
    .option("--relevance <a,b,...>", "ranked and logged: each item's click probability", numbers)
    .optionsGroup("Realism:")
    .option("--min-slots <n>", "vary feed length from this to --slots", anyNumber)
    .option("--popularity <number>", "Zipf exponent of how often items are served", anyNumber)
    .option("--sort-noise <number>", "sort feeds by log quality plus this much noise", anyNumber)
    .option("--appetite <number>", "spread of how keen readers are", anyNumber)
    .option("--trust <number>", "chance of an undeserved click at rank 1, falling as 1/rank", anyNumber)
    .option("--scrolled", "log each feed only as far as its reader scrolled")
    .option("--shuffle", "record each feed in random order")
    .option("--min-clicks <n>", "keep only feeds with this many clicks", anyNumber)
    .option("--clicked-first", "record each feed with its clicked rows first")
    .option(
      "--swaps <share>",
      "swap one pair of neighbours in this share of feeds; adds planned_rank",
      anyNumber,
    )
    .option("--days <number>", "spread feeds over this many days; adds timestamp", anyNumber)
    .option("--readers <n>", "this many readers, who return; adds user_id", anyNumber)
    .option("--severity-spread <number>", "standard deviation of severity between readers", anyNumber)
    .option("--stop <number>", "chance of leaving after a click", anyNumber)
    .option("--crawlers <share>", "share of readers who are crawlers", anyNumber)
    .option("--crawler-clicks <number>", "chance that a crawler clicks a row (default: 1)", anyNumber)
    .optionsGroup("A ranker that knows more than the item (adds score):")
    .option("--affinity <number>", "spread of log appeal that is particular to one feed and item", anyNumber)
    .option("--candidates <n>", "serve the best of this many items", anyNumber)
    .option("--segments <n>", "groups of readers, each with its own appeals", anyNumber)
    .option("--queries <n>", "queries, each with its own candidates and appeals; adds query", anyNumber)
    .option("--taste <number>", "spread of log appeal between segments or queries (default: 0.6)", anyNumber)
    .option("--misjudgement <number>", "spread of the ranker's lasting error about an item", anyNumber)
    .option("--ageing <number>", "log appeal that an item loses each day; adds timestamp", anyNumber)
    .option("--lifetime <days>", "how long an ageing item is served (default: 3)", anyNumber);
  return addExamples(
    addJsonFlag(command),
    "simulate position --severity 0.8 --out known.parquet",
    "simulate cascade --feeds 10000 --examined --out cascade.csv",
  );
}
