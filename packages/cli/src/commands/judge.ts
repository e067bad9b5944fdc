import { Command } from "commander";
import { addAttentionJobFlags } from "../flags/bias";
import { addExamples } from "../flags/output";
import { anyNumber, numbers } from "../flags/values";
import { addWatchFlags } from "../flags/watch";

export function judgeCommand(): Command {
  const command = new Command("judge")
    .summary("estimate each result's relevance, with position taken out")
    .description(
      "Gives each item, or each query and item, its chance of a click once looked at, with an interval and a grade. " +
        "Lists the good results that are buried and the poor ones on top.",
    )
    .optionsGroup("Files to write:")
    .option("--out <file>", "every judgment, as .csv, .csv.gz or .parquet")
    .option("--qrels-out <file>", "the grades as TREC qrels")
    .option("--opensearch-out <file>", "the grades as a judgment list for OpenSearch to import")
    .option("--quepid-out <file>", "the grades as a CSV file for Quepid to import")
    .option(
      "--training-out <file>",
      "the log's rows with corrected labels and weights, for training a ranker",
    )
    .option("--grade-edges <numbers>", "the relevances at which grades 1, 2 and so on begin", numbers)
    .option("--max-weight <number>", "the largest weight in the training table (default: 100)", anyNumber);
  addAttentionJobFlags(command);
  addWatchFlags(command, "refusal", "change");
  return addExamples(
    command,
    "judge searches.parquet --out judgments.csv",
    "judge searches.parquet --exposure audit.json --training-out training.parquet",
  );
}
