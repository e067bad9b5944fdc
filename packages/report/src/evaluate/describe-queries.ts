import type { QueryChange, RankerResult } from "@feedaudit/audit";
import { type Block, facts, paragraph, type Section, table } from "../document";
import { count, intervalName, shortened } from "../format";
import { asShare, change } from "./changes";
import { inQuotes, row } from "./standings";

const isClear = ({ verdict }: QueryChange<string>): boolean => verdict !== "inconclusive";

/** Without figures, since those of an unclear query are mostly luck. */
function suspects(label: string, changes: QueryChange<string>[]): readonly [string, string] | false {
  const unclear = changes.filter((each) => !isClear(each));
  return unclear.length > 0 && [label, unclear.map(({ query }) => inQuotes(query)).join(", ")];
}

/** The queries that gain and lose most, if enough is known of any. */
export function describeQueries({ queries, name, cost }: RankerResult): Section[] {
  if (!queries || queries.gains.length + queries.losses.length === 0) return [];
  const { gains, losses, compared } = queries;
  const clear = [...gains, ...losses].filter(isClear);
  const lines = clear.map(({ query, difference, logged, feeds }) => [
    ...row(shortened(query, 30) || "(empty)", asShare(difference, logged), (share) => change(share, 0)),
    count(feeds),
  ]);
  const unclear = facts(suspects("May gain", gains), suspects("May lose", losses));
  const caution =
    clear.length === 0
      ? "No change is clear on its own, so these are places to look, and may be luck."
      : "Extremes overstate, so trust the intervals, which allow for the picking.";
  const blocks: Block[] = [
    ...(clear.length > 0 ? [table(["Query", "Change", intervalName(cost.interval), "Feeds"], lines)] : []),
    ...(unclear.facts.length > 0 ? [unclear] : []),
    paragraph(
      `Picked by their total change, from the ${count(compared)} with enough data to judge. ${caution}`,
    ),
  ];
  return [
    {
      heading: `Queries that gain and lose most${name === undefined ? "" : ` under ${inQuotes(name)}`}`,
      blocks,
    },
  ];
}
