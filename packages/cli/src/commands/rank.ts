import { Command, Option } from "commander";
import { addMeasureFlags } from "../flags/measure";
import { addExamples, addOutputFlags } from "../flags/output";
import { anyNumber, names, numbers, numbersOrPath, positiveNumber, positiveWhole } from "../flags/values";

export function rankCommand(): Command {
  const command = new Command("rank")
    .summary("find the best feed under a diversity floor")
    .description(
      "Finds the most engaging feed that meets a diversity floor, with a proof or a certified gap. " +
        "Viewpoints are numbered from 0, in the order of --relevance, unless --viewpoints names them.",
    )
    .optionsGroup("Problem:")
    .requiredOption("--relevance <a,b,...>", "how much readers like each viewpoint", numbers)
    .option("--viewpoints <a,b,...>", "a name for each viewpoint, in the same order", names)
    .requiredOption("--slots <n>", "the length of the feed", positiveWhole)
    .requiredOption("--floor <number>", "the least diversity allowed, from 0 to 1", anyNumber);
  addMeasureFlags(command)
    .option("--blind", "hold displayed diversity to the floor, instead of exposed")
    .option("--severity <number>", "attention falls as rank to the minus this (default: 1)", anyNumber)
    .addOption(
      new Option(
        "--exposure <file|a,b,...>",
        "a saved audit --json, or the attention at each rank from the top",
      )
        .argParser(numbersOrPath)
        .conflicts("severity"),
    )
    .optionsGroup("Search:")
    .option(
      "--time-limit <seconds>",
      "then give the best feed so far and its gap (default: 10)",
      positiveNumber,
    )
    .option("--gap <share>", "stop once the feed is certainly this close to the best", anyNumber)
    .option("--frontier", "also find the cost at a range of floors, within a second time limit");
  return addExamples(
    addOutputFlags(command),
    "rank --relevance 0.9,0.45,0.25,0.15 --slots 8 --floor 0.7",
    "rank --relevance 0.9,0.45,0.25,0.15 --slots 8 --floor 0.7 --measure rao --blind",
    "rank --relevance 0.9,0.45,0.25 --viewpoints left,centre,right --slots 4 --floor 0.7 --exposure 1,0.62,0.55,0.3",
  );
}
