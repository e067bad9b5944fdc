import { Command } from "commander";
import { addLengthFlag } from "../flags/bias";
import { addInputFlags } from "../flags/input";
import { addExamples, addOutputFlags } from "../flags/output";
import { anyNumber, numbers } from "../flags/values";
import { addWatchFlags } from "../flags/watch";

export function planCommand(): Command {
  const command = new Command("plan")
    .summary("say how much traffic a swap experiment needs")
    .description(
      "Swapping one pair of neighbours in a share of feeds measures position bias whatever the ranker knows. Says, " +
        "from a log or a click rate, how many feeds that takes and what share of clicks it costs.",
    )
    .optionsGroup("The experiment:")
    .option("--precision <number>", "half-width of the 95% interval on severity (default: 0.1)", anyNumber)
    .option("--share <number>", "share of feeds with a swap (default: 0.1)", anyNumber)
    .option(
      "--severity <number>",
      "the severity to expect (default: the audit's, or else the costliest)",
      anyNumber,
    )
    .option("--exposure <file>", "expect the severity that an earlier audit --json saved")
    .option("--feeds-per-day <n>", "for the duration (default: from the log's times)", anyNumber)
    .optionsGroup("Without a log:")
    .option("--click-rate <a,b,...>", "clicks per impression: one rate, or one for each rank", numbers)
    .option("--slots <n>", "rows in a feed, with one rate (default: 10)", anyNumber);
  addOutputFlags(addLengthFlag(addInputFlags(command)));
  command.registeredArguments[0].argOptional();
  addWatchFlags(command, "refusal");
  return addExamples(
    command,
    "plan clicks.parquet",
    "plan --click-rate 0.03 --slots 20 --share 0.05 --feeds-per-day 200000",
  );
}
