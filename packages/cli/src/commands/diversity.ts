import { Command } from "commander";
import { addAttentionJobFlags } from "../flags/bias";
import { addLogMeasureFlags } from "../flags/measure";
import { addExamples } from "../flags/output";
import { anyNumber } from "../flags/values";
import { addWatchFlags } from "../flags/watch";

export function diversityCommand(): Command {
  const command = new Command("diversity")
    .summary("measure the diversity that served feeds displayed and exposed")
    .description(
      "Measures each served feed twice: displayed diversity counts every slot alike, and exposed diversity " +
        "weights slots by the attention they get.",
    );
  addLogMeasureFlags(command.optionsGroup("Diversity:"))
    .option("--floor <number>", "report the share of feeds under this diversity, from 0 to 1", anyNumber)
    .option("--out <file>", "write the rows of the feeds under the floor, as .csv, .csv.gz or .parquet");
  addAttentionJobFlags(command);
  addWatchFlags(command, "refusal", "floor", "change");
  return addExamples(
    command,
    "diversity news.csv --viewpoint topic --floor 0.7",
    "diversity news.csv --viewpoint leaning --viewpoints left,centre,right --measure rao --severity 1",
  );
}
