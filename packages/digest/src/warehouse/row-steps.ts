import { MAX_RANK } from "@feedaudit/contract";
import {
  BLANK_WORDS,
  FALSE_WORDS,
  MAX_CLICKS,
  MAX_DISPLAYED,
  shownWhen,
  TRUE_WORDS,
} from "../counts/value-rules";
import { withReader } from "./company/reader-steps";
import { quoteName, quoteTable, SYNTAX } from "./dialects";
import type { Fault } from "./faults";
import { floatLimit, idText } from "./id-text";
import type { QueryPlan } from "./query-options";
import { caseOf, indicator, keyParts, type Step, wordList } from "./step";

/** From the user's table to one checked row per impression, which knows its feed. */
export function rowSteps(plan: QueryPlan): Step[] {
  return [withReader(asText(plan), plan), asNumbers(plan), checked(plan), inFeeds(plan)];
}

function asText({
  dialect,
  table,
  feed,
  item,
  rank,
  click,
  displayed,
  viewpoint,
  by,
  where,
}: QueryPlan): Step {
  const { textType, isFloat } = SYNTAX[dialect];
  const text = (argument: string, name: string): string =>
    `COALESCE(TRIM(BOTH ' ' FROM CAST(${quoteName(dialect, argument, name)} AS ${textType})), '')`;
  const id = (argument: string, name: string, part = argument): string[] => [
    `${text(argument, name)} AS ${part}_text`,
    `${floatLimit(SYNTAX[dialect], quoteName(dialect, argument, name))} AS ${part}_limit`,
  ];
  // A group keeps its spelling, unless it is a float: there NaN is no value, and 7.0 is 7.
  const group = (argument: string, name: string): string => {
    const plain = text(argument, name);
    const ofFloat = `REGEXP_REPLACE(LOWER(${plain}), '^-?nan$|[.]0$', '')`;
    return caseOf([[isFloat(quoteName(dialect, argument, name)), ofFloat]], plain);
  };
  const key = (role: "feed" | "item", names: readonly string[]): string[] =>
    keyParts(role, names).flatMap((part, index) => id(role, names[index], part));
  const word = (role: string, name: string): string => `LOWER(${text(role, name)}) AS ${role}_text`;
  return {
    name: "feedaudit_text",
    comment: "The only step that names the log. Columns are read as text, so that any type will do.",
    select: [
      `${by === undefined ? `CAST('' AS ${textType})` : group("by", by)} AS group_key`,
      ...key("feed", feed),
      ...key("item", item),
      word("rank", rank),
      word("click", click),
      ...(displayed === undefined ? [] : [word("displayed", displayed)]),
      ...(viewpoint === undefined ? [] : id("viewpoint", viewpoint)),
    ],
    // Without an alias, a missing column named like the table would be read as the whole row.
    from: `${quoteTable(dialect, table)} AS feedaudit_log`,
    clauses: where === undefined ? [] : ["WHERE (", `  ${where}`, ")"],
  };
}

function asNumbers({ dialect, feed, item, displayed, viewpoint }: QueryPlan): Step {
  const ids = [
    ...keyParts("feed", feed),
    ...keyParts("item", item),
    ...(viewpoint === undefined ? [] : ["viewpoint"]),
  ];
  const { number } = SYNTAX[dialect];
  const flag = (role: string): string[] => {
    const text = `${role}_text`;
    const words: [string, string][] = [
      [`${text} IN ${wordList(TRUE_WORDS)}`, "1"],
      [`${text} IN ${wordList(FALSE_WORDS)}`, "0"],
    ];
    return [
      `${caseOf(words, number(text))} AS ${role}_value`,
      `${indicator(`${text} IN ${wordList(BLANK_WORDS)}`)} AS ${role}_blank`,
    ];
  };
  return {
    name: "parsed",
    comment:
      "A value that is not a number becomes null. The id 7.0 is 7, and one that is missing or rounded becomes empty.",
    select: [
      "*",
      ...ids.map((id) => `${idText(SYNTAX[dialect], `${id}_text`, `${id}_limit`)} AS ${id}`),
      `${number("rank_text")} AS rank_value`,
      ...flag("click"),
      ...(displayed === undefined ? ["0 AS displayed_blank"] : flag("displayed")),
    ],
  };
}

