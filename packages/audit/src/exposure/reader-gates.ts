import { type Refusal, refuse } from "@feedaudit/contract";
import type { FeedSample, Survey } from "@feedaudit/logs";
import { estimateSeverity } from "@feedaudit/offpolicy";
import type { CheckedBias } from "./findings";
import type { BiasOptions } from "./options";

/** What the gates read of an audit. */
export type Checked = Omit<CheckedBias, "examination" | "displayed">;

/** Whether a look depends on the rows above, so that no weight by rank alone can move a click. */
export function needsReaders({ severity }: Pick<CheckedBias, "severity">): boolean {
  return severity.status === "refused" && severity.reason === "cascade-or-budget";
}

export const DEPENDENT = "Readers click less once they have found something";

const COUNTS_ONLY = refuse(
  "cascade-or-budget",
  `${DEPENDENT}, and counts alone cannot model that. The raw log, with a feed id, would answer.`,
);

const SCROLLED = refuse(
  "cascade-or-budget",
  `${DEPENDENT}, and each feed ends where its reader stopped, so the log lacks the rows that they left. Log whole served feeds.`,
);

const NO_ITEMS = refuse(
  "cascade-or-budget",
  `${DEPENDENT}, and a model of that must know which rows appeal. Name the column of the \`item\`.`,
);

const AMBIGUOUS = refuse(
  "length-ambiguous",
  `${DEPENDENT}, and feeds differ in length. If the platform set those lengths, pass \`length: "served"\`. If the log stops where each reader stopped, log whole served feeds.`,
);

/** The feeds to fit readers on, unless the log lacks something that a model of them needs. */
export function gateReaders(
  { sample, tally }: Survey,
  { readings, log, feedLengths = [] }: Checked,
  { length, randomised }: BiasOptions,
): FeedSample | Refusal {
  if (!sample) return COUNTS_ONLY;
  if (length === "scrolled") return SCROLLED;
  if (log.items === 1) return NO_ITEMS;
  if (length === undefined && feedLengths.length > 1) {
    const either = estimateSeverity({ ...tally.cells, randomised });
    if (either.status === "refused" && either.reason === "length-ambiguous") return AMBIGUOUS;
  }
  const allRows = readings && "cascade" in readings ? readings.cascade : undefined;
  return allRows?.status === "refused" ? allRows : sample;
}
