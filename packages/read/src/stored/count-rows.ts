import { measureReaders, type Survey, sumCompany, type Tally } from "@feedaudit/logs";
import { AUDIT_NEEDS, type Counts } from "../fold";
import type { LogHandle } from "../log-handle";
import type { PassOptions } from "../read-options";
import type { Needs } from "../source";
import { surveyRows } from "../survey-rows";

/** The roles that stored counts are made of. */
export const COUNT_NEEDS: Needs = { ...AUDIT_NEEDS, reader: "optional" };

/** A survey's counts, with the sums that stand in for its rows in the checks. */
export function tallyOf({ tally, sample }: Survey): Tally {
  if (!sample) return tally;
  const readers = measureReaders(sample);
  return { ...tally, company: { ...sumCompany({ sample }), ...(readers && { readers }) } };
}

/** The counts that a digest of these rows would hold. */
export async function countRows(log: Pick<LogHandle, "fold">, pass?: PassOptions): Promise<Counts> {
  const { source, groups } = await surveyRows(
    log,
    { columns: COUNT_NEEDS, takesCounts: true, borrows: true, start: () => null, add() {} },
    pass,
  );
  return {
    source,
    groups: groups.map(({ state, survey, ...group }) => ({ ...group, tally: tallyOf(survey) })),
  };
}
