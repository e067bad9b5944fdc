import { FileError } from "@feedaudit/contract";
import { publishedNames } from "./columns/datasets";
import { namedColumns } from "./columns/map-columns";
import { ROLES, VALUE_ROLES } from "./columns/roles";
import { knownNames } from "./columns/usual-names";
import type { Database } from "./duckdb/database";
import { eventLayout } from "./events/formats";
import { openEvents } from "./events/open-events";
import { DELIMITERS } from "./files/csv/find-header";
import { openTables } from "./files/open-tables";
import type { Table } from "./files/table";
import type { SecondFiles } from "./joins/load-joins";
import { openTargets } from "./joins/target-files";
import type { ReadOptions } from "./read-options";
import type { Needs } from "./source";

/** A log's files, each opened at most once. */
export interface LogFiles {
  tables: Table[];
  /** The files that are joined to the log for these roles. */
  secondFiles(needs: Needs): Promise<SecondFiles>;
}

/** Opens a log's own files now, and those that are joined to it when a pass first needs them. */
export async function openLogFiles(database: Database, options: ReadOptions): Promise<LogFiles> {
  const hints = {
    encoding: options.encoding,
    isKnown: knownNames(namedColumns(options)),
    namesFor: publishedNames,
  };
  const { columns, delimiter } = options;
  const delimiters = delimiter === undefined ? undefined : [delimiter];
  const tables = await openTables(database, options.files, {
    ...hints,
    columns,
    delimiters,
    ...(!columns && { layoutFor: eventLayout }),
  });
  if ((columns ?? delimiter) && !tables.some(({ text }) => text)) {
    throw new FileError(
      `${tables[0].files[0].path} is not CSV or other delimited text, so ${columns ? "`columns`" : "`delimiter`"} cannot apply. Leave it out.`,
    );
  }
  // A joined file may come from the same export as the log, or from anywhere else.
  const secondHints = { ...hints, delimiters: [...(delimiters ?? []), ...DELIMITERS] };
  const opened: Partial<Record<keyof SecondFiles, Promise<Table[]>>> = {};
  let targets: Promise<Table[][]> | undefined;
  return {
    tables: await openEvents(database, tables, options),
    async secondFiles(needs): Promise<SecondFiles> {
      const files: SecondFiles = {};
      for (const option of VALUE_ROLES.flatMap((role) => (needs[role] && ROLES[role].joinedBy) || [])) {
        const path = options[option];
        if (path === undefined || option === "clickedItem" || option === "clickedRank") continue;
        if (option === "targetLog") {
          targets ??= openTargets(database, options, namedColumns(options));
          files.targetLog = await targets;
          continue;
        }
        opened[option] ??= openTables(database, [path as string], secondHints);
        files[option] = await opened[option];
      }
      return files;
    },
  };
}