function checked({ feed, item, displayed, minDisplayed, viewpoint }: QueryPlan): Step {
  const isWhole = (value: string, most: number): string =>
    `${value} BETWEEN 0 AND ${most} AND ${value} = FLOOR(${value})`;
  const isEmpty = (parts: string[]): string => parts.map((part) => `${part} = ''`).join(" OR ");
  const isNot = (role: string, valid: string): string =>
    `${role}_blank = 0 AND NOT COALESCE(${valid}, FALSE)`;
  const faults: [Fault, string | false][] = [
    ["no_feed", feed.length > 0 && isEmpty(keyParts("feed", feed))],
    ["no_item", isEmpty(keyParts("item", item))],
    ["bad_rank", `NOT COALESCE(${isWhole("rank_value", MAX_RANK)}, FALSE)`],
    ["bad_click", isNot("click", isWhole("click_value", MAX_CLICKS))],
    [
      "bad_displayed",
      displayed !== undefined && isNot("displayed", `displayed_value BETWEEN 0 AND ${MAX_DISPLAYED}`),
    ],
    ["no_viewpoint", viewpoint !== undefined && isEmpty(["viewpoint"])],
  ];
  const isShown = `displayed_blank = 0 AND displayed_value ${shownWhen(minDisplayed)}`;
  return {
    name: "checked",
    comment: "A faulty row is counted as one, so that the reader can refuse the log.",
    select: [
      "*",
      `${caseOf(faults.flatMap(([fault, condition]) => (condition ? [[condition, `'${fault}'`]] : [])))} AS value_fault`,
      `CASE WHEN ${isWhole("rank_value", MAX_RANK)} THEN CAST(rank_value AS BIGINT) END AS served_rank`,
      `${indicator("click_blank = 0 AND click_value > 0")} AS clicked`,
      `${indicator("click_blank = 0 AND click_value > 1")} AS clicked_again`,
      `${displayed === undefined ? "0" : indicator(isShown)} AS shown`,
    ],
  };
}

function inFeeds(plan: QueryPlan): Step {
  const { feed, viewpoint } = plan;
  if (feed.length === 0) {
    const select = ["*", "value_fault AS fault", "0 AS feed_length", "0 AS is_preceded"];
    return { name: "served", comment: "Without a feed id, a row knows nothing of its feed.", select };
  }
  const partition = `PARTITION BY ${["group_key", ...keyParts("feed", feed)].join(", ")} ORDER BY served_rank`;
  const limits = isPastLimits(plan, "COUNT(*) OVER whole_feed", "SUM(clicked) OVER whole_feed");
  const rankTwice: Fault = "rank_twice";
  return {
    name: "served",
    comment: "What each row needs to know of its feed.",
    select: [
      "*",
      `COALESCE(value_fault, CASE WHEN LAG(served_rank) OVER by_rank = served_rank THEN '${rankTwice}' END) AS fault`,
      `${indicator("ROW_NUMBER() OVER by_rank = 1")} AS starts_feed`,
      `${indicator("MIN(CASE WHEN clicked = 1 THEN served_rank END) OVER whole_feed < served_rank")} AS is_preceded`,
      "COUNT(*) OVER whole_feed AS feed_length",
      "SUM(clicked) OVER whole_feed AS feed_clicks",
      "SUM(served_rank) OVER whole_feed AS rank_sum",
      "SUM(served_rank * served_rank) OVER whole_feed AS rank_square_sum",
      ...(limits ? [`${indicator(limits)} AS is_left_out`] : []),
      ...(viewpoint === undefined
        ? []
        : [`${indicator("LAG(viewpoint) OVER by_rank <> viewpoint")} AS changes_label`]),
    ],
    clauses: [
      `WINDOW by_rank AS (${partition}),`,
      `  whole_feed AS (${partition} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)`,
    ],
  };
}

/** The condition under which a feed is left out, given its length and clicks. Empty when there is no limit. */
export function isPastLimits({ maxLength, maxClicks }: QueryPlan, length: string, clicks: string): string {
  return [maxLength && `${length} > ${maxLength}`, maxClicks && `${clicks} > ${maxClicks}`]
    .filter(Boolean)
    .join(" OR ");
}
