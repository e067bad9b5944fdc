import { Command } from "commander";
import { addScoreFlag } from "../flags/bias";
import { addInputFlags } from "../flags/input";
import { addExamples, addJsonFlag } from "../flags/output";
import { positiveWhole } from "../flags/values";

export function digestCommand(): Command {
  const command = new Command("digest")
    .summary("reduce logs, or merge digests, to one shareable file")
    .description("Writes the counts that an audit needs, with no feed, reader, query or item identifier.")
    .requiredOption("--out <file>", "the digest to write")
    .option("--key-file <file>", "keep keyed hashes of items, so that digests made with this key merge")
    .option("--reader <column>", "who read each feed; only how much that widens intervals is kept")
    .option("--suppress <n>", "leave out cells with fewer impressions", positiveWhole);
  addJsonFlag(addInputFlags(addScoreFlag(command)));
  return addExamples(
    command,
    "digest clicks.parquet --out clicks.digest",
    "digest monday.digest tuesday.digest --out both.digest",
  );
}
