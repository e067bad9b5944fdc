import type { QueryChange, RankerResult } from "@feedaudit/audit";
import { paragraph, type Section, table } from "../document";
import { count, intervalName, shortened } from "../format";
import { asShare, change } from "./changes";
import { inQuotes, row } from "./standings";

/** The queries that gain and lose most, if enough is known of any. */
export function describeQueries({ queries, name, cost }: RankerResult): Section[] {
  if (!queries || queries.gains.length + queries.losses.length === 0) return [];
  const listed = [...queries.gains, ...queries.losses];
  const clear = listed.filter(({ verdict }) => verdict !== "inconclusive");
  const line = ({ query, difference, logged, verdict }: QueryChange<string>): string[] => [
    ...row(shortened(query, 30) || "(empty)", asShare(difference, logged), (share) => change(share, 0)),
    verdict === "inconclusive" ? "unclear" : verdict,
  ];
  const picked = `These changed most in total, of the ${count(queries.compared)} with enough data to judge.`;
  const caution =
    clear.length === 0
      ? "None is clear on its own, so take them as places to look, which may be luck."
      : "Extremes overstate, so trust the intervals, which allow for the picking.";
  return [
    {
      heading: `Queries that gain and lose most${name === undefined ? "" : ` under ${inQuotes(name)}`}`,
      blocks: [
        table(["Query", "Change", intervalName(cost.interval), "Verdict"], listed.map(line)),
        paragraph(`${picked} ${caution}`),
      ],
    },
  ];
}
