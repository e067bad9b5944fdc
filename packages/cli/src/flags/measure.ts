import { type Command, Option } from "commander";
import { names, numbers } from "./values";

/** The flags that define diversity, for `rank` and the jobs on a log. */
export function addMeasureFlags(command: Command): Command {
  return command
    .addOption(
      new Option("--measure <name>", "how diversity is scored (default: entropy)").choices([
        "entropy",
        "rao",
        "gaussian",
        "target",
      ]),
    )
    .option(
      "--positions <a,b,...>",
      "where each viewpoint sits, for rao and gaussian (default: evenly)",
      numbers,
    )
    .option(
      "--target <a,b,...>",
      "the share each viewpoint should have, for target (default: equal)",
      numbers,
    );
}

export function addLogMeasureFlags(command: Command): Command {
  return addMeasureFlags(command).option(
    "--viewpoints <a,b,...>",
    "every viewpoint, in order along the axis (default: the log's)",
    names,
  );
}
