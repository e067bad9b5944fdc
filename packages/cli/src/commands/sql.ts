import { Command, InvalidArgumentError, Option } from "commander";
import { addColumnFlags } from "../flags/input";
import { addExamples, addJsonFlag } from "../flags/output";
import { positiveWhole } from "../flags/values";
import type { Terminal } from "../terminal";

function refusePeriods(): never {
  throw new InvalidArgumentError(
    "The query cannot see how times are stored. Give --by a column of dates, from a view if need be.",
  );
}

export function sqlCommand(terminal: Terminal): Command {
  const command = new Command("sql")
    .summary("print a query that counts a log inside its warehouse")
    .description(
      "Prints one query whose result, exported to CSV or Parquet, audit reads in place of the log. " +
        "The columns are named feed, item, rank and click unless flags say otherwise.",
    )
    .addOption(
      new Option("--dialect <name>", "the engine")
        .choices(["spark", "postgres", "duckdb"])
        .makeOptionMandatory(),
    )
    .requiredOption("--table <name>", "the table, with its schema if need be")
    .option("--suppress <n>", "leave out cells with fewer impressions", positiveWhole)
    .option("--max-clicks <n>", "leave out feeds with more clicks, such as crawlers'", positiveWhole)
    .option("--max-length <n>", "leave out feeds with more rows", positiveWhole)
    .addOption(new Option("--every <period>").hideHelp().argParser(refusePeriods));
  addJsonFlag(
    addColumnFlags(command)
      .option("--reader <column>", "who read each feed, if not a usual column such as user_id")
      .option("--no-feed", "the table has no feed id"),
  );
  return addExamples(
    command,
    "sql --dialect spark --table logs.impressions --feed request_id --item doc_id --rank position",
  ).action(async (flags) => (await import("../jobs/sql")).sql(flags, terminal));
}
