const NO_ID = "(it is empty, a word such as NULL, or rounded by a float)";

/** The label of each kind of `fault` row, and what it means. These are the faults that the file reader refuses. */
export const FAULTS = {
  no_feed: `no feed id ${NO_ID}`,
  no_item: `no item id ${NO_ID}`,
  bad_rank: "a rank that is not a whole number from 0 to 65,535",
  bad_click: "a click that is neither a flag nor a whole count",
  bad_displayed: "a display value that is neither a flag nor a number from 0 up",
  no_viewpoint: `no viewpoint ${NO_ID}`,
  rank_twice:
    "a rank that its feed already served (a session id may span several feeds: add columns to `feed`)",
} as const;

export type Fault = keyof typeof FAULTS;
