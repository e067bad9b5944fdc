import { Command } from "commander";
import { addAttentionJobFlags } from "../flags/bias";
import { addLogMeasureFlags } from "../flags/measure";
import { addExamples } from "../flags/output";
import { numbers } from "../flags/values";
import { addWatchFlags } from "../flags/watch";

export function rerankCommand(): Command {
  const command = new Command("rerank")
    .summary("find what a diversity floor would cost on served feeds")
    .description(
      "Puts each served feed in its best order under a floor, going by --score or else the order served. Gives diversity before and after, " +
        "the feeds that cannot meet the floor, and the cost, measured from the log's clicks.",
    )
    .optionsGroup("Floor:")
    .requiredOption(
      "--floor <a,b,...>",
      "the least exposed diversity, from 0 to 1; several give a frontier",
      numbers,
    );
  addLogMeasureFlags(command).option(
    "--out <file>",
    "write the log's rows with their new ranks, as .csv, .csv.gz or .parquet",
  );
  addAttentionJobFlags(command);
  addWatchFlags(command, "refusal", "worse", "floor", "change");
  return addExamples(
    command,
    "rerank news.csv --score predicted_ctr --viewpoint topic --floor 0.7 --out reranked.csv",
    "rerank news.csv --score predicted_ctr --viewpoint topic --floor 0.6,0.7,0.8 --html frontier.html",
  );
}
