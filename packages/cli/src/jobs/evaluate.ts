import { existsSync } from "node:fs";
import { type EvaluateOptions, evaluateFiles } from "@feedaudit/audit/node";
import { describeEvaluation } from "@feedaudit/report";
import type { FlagsOf } from "../flags/input";
import { type OutputFlags, splitOutputFlags } from "../flags/output";
import { names } from "../flags/values";
import { checkDestinations, present } from "../output/present";
import { withReadProgress } from "../output/read-progress";
import type { CommandTerminal } from "../terminal";

export async function evaluate(
  files: string[],
  flags: FlagsOf<EvaluateOptions> & OutputFlags,
  terminal: CommandTerminal,
): Promise<void> {
  // A comma may separate two paths or be part of one.
  const targets = [flags.targetLog ?? []].flat().flatMap((path) => (existsSync(path) ? path : names(path)));
  await checkDestinations(flags, [...files, ...targets, ...(flags.exposure ? [flags.exposure] : [])]);
  const [output, options] = splitOutputFlags(flags);
  const report = await withReadProgress(terminal, (controls) =>
    evaluateFiles({ files, ...options, ...controls }),
  );
  await present({ report, describe: describeEvaluation }, output, terminal);
}
