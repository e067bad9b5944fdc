import { Command } from "commander";
import { addBiasFlags } from "../flags/bias";
import { addInputFlags } from "../flags/input";
import { addExamples, addOutputFlags } from "../flags/output";
import { addWatchFlags } from "../flags/watch";

export function auditCommand(): Command {
  const command = new Command("audit")
    .summary("check a click log, and measure its position bias")
    .description(
      "Says whether a log's order means anything, whether position bias can be estimated from it, what form it " +
        "takes and how severe it is. Columns with usual names are found without flags.",
    );
  addOutputFlags(addBiasFlags(addInputFlags(command))).option(
    "--weights-out <file>",
    "write exposure and its inverse by rank as CSV, for training a ranker",
  );
  addWatchFlags(command, "refusal", "change");
  return addExamples(
    command,
    "audit clicks.parquet",
    "audit log.csv --feed search_id --item hotel_id --click clicked --by device",
  );
}
