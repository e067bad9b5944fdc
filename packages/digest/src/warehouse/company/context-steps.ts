import { SYNTAX } from "../dialects";
import type { QueryPlan } from "../query-options";
import { adding, indicator, onlyIf, type Step } from "../step";
import { CELL, FEED, GROUP, total } from "./windows";

/** A part whose clicks vary less is too far from normal. A hair over 2, so that engines agree on a variance of exactly 2. */
const MIN_VARIANCE = "2.000000001";
/** Sets stand for a query only if at least one feed in this many has a set that recurs. */
const RECURRING_ONE_IN = 3;

const PART = [...CELL, "item_set"];

/** Compares each cell's clicks across the sets of items that it was served in. */
export function contextSteps({ dialect }: QueryPlan): Step[] {
  const { quickHash, textType, doubleType } = SYNTAX[dialect];
  const [rows, clicks] = [total("one", CELL), total("clicked", CELL)];
  const recurring = total(indicator("place = 1 AND set_rows > feed_length"), GROUP);
  const hash = quickHash(`CAST(item_number AS ${textType})`);
  return [
    adding("with_sets", "The set of items that a feed served, in whatever order.", {
      item_set: total(`CAST(${hash} AS DECIMAL(20, 0))`, FEED),
    }),
    adding("with_parts", "A part is the rows of one cell in one set.", {
      set_rows: total("1", [...GROUP, "item_set"]),
      part_rows: total("one", PART),
      part_clicks: total("clicked", PART),
      part_expected: `${total("one", PART)} / ${rows} * ${clicks}`,
      part_rest: `1 - ${total("one", PART)} / ${rows}`,
      cell_misses: `(${rows} - ${clicks}) / GREATEST(1, ${rows} - 1)`,
    }),
    adding("with_context", "A part counts if sets recur, and if its clicks vary enough.", {
      part_variance: `CASE WHEN ${RECURRING_ONE_IN} * ${recurring} >= ${total(indicator("place = 1"), GROUP)}
      AND part_expected * part_rest * cell_misses > CAST(${MIN_VARIANCE} AS ${doubleType}) THEN part_expected * part_rest * cell_misses END`,
    }),
  ];
}

const ofPart = (term: string): string => onlyIf("part_variance IS NOT NULL", `${term} / part_rows`);

/** Each row's share of each sum. */
export const CONTEXT_TERMS = {
  statistic: ofPart("part_rest * POWER(part_clicks - part_expected, 2) / part_variance"),
  mean: ofPart("part_rest"),
  variance: ofPart("part_rest * (2 + 1 / part_variance)"),
  sensitivity: ofPart("POWER(part_expected * part_rest, 2) / part_variance"),
};
