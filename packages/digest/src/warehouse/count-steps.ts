import { SYNTAX } from "./dialects";
import { judgeSteps, storesText } from "./identifier-steps";
import type { QueryPlan } from "./query-options";
import { caseOf, keyParts, type Step } from "./step";
import {
  CHECKSUM_MODULUS,
  COUNT_COLUMNS,
  COUNT_NAMES,
  countsOf,
  formatSettings,
  rowHash,
  type Section,
  TABLE_VERSION,
} from "./tally-table";

/** From checked rows to the tally table's counts. One aggregation gives them all. */
export function countSteps(plan: QueryPlan): Step[] {
  return [counted(plan), ...numbered(plan), ...(storesText(plan) ? judgeSteps(plan) : []), tallied(plan)];
}

function hasLimits({ maxClicks, maxLength }: QueryPlan): boolean {
  return (maxClicks ?? maxLength) !== undefined;
}

function counted(plan: QueryPlan): Step {
  const { feed, item, viewpoint } = plan;
  const items = keyParts("item", item);
  const sets = new Map<Section, string[]>([["cell", [...items, "served_rank", "feed_length"]]]);
  if (feed.length > 0) sets.set("profile", ["feed_clicks", "feed_length", "rank_sum", "rank_square_sum"]);
  if (viewpoint !== undefined) sets.set("viewpoint", ["viewpoint", "served_rank"]);
  const section = caseOf(
    [
      ...[...sets].map(([name, [first]]): [string, string] => [`GROUPING(${first}) = 0`, `'${name}'`]),
      [
        "fault IS NULL",
        hasLimits(plan) ? "CASE WHEN is_left_out = 1 THEN 'left_out' ELSE 'total' END" : "'total'",
      ],
    ],
    "'fault'",
  );
  const shared = hasLimits(plan) ? "group_key, is_left_out" : "group_key";
  const groupings = [...sets.values(), ["fault"]].map((columns) => `  (${shared}, ${columns.join(", ")})`);
  return {
    name: "counted",
    comment: "Every count of the result, in one pass.",
    select: [
      `${section} AS feedaudit_section`,
      [shared, ...items, "feed_length"].join(", "),
      `${viewpoint === undefined ? "fault" : "COALESCE(fault, viewpoint)"} AS label`,
      "MIN(served_rank) AS rank",
      "COUNT(*) AS impressions",
      "SUM(clicked) AS clicks",
      "SUM(is_preceded) AS preceded",
      "SUM(clicked * is_preceded) AS clicks_preceded",
      "SUM(shown) AS displayed",
      "SUM(shown * is_preceded) AS displayed_preceded",
      ...(feed.length > 0
        ? ["feed_clicks, rank_sum, rank_square_sum", "SUM(starts_feed) AS feeds"]
        : ["0 AS feed_clicks, 0 AS rank_sum, 0 AS rank_square_sum, 0 AS feeds"]),
      "SUM(clicked * served_rank) AS clicked_rank_sum",
      "SUM(clicked_again) AS several_clicks",
      "SUM(click_blank) AS blank_clicks",
      "SUM(displayed_blank) AS blank_displays",
      "SUM(CASE WHEN served_rank = 0 THEN 1 ELSE 0 END) AS at_rank_zero",
      "SUM(CASE WHEN served_rank = 1 THEN 1 ELSE 0 END) AS at_rank_one",
      ...(viewpoint === undefined
        ? []
        : [`${feed.length > 0 ? "SUM(changes_label)" : "0"} AS label_changes`]),
    ],
    clauses: ["GROUP BY GROUPING SETS (", groupings.join(",\n  "), ")"],
  };
}

function numbered(plan: QueryPlan): Step[] {
  const { dialect, item, suppress } = plan;
  const items = keyParts("item", item).join(", ");
  const cell = countsOf("cell")
    .filter((name) => name !== "item_number")
    .join(", ");
  const share = caseOf(
    [
      ["feedaudit_section <> 'cell'", "-1"],
      [`impressions < ${suppress}`, "0"],
    ],
    `1 + ${SYNTAX[dialect].hash(`CONCAT_WS('|', ${cell})`)}`,
  );
  return [
    {
      name: "hashed",
      comment: "A hash of each item's own counts. Ordering by it keeps nothing of the items' ids.",
      select: ["*", `SUM(${share}) OVER (PARTITION BY group_key, ${items}) AS counts_hash`],
      clauses: hasLimits(plan) ? ["WHERE is_left_out = 0 OR feedaudit_section IN ('left_out', 'fault')"] : [],
    },
    {
      name: "numbered",
      comment: "Items are numbered from 0. The other rows come last, so their number is the count of items.",
      select: [
        "*",
        `DENSE_RANK() OVER (PARTITION BY group_key ORDER BY counts_hash DESC, ${items}) - 1 AS item_number`,
      ],
    },
  ];
}

function tallied(plan: QueryPlan): Step {
  const { by, feed, displayed, where, suppress, minDisplayed, maxClicks, maxLength } = plan;
  const settings = formatSettings({
    feedaudit_version: TABLE_VERSION,
    groups: Number(by !== undefined),
    feeds: Number(feed.length > 0),
    displayed: Number(displayed !== undefined),
    filtered: Number(where !== undefined),
    suppress,
    min_displayed: minDisplayed,
    max_clicks: maxClicks,
    max_length: maxLength,
  });
  const counts = COUNT_NAMES.map((name) => {
    const sections = COUNT_COLUMNS[name]
      .filter((section) => section !== "company")
      .map((section) => `'${section}'`)
      .join(", ");
    if (sections === "") return `CAST(0 AS BIGINT) AS ${name}`;
    return `CAST(CASE WHEN feedaudit_section IN (${sections}) THEN COALESCE(${name}, 0) ELSE 0 END AS BIGINT) AS ${name}`;
  });
  return {
    name: "tallied",
    comment: "What leaves the warehouse: counts, and no id.",
    select: [
      "feedaudit_section, group_key",
      `CASE WHEN feedaudit_section = 'total' THEN '${settings}' ELSE COALESCE(label, '') END AS label`,
      ...counts,
      ...(storesText(plan) ? ["identifying"] : []),
    ],
    clauses: suppress > 1 ? [`WHERE feedaudit_section <> 'cell' OR impressions >= ${suppress}`] : [],
  };
}

/** The last step. */
export function sealed({ dialect }: QueryPlan): Step {
  const checksum = `MOD(SUM(${rowHash(SYNTAX[dialect])}) OVER (), ${CHECKSUM_MODULUS})`;
  return {
    name: "sealed",
    comment: "A checksum over all rows shows an export that was cut or edited.",
    select: ["*", `CAST(${caseOf([["feedaudit_section = 'total'", checksum]], "0")} AS BIGINT) AS checksum`],
    clauses: [
      "ORDER BY feedaudit_section <> 'total', feedaudit_section, group_key, label,",
      "  item_number, rank, feed_length, feed_clicks, rank_sum, rank_square_sum",
    ],
  };
}
