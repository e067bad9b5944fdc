import { SYNTAX } from "../dialects";
import type { QueryPlan } from "../query-options";
import { adding, caseOf, indicator, keyParts, listOf, onlyIf, type Step } from "../step";
import { readerColumns } from "./reader-steps";
import { FEED, GROUP, over, total, upTo } from "./windows";

// `typicality.ts` in `logs` explains these values and the sum that they go into.
const TOP_ROWS = 10;
const COMMON_ITEMS = 512;
const PRIOR_PAIRS = 5;
/** A common item's number and its count travel as one value: `count * CODE_BASE + number`. */
const CODE_BASE = 2 * COMMON_ITEMS;

/** Numbers the items, and gives each row its `typicality`. Only a row's own columns go on from here. */
export function typicalitySteps(plan: QueryPlan): Step[] {
  const { dialect, item } = plan;
  const row = `group_key, feed_number, item_number, place, true_rank, feed_length, clicked, ${readerColumns(plan)}`;
  const { doubleType } = SYNTAX[dialect];
  const items = keyParts("item", item);
  const isTop = `place <= ${TOP_ROWS}`;
  const places = upTo(TOP_ROWS);
  const limit = `MAX(${onlyIf(`item_number = ${COMMON_ITEMS + 1}`, "item_top_rows")}) ${over(GROUP)}`;
  const pairs = total(onlyIf(isTop, `LEAST(feed_length, ${TOP_ROWS}) - 1`), GROUP);
  const byChance = `pair_chance * FLOOR(code / ${CODE_BASE}) * FLOOR(other / ${CODE_BASE})`;
  const elsewhere = `COUNT(*) ${over([...GROUP, "code", "other"])} - 1`;
  return [
    adding("top_counted", `How often each item is among the top ${TOP_ROWS} rows of a feed.`, {
      item_top_rows: total(indicator(isTop), [...GROUP, ...items]),
    }),
    adding("item_ordered", "Items are numbered, the most often on top first.", {
      item_number: `DENSE_RANK() ${over(GROUP, `item_top_rows DESC, ${items.join(", ")}`)}`,
    }),
    {
      name: "coded",
      comment: `A top row with one of the ${COMMON_ITEMS} commonest items gets a code, which holds that item's count.`,
      select: [
        row,
        `CASE WHEN ${isTop} AND item_top_rows > ${limit} THEN item_top_rows * ${CODE_BASE} + item_number END AS code`,
        `CAST(${pairs} AS ${doubleType}) / POWER(${total(indicator(isTop), GROUP)}, 2) AS pair_chance`,
      ],
    },
    adding(
      "with_codes",
      "Each row learns the codes in its feed.",
      Object.fromEntries(
        places.map((place) => [
          `code_${place}`,
          `MAX(CASE WHEN place = ${place} THEN code END) ${over(FEED)}`,
        ]),
      ),
    ),
    {
      name: "paired",
      comment: "A row with a code is paired with each top place. Any other row is kept once.",
      select: [
        `${row}, code, pair_chance`,
        `${caseOf(places.map((place) => [`other_place = ${place}`, `code_${place}`]))} AS other`,
      ],
      from: `with_codes CROSS JOIN ${listOf("other_place", places)}`,
      clauses: ["WHERE other_place = 1 OR (code IS NOT NULL AND other_place <= feed_length)"],
    },
    {
      name: "pair_ratios",
      comment: "How much more often than by chance each pair is served together elsewhere.",
      select: [
        row,
        `${onlyIf("code <> other", `LN((${elsewhere} + ${PRIOR_PAIRS}) / (${byChance} + ${PRIOR_PAIRS}))`)} AS log_ratio`,
      ],
    },
    {
      name: "typical",
      comment:
        "Typicality: how usual a row's company is for its item. `one` makes what follows floating-point.",
      select: [row, "SUM(log_ratio) AS typicality", `CAST(1 AS ${doubleType}) AS one`],
      clauses: [`GROUP BY ${row}`],
    },
  ];
}
