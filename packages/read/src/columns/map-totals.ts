import { FileError } from "@feedaudit/contract";
import type { Database } from "../duckdb/database";
import type { Column } from "../files/table";
import { numberFrom } from "../query/value-rules";
import type { ReadOptions } from "../read-options";
import { bestNamed, quoted } from "./find-column";
import type { Mapping } from "./mapping";
import { tierOf } from "./usual-names";

/** Whether a column with a loose name, such as `views`, counts impressions. It may be an item's popularity, or a flag. */
async function countsImpressions(
  database: Database,
  { table, item, values }: Mapping,
  count: Column,
): Promise<boolean> {
  const [click, rank] = [values.click, values.rank ?? bestNamed(table.columns, "rank")[0]];
  const id = item.length > 0 ? item : bestNamed(table.columns, "item");
  if (!click || id.length === 0) return false;
  await table.load?.(new Set([...id, click, count, rank ?? count].map(({ field }) => field)));
  const most = (column: Column): string => `max(${numberFrom(table, column, column.sql, true)})`;
  const [seen] = await database.rows<{ repeats: boolean; constant: boolean; clicks: number; counts: number }>(
    `SELECT bool_or(repeats) AS repeats, bool_and(is_constant) AS "constant", max(clicks) AS clicks, max(counts) AS counts FROM (
       SELECT count(*) > count(DISTINCT ${rank?.sql ?? 1}) AS repeats, count(DISTINCT ${count.sql}) <= 1 AS is_constant,
         ${most(click)} AS clicks, ${most(count)} AS counts
       FROM ${table.from} WHERE ${count.sql} IS NOT NULL GROUP BY ${id.map(({ sql }) => sql).join(", ")})`,
  );
  if (!(seen.counts > 1)) return false;
  if (!seen.repeats) return seen.clicks > 1 || /clicks|count/i.test(click.name);
  // Totals repeat an item at a rank when they are split by day, say, and their counts then vary.
  return seen.clicks > 1 && !seen.constant && !Number.isFinite(tierOf(count.name, "displayed"));
}

/** Finds the column that counts impressions, in a table of totals. Such a table has clicks, and no feeds. */
export async function mapTotals(database: Database, mapping: Mapping, options: ReadOptions): Promise<void> {
  const { table, values, item } = mapping;
  const used = [
    ...item,
    ...Object.entries(values).flatMap(([role, column]) =>
      role === "displayed" && !options.displayed ? [] : column,
    ),
  ];
  const free = table.columns.filter((column) => !column.isList && !used.includes(column));
  const [count] = bestNamed(free, "impressionCount");
  if (
    !count ||
    (tierOf(count.name, "impressionCount") > 0 && !(await countsImpressions(database, mapping, count)))
  )
    return;
  mapping.impressionCount = count;
  // One flag cannot say how many of a row's impressions were shown.
  if (options.displayed === undefined) delete values.displayed;
  const role = (["displayed", "reward"] as const).find((each) => values[each]);
  if (!role) return;
  throw new FileError(
    `${table.files[0].path} holds totals, counted by ${quoted(count.name)}, and \`${role}\` needs a row for each impression. Give the rows behind it.`,
  );
}
