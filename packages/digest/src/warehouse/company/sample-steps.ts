import { ALL_SAMPLE_ROWS, SAMPLE_ROWS } from "@feedaudit/logs";
import { HASH_VALUES, SYNTAX } from "../dialects";
import type { QueryPlan } from "../query-options";
import { isPastLimits } from "../row-steps";
import { indicator, keyParts, type Step } from "../step";
import { readerColumns, readerHash } from "./reader-steps";
import { over, total } from "./windows";

/** From checked rows to a bounded sample of whole feeds. The sizes are those of the file reader's sample. */
export function sampleSteps(plan: QueryPlan): Step[] {
  const { quickHash, doubleType } = SYNTAX[plan.dialect];
  const feed = ["group_key", ...keyParts("feed", plan.feed)];
  const items = keyParts("item", plan.item).join(", ");
  const rows = `LEAST(${SAMPLE_ROWS}, ${ALL_SAMPLE_ROWS} / COUNT(*) OVER ())`;
  const limits = isPastLimits(plan, "feed_length", "feed_clicks");
  return [
    {
      name: "sample_shares",
      comment: "The checks on a row's company use a sample, so their cost does not grow with the log.",
      select: ["group_key", `CAST(${rows} AS ${doubleType}) / COUNT(*) AS sample_share`],
      from: "checked",
      clauses: ["GROUP BY group_key"],
    },
    {
      name: "sampled",
      comment: "Whole feeds, chosen by a hash of their ids.",
      select: [
        `${feed.join(", ")}, ${items}, served_rank, clicked, shown, sample_share`,
        `FIRST_VALUE(${readerHash(plan)}) ${over(feed, "served_rank")} AS reader_hash`,
        `ROW_NUMBER() ${over(feed, "served_rank")} AS place`,
        `COUNT(*) ${over(feed)} AS feed_length`,
        `${total("clicked", feed)} AS feed_clicks`,
      ],
      from: "checked JOIN sample_shares USING (group_key)",
      clauses: [
        `WHERE value_fault IS NULL AND ${quickHash(`CONCAT_WS('|', ${feed.join(", ")})`)} < sample_share * ${HASH_VALUES}`,
      ],
    },
    {
      name: "sample_rows",
      comment: "Feeds are numbered, and ranks count from 1.",
      select: [
        `group_key, ${items}, place, feed_length, clicked, ${readerColumns(plan)}`,
        `DENSE_RANK() OVER (ORDER BY ${feed.join(", ")}) AS feed_number`,
        `served_rank + ${indicator("MIN(served_rank) OVER () = 0")} AS true_rank`,
      ],
      clauses: limits ? [`WHERE NOT (${limits})`] : [],
    },
  ];
}
