import { InputError } from "@feedaudit/contract";
import { basisConflicts } from "../../exposure/node/given-basis";
import { withJobLog } from "../../node/job-log";
import type { FileJob } from "../../watch/node/watch-job";
import type { DiversityReport } from "../result";
import { diversityOfCounts } from "./of-counts";
import { diversityOfFeeds } from "./of-feeds";
import { checkMeasureOrder, DIVERSITY_RULES, type DiversityOptions } from "./options";

export const JOB: FileJob<"diversity", DiversityOptions, DiversityReport> = {
  name: "diversity",
  rules: DIVERSITY_RULES,
  conflicts: basisConflicts(),
  run: diversity,
};

async function diversity(options: DiversityOptions): Promise<DiversityReport> {
  const { out, floor } = options;
  if (out !== undefined && floor === undefined)
    throw new InputError({
      argument: "floor",
      value: floor,
      expected: "a number, since `out` takes the feeds under it",
    });
  checkMeasureOrder(options);
  return withJobLog(options, async (log) => {
    if (log.kind === "counts") return diversityOfCounts(await log.counts(), options);
    return diversityOfFeeds(log, options);
  });
}
