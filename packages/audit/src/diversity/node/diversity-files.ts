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
    checkRanksWereServed(log.columnNames, options);
    return diversityOfFeeds(log, options);
  });
}

/** `rerank` writes its ranks beside the served ones. The clicks belong to those, and say nothing of attention by these. */
function checkRanksWereServed(
  columns: readonly string[],
  { rank, severity, exposure }: DiversityOptions,
): void {
  const isNew = (name: string): boolean => /^new_rank(_\d|$)/.test(name);
  const hasServedRank = columns.some((name) => !isNew(name) && /rank|pos|slot/i.test(name));
  if ((severity ?? exposure) === undefined && rank !== undefined && isNew(rank) && hasServedRank)
    throw new InputError({
      argument: "exposure",
      value: exposure,
      expected: `a saved audit of the served ranks, or its \`severity\`, since no click was made at the ranks in ${rank}`,
    });
}
