import { FileError } from "@feedaudit/contract";
import { guessColumns, guessedRoles } from "./columns/incidental";
import { withLocalDates } from "./columns/local-dates";
import { mapColumns } from "./columns/map-columns";
import { mapEvents } from "./columns/map-events";
import type { Mapping } from "./columns/mapping";
import { readingOrder } from "./columns/reading-order";
import type { Database } from "./duckdb/database";
import { explainFailure } from "./files/explain-failure";
import { type Column, filesIn, type Table } from "./files/table";
import { feedColumns, type Plan } from "./query/select-impressions";
import { prepareWhere } from "./query/where";

/** What a mapping gives, in words. Files read together must agree on it. */
function outline(mapping: Mapping): string {
  const { item, queryJoinsItem, values, clickedItem, clickedRank, events, impressionCount } = mapping;
  const key = (role: string, parts: number): string[] =>
    parts === 0 ? [] : [parts > 1 ? `${role} (${parts} parts)` : role];
  return [
    ...key("feed", feedColumns(mapping).length),
    ...key("item", item.length),
    ...(queryJoinsItem ? ["query"] : []),
    ...Object.keys(values).sort(),
    ...(clickedItem ? ["clicked item"] : []),
    ...(clickedRank ? ["clicked rank"] : []),
    ...(events ? ["event"] : []),
    ...(impressionCount ? ["count of impressions"] : []),
  ].join(", ");
}

/** Maps the columns of a log's tables for one pass. */
export async function planRead(
  database: Database,
  tables: readonly Table[],
  { options, needs: asked, dropped }: Pick<Plan, "options" | "needs" | "dropped">,
): Promise<Plan> {
  const needs = { ...asked };
  if (options.score?.edges) needs.score = "required";
  if (options.minDisplayed !== undefined && needs.displayed) needs.displayed = "required";
  if (options.plannedRank !== undefined && needs.plannedRank) needs.rank = "required";
  const unguessed = { ...needs };
  for (const role of guessedRoles(options, needs)) delete unguessed[role];
  const plan: Plan = { options, needs, dropped, mappings: [], conditions: [] };
  const explained = (error: unknown): never => {
    throw explainFailure(error, filesIn(tables));
  };
  const events = await mapEvents(database, tables, options, needs).catch(explained);
  for (const [index, table] of tables.entries()) {
    try {
      plan.mappings.push(await mapColumns(database, table, options, unguessed, events[index]));
      if (options.where !== undefined)
        plan.conditions.push(await prepareWhere(database, table, options.where));
    } catch (error) {
      throw explainFailure(error, table.files);
    }
  }
  const [first] = plan.mappings;
  const odd = plan.mappings.find((mapping) => outline(mapping) !== outline(first));
  if (odd) {
    throw new FileError(
      `${odd.table.files[0].path} gives ${outline(odd)}, but ${first.table.files[0].path} gives ${outline(first)}. ` +
        "Files that are read together need the same columns: name them with `feed`, `rank` and the like, or read them apart.",
    );
  }
  plan.readingOrder = await readingOrder(database, plan.mappings).catch(explained);
  await guessColumns(database, plan);
  const timed = plan.mappings.filter(({ values, dataset }) => values.time && !dataset?.timeFormat);
  const times = timed.map(({ table, values }) => ({ table, column: values.time as Column }));
  for (const [at, column] of (await withLocalDates(database, times)).entries())
    timed[at].values.time = column;
  return plan;
}
