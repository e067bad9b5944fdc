import type { Syntax } from "./dialects";

// The table that the query gives and the reader expects. Exports keep opening, so a change needs a new version.

export const TABLE_VERSION = 2;

/** The kinds of row. */
export type Section = "total" | "fault" | "cell" | "profile" | "viewpoint" | "left_out" | "company";

export const TEXT_COLUMNS = ["feedaudit_section", "group_key", "label"] as const;

/** Each count, and the sections that fill it. It is 0 elsewhere: tools disagree on how to export a null. */
export const COUNT_COLUMNS = {
  item_number: ["total", "cell", "company"],
  rank: ["total", "cell", "viewpoint", "company"],
  feed_length: ["cell", "profile"],
  impressions: ["total", "fault", "cell", "viewpoint"],
  clicks: ["total", "cell"],
  preceded: ["cell"],
  clicks_preceded: ["cell"],
  displayed: ["cell"],
  displayed_preceded: ["cell"],
  feed_clicks: ["profile"],
  rank_sum: ["profile"],
  rank_square_sum: ["profile"],
  feeds: ["profile", "left_out"],
  clicked_rank_sum: ["profile"],
  several_clicks: ["total"],
  blank_clicks: ["total"],
  blank_displays: ["total"],
  at_rank_zero: ["total"],
  at_rank_one: ["total"],
  sum_digits: ["company"],
  sum_exponent: ["company"],
} as const satisfies Record<string, Section[]>;
export type CountColumn = keyof typeof COUNT_COLUMNS;
export const COUNT_NAMES = Object.keys(COUNT_COLUMNS) as CountColumn[];

/** The columns that version 1 lacks. */
export const ADDED_COLUMNS: readonly string[] = ["sum_digits", "sum_exponent"] satisfies CountColumn[];

/** The counts that a section fills. */
export function countsOf(section: string): CountColumn[] {
  return COUNT_NAMES.filter((name) => COUNT_COLUMNS[name].some((filled) => filled === section));
}

/** Every column, in order. */
export const TABLE_COLUMNS: readonly string[] = [...TEXT_COLUMNS, ...COUNT_NAMES, "checksum"];

/** The rows of an exported table that share a section, a group and a label. */
export interface TablePart {
  section: string;
  groupKey: string;
  label: string;
  /** The columns that the section fills. */
  counts: Record<CountColumn, Float64Array>;
  /** The sum of its rows' hashes, and the sum of its `checksum` column. */
  hash: number;
  checksum: number;
}

/** Small enough for a spreadsheet to keep every digit. */
export const CHECKSUM_MODULUS = 1_000_000_007;

/** A row's share of the checksum. The sum over rows does not depend on their order, which exports do not keep. */
export function rowHash(syntax: Syntax): string {
  return syntax.hash(`CONCAT_WS('|', ${[...TEXT_COLUMNS, ...COUNT_NAMES].join(", ")})`);
}

/** How the query was made. It travels as the label of the total rows, written like a URL's query, with 0 and 1 for flags. */
export type TableSettings = Record<
  "feedaudit_version" | "groups" | "feeds" | "displayed" | "filtered" | "suppress",
  number
> &
  Partial<Record<"min_displayed" | "max_clicks" | "max_length", number>>;

/** The member that the query adds to its settings when it withholds its result. It names the role at fault. */
export const WITHHELD = "withheld";

export function formatSettings(settings: TableSettings): string {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, `${value}`])).toString();
}

export function parseSettings(label: string): TableSettings & { withheld: string | null } {
  const members = new URLSearchParams(label);
  const numbers = Object.fromEntries([...members].map(([name, value]) => [name, Number(value)]));
  return { ...(numbers as TableSettings), withheld: members.get(WITHHELD) };
}
