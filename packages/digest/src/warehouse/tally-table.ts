import type { Syntax } from "./dialects";

// The table that the query gives and the reader expects. Exports keep opening, so a change needs a new version.

export const TABLE_VERSION = 1;

/** The kinds of row. */
export type Section = "total" | "fault" | "cell" | "profile" | "viewpoint";

export const TEXT_COLUMNS = ["feedaudit_section", "group_key", "label"] as const;

/** Each count, and the sections that fill it. It is 0 elsewhere: tools disagree on how to export a null. */
export const COUNT_COLUMNS = {
  item_number: ["total", "cell"],
  rank: ["total", "cell", "viewpoint"],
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
  feeds: ["profile"],
  clicked_rank_sum: ["profile"],
  several_clicks: ["total"],
  blank_clicks: ["total"],
  blank_displays: ["total"],
  at_rank_zero: ["total"],
  at_rank_one: ["total"],
} as const satisfies Record<string, Section[]>;
export type CountColumn = keyof typeof COUNT_COLUMNS;
export const COUNT_NAMES = Object.keys(COUNT_COLUMNS) as CountColumn[];

/** The counts that a section fills. */
export function countsOf(section: string): CountColumn[] {
  return COUNT_NAMES.filter((name) => COUNT_COLUMNS[name].some((filled) => filled === section));
}

/** Every column, in order. */
export const TABLE_COLUMNS: readonly string[] = [...TEXT_COLUMNS, ...COUNT_NAMES, "checksum"];

/** Small enough for a spreadsheet to keep every digit. */
export const CHECKSUM_MODULUS = 1_000_000_007;

/** A row's share of the checksum. The sum over rows does not depend on their order, which exports do not keep. */
export function rowHash(syntax: Syntax): string {
  return syntax.hash(`CONCAT_WS('|', ${[...TEXT_COLUMNS, ...COUNT_NAMES].join(", ")})`);
}

/** How the query was made. It travels as the label of the total rows, written like a URL's query. */
export interface TableSettings {
  version: number;
  hasGroups: boolean;
  hasFeeds: boolean;
  hasDisplayed: boolean;
  isFiltered: boolean;
  suppress: number;
  minDisplayed?: number;
}

export function formatSettings(settings: TableSettings): string {
  const { version, hasGroups, hasFeeds, hasDisplayed, isFiltered, suppress, minDisplayed } = settings;
  const members = {
    feedaudit_version: version,
    groups: hasGroups,
    feeds: hasFeeds,
    displayed: hasDisplayed,
    filtered: isFiltered,
    suppress,
    ...(minDisplayed !== undefined && { min_displayed: minDisplayed }),
  };
  return new URLSearchParams(
    Object.entries(members).map(([name, value]) => [name, `${Number(value)}`]),
  ).toString();
}

export function parseSettings(label: string): TableSettings {
  const members = new URLSearchParams(label);
  return {
    version: Number(members.get("feedaudit_version")),
    hasGroups: members.get("groups") === "1",
    hasFeeds: members.get("feeds") === "1",
    hasDisplayed: members.get("displayed") === "1",
    isFiltered: members.get("filtered") === "1",
    suppress: Number(members.get("suppress")),
    ...(members.has("min_displayed") && { minDisplayed: Number(members.get("min_displayed")) }),
  };
}
