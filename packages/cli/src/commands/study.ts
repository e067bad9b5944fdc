import { Argument, Command } from "commander";
import { addInputFlags } from "../flags/input";
import { addExamples, addOutputFlags } from "../flags/output";
import { anyNumber } from "../flags/values";

export function studyCommand(): Command {
  const command = new Command("study")
    .summary("rerun the experiments behind the checks and the search")
    .description(
      "form tries the form check on simulated readers, and sets the checks of any logs you give side by side. " +
        "rank measures burial under a diversity floor, how well severity is recovered, and what simple re-rankers lose.",
    )
    .addArgument(new Argument("<study>", "which to run").choices(["form", "rank"]))
    .option("--seed <n>", "the same seed gives the same results (default: 1)", anyNumber);
  addOutputFlags(addInputFlags(command));
  command.registeredArguments[1].argOptional();
  return addExamples(command, "study form web.parquet app.parquet", "study rank --html rank.html");
}
