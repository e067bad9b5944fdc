import type { QueryChange, RankerResult } from "@feedaudit/audit";
import { estimatesTable, facts, paragraph, type Section, section } from "../document";
import { count, type Some, shortened } from "../format";
import { asShare, change } from "./changes";
import { inQuotes } from "./standings";

const isClear = ({ verdict }: QueryChange<string>): boolean => verdict !== "inconclusive";

/** Without figures, since those of an unclear query are mostly luck. */
function suspects(label: string, changes: QueryChange<string>[]): readonly [string, string] | false {
  const unclear = changes.filter((each) => !isClear(each));
  return unclear.length > 0 && [label, unclear.map(({ query }) => inQuotes(query)).join(", ")];
}

/** The queries that gain and lose most, if enough is known of any. */
export function describeQueries({ queries, name }: RankerResult): Some<Section> {
  if (!queries || queries.gains.length + queries.losses.length === 0) return undefined;
  const { gains, losses, compared } = queries;
  const clear = [...gains, ...losses].filter(isClear);
  const unclear = facts(suspects("May gain", gains), suspects("May lose", losses));
  const caution =
    clear.length === 0
      ? "No change is clear on its own, so these are places to look, and may be luck."
      : "Extremes overstate, so trust the intervals, which allow for the picking.";
  return section(
    `Queries that gain and lose most${name === undefined ? "" : ` under ${inQuotes(name)}`}`,
    clear.length > 0 &&
      estimatesTable(
        ["Query", "Change", "Feeds"],
        (share) => change(share, 0),
        clear.map(({ query, difference, logged, feeds }) => [
          shortened(query, 30) || "(empty)",
          asShare(difference, logged),
          count(feeds),
        ]),
      ),
    unclear.facts.length > 0 && unclear,
    paragraph(
      `Picked by their total change, from the ${count(compared)} with enough data to judge. ${caution}`,
    ),
  );
}
