import { labelled } from "@feedaudit/audit/node";
import { describeFormStudy, describeRankStudy } from "@feedaudit/report";
import type { InputFlags } from "../flags/input";
import { type OutputFlags, splitOutputFlags } from "../flags/output";
import { checkDestinations, present } from "../output/present";
import { formControls } from "../studies/form-controls";
import { checkGivenLogs } from "../studies/given-logs";
import { rankStudy } from "../studies/rank-study";
import { runStudy } from "../studies/sweep";
import type { CommandTerminal } from "../terminal";
import { UsageError } from "../usage-error";

type StudyFlags = InputFlags & OutputFlags & { seed?: number };

export async function study(
  name: "form" | "rank",
  files: string[],
  flags: StudyFlags,
  terminal: CommandTerminal,
): Promise<void> {
  const [output, { seed = 1, ...input }] = splitOutputFlags(flags);
  if (name === "rank" && files.length > 0)
    throw new UsageError(`study rank reads no log, so leave out ${files[0]}.`);
  if (files.length === 0 && Object.keys(input).length > 0)
    throw new UsageError(
      "Column and file flags describe a log, and none was given. Only study form takes logs.",
    );
  await checkDestinations(flags, files);

  if (name === "rank") {
    const report = { study: name, seed, ...(await runStudy(rankStudy, seed, terminal)) };
    return present({ report: labelled("study", report), describe: describeRankStudy }, output, terminal);
  }
  const logs = await checkGivenLogs(files, input, terminal);
  const report = { study: name, seed, ...(await runStudy(formControls, seed, terminal)), logs };
  const read = new Map(logs.flatMap(({ source }) => source.files).map((file) => [file.path, file]));
  return present(
    { report: labelled("study", report), describe: describeFormStudy, files: [...read.values()] },
    output,
    terminal,
  );
}
