import type { FileOptions } from "@feedaudit/audit/node";
import { type Command, Option } from "commander";
import { anyNumber, character, names } from "./values";

/** The flags that say how to read a log. */
export type InputFlags = Omit<FileOptions, "files" | "signal" | "onProgress">;

const COLUMNS = "Columns:";
const FILES = "Files:";

/** The columns of any log, in a file or in a warehouse. */
export function addColumnFlags(command: Command): Command {
  return command
    .optionsGroup(COLUMNS)
    .option("--feed <columns>", "what identifies one served list; join several columns with commas", names)
    .option("--item <columns>", "what identifies an item; join several columns with commas", names)
    .option(
      "--rank <column>",
      "the position served, from 0 or from 1; in a file, also page,position or row,col",
    )
    .option("--click <column>", "whether the row was clicked")
    .option("--displayed <column>", "whether, or for how long, the row was on screen")
    .option("--min-displayed <number>", "the least value that means shown (default: any above 0)", anyNumber)
    .option("--viewpoint <column>", "the item's topic, source or leaning")
    .option("--by <column>", "give one result for each value of this column, and compare them")
    .option("--where <condition>", "keep only the rows that meet this SQL condition");
}

/** The log's files, its columns, and the shapes that a file can take. */
export function addInputFlags(command: Command): Command {
  return addColumnFlags(command)
    .argument(
      "<files...>",
      "CSV, TSV, JSON Lines, Parquet, Arrow or Feather files, folders of them, or digests",
    )
    .addOption(
      new Option("--clicked-item <column>", "clicks as item ids instead of flags").conflicts("click"),
    )
    .option("--clicked-rank <column>", "clicks as positions instead of flags")
    .option("--click-event <word>", "in a log of events, the one that is a click")
    .option("--time <column>", "when each feed was served, for --every and to allow for items that age")
    .addOption(
      new Option("--every <period>", "give one result for each period, and compare them").choices([
        "day",
        "week",
        "month",
      ]),
    )
    .option("--time-zone <name>", "where those periods begin, such as Europe/Paris (default: UTC)")
    .optionsGroup(FILES)
    .addOption(
      new Option("--click-log <file>", "clicks in their own file, a row each").conflicts("clickedItem"),
    )
    .option("--labels <file>", "each item's viewpoint, in its own file")
    .option("--list-separator <text>", "what separates the entries of lists kept as text")
    .option("--columns <names>", "the column names of a file with no header", names)
    .option(
      "--delimiter <character>",
      "what separates the fields of text, if it is not found; \\t is a tab",
      character,
    )
    .option("--encoding <name>", "of text that is not UTF-8, such as windows-1252")
    .option("--split <name>", "which log to read, from a .npz digest that holds several");
}
