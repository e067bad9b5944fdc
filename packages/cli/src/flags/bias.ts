import { type Command, Option } from "commander";
import { addInputFlags } from "./input";
import { addOutputFlags } from "./output";
import { anyNumber } from "./values";

export function addScoreFlag(command: Command): Command {
  return command.option("--score <column>", "the ranker's score, to compare an item only at like scores");
}

export function addLengthFlag(command: Command): Command {
  return command.addOption(
    new Option(
      "--length <meaning>",
      "whether the platform or the reader's scrolling ended each feed",
    ).choices(["served", "scrolled"]),
  );
}

/** The flags that say how position bias is estimated, for every command that needs the log's exposure. */
export function addBiasFlags(command: Command): Command {
  return addLengthFlag(addScoreFlag(command.optionsGroup("Position bias:")))
    .option("--planned-rank <column>", "the rank before a random swap, to measure from the swaps alone")
    .option("--reader <column>", "who read each feed, so that intervals allow for readers who return")
    .option("--randomised", "the order was random, so items need not be compared with themselves")
    .addOption(
      new Option("--method <name>", "the estimator (default: likelihood)").choices(["likelihood", "log-ols"]),
    )
    .option("--min-impressions <n>", "leave out (item, rank) cells with fewer impressions", anyNumber)
    .option("--alpha <level>", "the significance level of the checks (default: 0.05)", anyNumber)
    .option("--force", "compute what a check ruled out, and mark it as forced");
}

/** The flags of every job that weights a log's rows by attention, whether its own or one that is given. */
export function addAttentionJobFlags(command: Command): Command {
  command
    .optionsGroup("Where the log cannot show its own exposure:")
    .option("--exposure <file>", "use the curve that an earlier audit --json saved")
    .option("--severity <number>", "assume this severity", anyNumber);
  return addOutputFlags(addBiasFlags(addInputFlags(command)));
}
