import { checkOptionNames, InputError } from "@feedaudit/contract";
import { requireSuppress } from "../counts/group";
import { checkStoredName } from "../counts/identifiers";
import { DIALECTS, type Dialect } from "./dialects";

/** The table and its columns. The query cannot see the table, so only the reader is looked for by name. */
export interface QueryOptions {
  dialect: Dialect;
  /** Such as `logs` or `catalog.schema.logs`. A part that holds a dot goes in double quotes. */
  table: string;
  /** The columns that together identify one served list: `feed` by default, none when empty. */
  feed?: readonly string[];
  /** The columns that together identify an item: `item` by default. In a search log, include the query. */
  item?: readonly string[];
  /** `rank` by default. */
  rank?: string;
  /** `click` by default. */
  click?: string;
  displayed?: string;
  /** The least value of `displayed` that means shown. By default, any value above zero does. */
  minDisplayed?: number;
  /** Who read each feed. By default, whichever usual column the table has, such as `user_id`. */
  reader?: string;
  /** Adds impressions by viewpoint and rank. */
  viewpoint?: string;
  /** A column whose values split the log into groups. */
  by?: string;
  /** A condition in the warehouse's own SQL. It goes into the query as it is. */
  where?: string;
  /** Leaves out the cells with fewer impressions. */
  suppress?: number;
  /** Leaves out the feeds with more clicks, such as crawlers', and counts them. */
  maxClicks?: number;
  /** Leaves out the feeds with more rows, and counts them. */
  maxLength?: number;
}

/** Options with their defaults filled in. */
export type QueryPlan = QueryOptions &
  Required<Pick<QueryOptions, "feed" | "item" | "rank" | "click" | "suppress">>;

const OPTIONS =
  "dialect table feed item rank click displayed minDisplayed reader viewpoint by where suppress maxClicks maxLength".split(
    " ",
  );

/** Fills in the defaults and checks every value but the names, which are checked as they are quoted. */
export function planQuery(options: QueryOptions): QueryPlan {
  checkOptionNames(options, OPTIONS);
  const { feed = ["feed"], item = ["item"], rank = "rank", click = "click", suppress = 1 } = options;
  const { dialect, displayed, minDisplayed, where } = options;
  const refuse = (argument: keyof QueryOptions, expected: string): never => {
    throw new InputError({ argument, value: options[argument], expected });
  };
  if (!DIALECTS.includes(dialect)) refuse("dialect", `one of ${DIALECTS.join(", ")}`);
  if (!Array.isArray(feed)) refuse("feed", "a list of columns");
  if (!Array.isArray(item) || item.length === 0) refuse("item", "a list of one column or more");
  if (
    minDisplayed !== undefined &&
    !(Number.isFinite(minDisplayed) && minDisplayed >= 0 && displayed !== undefined)
  ) {
    refuse("minDisplayed", "a number from 0 up, given together with a displayed column");
  }
  if (options.reader !== undefined && feed.length === 0)
    refuse("reader", "none, for a table with no feed id");
  if (where?.trim() === "") refuse("where", "a SQL condition");
  requireSuppress(suppress);
  for (const name of ["maxClicks", "maxLength"] as const) {
    const limit = options[name];
    if (limit !== undefined && !(Number.isSafeInteger(limit) && limit >= 1 && feed.length > 0))
      refuse(name, "a whole number of at least 1, for a table with a feed id");
  }
  for (const role of ["by", "viewpoint"] as const) {
    const column = options[role];
    if (typeof column === "string") checkStoredName(role, column, { feed, item });
  }
  return { ...options, feed, item, rank, click, suppress };
}
