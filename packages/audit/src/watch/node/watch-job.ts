import { FileError } from "@feedaudit/contract";
import { type Labelled, labelled } from "../../node/labelled";
import { readSavedResult } from "../../node/saved-result";
import { type Conflict, checkOptions, type Rules } from "../../option-rules";
import { compareGroups } from "../compare-groups";
import { fitsBaseline, type Limits, raiseAlerts } from "../conditions";
import { gistsOf, type Job } from "../figures";
import { checkConditions, type WatchOptions, watchRules } from "./options";

/** A job on files: what its options must be, and the work itself, which gets them checked. */
export interface FileJob<Name extends Job, Options, Report> {
  name: Name;
  rules: Rules<Options>;
  conflicts: readonly Conflict<Options>[];
  run(options: Options): Promise<Report>;
}

async function readBaseline(path: string, job: Job): Promise<Limits["baseline"]> {
  const saved = await readSavedResult(path, job);
  let gists: Limits["baseline"];
  try {
    gists = gistsOf(saved);
  } catch (cause) {
    throw new FileError(`${path} lacks part of a result. Save the JSON from \`${job}Files\` again.`, {
      cause,
    });
  }
  if (gists.some(({ figures }) => figures.length > 0)) return gists;
  throw new FileError(
    `${path} holds no estimate with an interval, so nothing can change from it. Save a result that has one.`,
  );
}

/** Runs a job, compares its groups, and checks what it is to fail on. Options and the baseline are checked first. */
export async function watchJob<Name extends Job, Options extends object, Report extends object>(
  { name, rules, conflicts, run }: FileJob<Name, Options, Report>,
  options: Options & WatchOptions,
): Promise<Labelled<Name, Report>> {
  checkOptions<Options>(options, { ...rules, ...watchRules(name) }, conflicts);
  checkConditions(options);
  const { failOn, baseline: path, maxUnder } = options;
  const baseline = path === undefined ? undefined : await readBaseline(path, name);
  const found = labelled(name, await run(options));
  const report = "groups" in found ? { ...found, ...compareGroups(found) } : found;
  if (!failOn) return report;
  const gists = gistsOf(report);
  if (baseline && !fitsBaseline(gists, baseline))
    throw new FileError(
      `${path} has no figure like this result's. Save it with the same targets, measure and floor, and of the whole log or the same groups.`,
    );
  return { ...report, alerts: raiseAlerts(gists, failOn, { baseline, maxUnder }) };
}
