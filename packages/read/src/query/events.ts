import { literal } from "../duckdb/quote";
import type { Column } from "../files/table";
import { isAmong } from "./id-rules";

/** The usual words for each kind of event. */
export const EVENT_WORDS = {
  impression:
    "impression impressions imp impressed view viewed show shown display displayed served exposure view_item_list".split(
      " ",
    ),
  click: "click clicks clicked tap select select_item".split(" "),
};

/** The events that an option lists, with commas between. */
export function eventWords(option: string): string[] {
  return option.split(",").map((word) => word.trim().toLowerCase());
}

/** SQL for what a row of an event log is, in lower case. */
export function eventOf(column: Column): string {
  return `lower(trim(${column.sql}::VARCHAR))`;
}

/** SQL for whether a row of an event log is one of these events. It is never null. */
export function isEvent(column: Column, words: readonly string[]): string {
  const others = [...EVENT_WORDS.impression, ...EVENT_WORDS.click].filter((word) => !words.includes(word));
  const usual = [...words, ...others].map(literal).join(", ");
  // Most rows hold a usual word, and are spared trimming, which is slow.
  return `coalesce(list_position([${usual}], lower(${column.sql}::VARCHAR)) <= ${words.length}, ${isAmong(eventOf(column), words)})`;
}
