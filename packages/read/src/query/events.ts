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
  const text = `${column.sql}::VARCHAR`;
  const others = [...EVENT_WORDS.impression, ...EVENT_WORDS.click].filter((word) => !words.includes(word));
  // Most rows spell a usual word as it is spelt here, and need no trimming.
  return `CASE WHEN ${isAmong(text, words)} THEN true WHEN ${isAmong(text, others)} THEN false
    ELSE ${isAmong(eventOf(column), words)} END`;
}
