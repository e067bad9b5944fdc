import {
  AUDIT_NEEDS,
  type Fold,
  type LogHandle,
  type Needs,
  type PassOptions,
  type Surveyed,
  surveyRows,
} from "@feedaudit/read";
import { type ExposureOptions, keepsLogWhole } from "../options";
import { scoreBuckets } from "./score-buckets";

/** For a job that needs nothing of the rows but their survey. */
export function noFold(columns: Needs = {}): Fold<null> {
  return { columns, takesCounts: true, borrows: true, start: () => null, add: () => {} };
}

/** Surveys each group for its exposure. A job's own fold runs in the same pass, and its needs win. `pass` gives a later one the same item key. */
export async function surveyForExposure<State>(
  log: LogHandle,
  options: ExposureOptions,
  fold: Fold<State>,
  own: Pick<PassOptions, "itemTexts" | "ungrouped" | "alsoRead" | "queryTexts"> = {},
): Promise<Surveyed<State> & { pass: PassOptions }> {
  const { randomised, plannedRank } = options;
  const columns: Needs = {
    ...AUDIT_NEEDS,
    reader: "optional",
    ...(!randomised && { score: "optional", time: "optional" }),
    ...(plannedRank !== undefined && { plannedRank: "required" }),
    // Neither a random order nor a random swap needs an item to be compared with itself.
    ...((randomised || plannedRank !== undefined) && { item: "optional" }),
    ...fold.columns,
  };
  const pass = await scoreBuckets(log, options.score);
  const keepCrawlers = keepsLogWhole(options);
  return { ...(await surveyRows(log, { ...fold, columns }, { ...pass, ...own, keepCrawlers })), pass };
}
