import { type Command, Option } from "commander";
import { UsageError } from "../usage-error";
import { positiveWhole, probability } from "./values";

/** The flags that say how position bias is estimated, for every command that needs the log's exposure. */
export interface BiasFlags {
  method?: "likelihood" | "log-ols";
  minImpressions?: number;
  alpha?: number;
  length?: "served" | "scrolled";
  score?: string;
  randomised?: true;
  force?: true;
}

export const BIAS_FLAGS = ["method", "minImpressions", "alpha", "length", "score", "randomised", "force"];

export function addScoreFlag(command: Command): Command {
  return command.option("--score <column>", "the ranker's score, to compare an item only at like scores");
}

export function addBiasFlags(command: Command): Command {
  return addScoreFlag(command.optionsGroup("Position bias:"))
    .addOption(
      new Option(
        "--length <meaning>",
        "whether the platform or the reader's scrolling ended each feed",
      ).choices(["served", "scrolled"]),
    )
    .option("--randomised", "the order was random, so items need not be compared with themselves")
    .addOption(
      new Option("--method <name>", "the estimator (default: likelihood)").choices(["likelihood", "log-ols"]),
    )
    .option("--min-impressions <n>", "leave out (item, rank) cells with fewer impressions", positiveWhole)
    .option("--alpha <level>", "the significance level of the checks (default: 0.05)", probability)
    .option("--force", "compute what a check ruled out, and mark it as forced");
}

/** Parts the bias flags from the others, and rejects those that cannot be meant together. */
export function splitBiasFlags<Flags extends BiasFlags>(
  flags: Flags,
): [BiasFlags, Omit<Flags, keyof BiasFlags>] {
  const { method, minImpressions, alpha, length, score, randomised, force, ...others } = flags;
  if (score !== undefined && randomised) {
    throw new UsageError(
      `--score is ${JSON.stringify(score)}; expected no --score with --randomised, since a random order follows no score.`,
    );
  }
  return [{ method, minImpressions, alpha, length, score, randomised, force }, others];
}
