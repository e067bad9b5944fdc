import { type Survey, sumCompany, type Tally } from "@feedaudit/logs";
import { AUDIT_NEEDS, type Counts } from "../fold";
import type { LogHandle } from "../log-handle";
import type { PassOptions } from "../read-options";
import { surveyRows } from "../survey-rows";

/** A survey's counts, with the sums that stand in for its rows in the checks. */
export function tallyOf({ tally, sample }: Survey): Tally {
  return sample ? { ...tally, company: sumCompany({ sample }) } : tally;
}

/** The counts that a digest of these rows would hold. */
export async function countRows(log: Pick<LogHandle, "fold">, pass?: PassOptions): Promise<Counts> {
  const { source, groups } = await surveyRows(
    log,
    { columns: AUDIT_NEEDS, takesCounts: true, borrows: true, start: () => null, add() {} },
    pass,
  );
  return {
    source,
    groups: groups.map(({ state, survey, ...group }) => ({ ...group, tally: tallyOf(survey) })),
  };
}
