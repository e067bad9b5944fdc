import { FileError } from "@feedaudit/contract";
import { namedColumns } from "../columns/map-columns";
import { plainName, tierOf } from "../columns/usual-names";
import type { Database } from "../duckdb/database";
import { explainFailure } from "../files/explain-failure";
import { filesIn, type Table } from "../files/table";
import type { ReadOptions } from "../read-options";
import { eventTable } from "./event-table";
import { EVENT_FORMATS } from "./formats";

/** The roles that a job may look for among a format's own attributes. */
const FOUND_BY_NAME = [
  "viewpoint",
  "score",
  "propensity",
  "targetPropensity",
  "targetRank",
  "targetScore",
] as const;

/** A log in an event format as one table of events. Any other log is returned as it is. */
export async function openEvents(
  database: Database,
  tables: Table[],
  options: ReadOptions,
): Promise<Table[]> {
  const format = EVENT_FORMATS.find((each) => each.holds(tables));
  const isMappedByHand =
    options.click ?? options.clickedItem ?? options.clickedRank ?? (options.item && options.clickLog);
  if (!format || isMappedByHand) return tables;
  if (options.clickLog) {
    throw new FileError(
      `${tables[0].files[0].path} is a log of ${format.name} events. Give ${options.clickLog} as another of its files, without \`clickLog\`.`,
    );
  }
  const named = namedColumns(options).map(plainName);
  const where = plainName(options.where ?? "");
  const isWanted = (name: string): boolean =>
    named.includes(plainName(name)) ||
    where.includes(plainName(name)) ||
    FOUND_BY_NAME.some((role) => Number.isFinite(tierOf(name, role)));
  try {
    return [await eventTable(database, tables, format, isWanted)];
  } catch (error) {
    throw explainFailure(error, filesIn(tables));
  }
}
