import { FileError } from "@feedaudit/contract";
import { knownNames } from "../columns/usual-names";
import type { Database } from "../duckdb/database";
import { openTables } from "../files/open-tables";
import type { Table } from "../files/table";
import type { ReadOptions, TargetFile } from "../read-options";
import { trecLayout } from "./trec-run";

/** Each target that has a file, in order. */
export function targetFiles({ targetLog = [], targetRank, targetScore }: ReadOptions): readonly TargetFile[] {
  return typeof targetLog === "string" ? [{ path: targetLog, column: targetScore ?? targetRank }] : targetLog;
}

/** A target's file has options of its own, so a message about it must not point to the log's. */
export function inTargetsTerms(error: unknown): never {
  if (!(error instanceof FileError)) throw error;
  const message = error.message
    .replace(
      /`(columns|delimiter|encoding|listSeparator)\b/g,
      (_, name) => `\`target${name[0].toUpperCase()}${name.slice(1)}`,
    )
    .replace(/, or leave (?:it|the row) out with `where`/, "");
  throw new FileError(message, { cause: error.cause });
}

/** The tables of each target. A file that holds several is opened once, since it may be a pipe. */
export async function openTargets(
  database: Database,
  options: ReadOptions,
  names: readonly string[],
): Promise<Table[][]> {
  const { targetColumns: columns, targetDelimiter, targetEncoding: encoding } = options;
  const targets = targetFiles(options);
  const hints = {
    columns,
    encoding,
    delimiters: targetDelimiter === undefined ? undefined : [targetDelimiter],
    isKnown: knownNames([...names, ...targets.flatMap(({ column }) => column ?? [])]),
    layoutFor: columns ? undefined : trecLayout,
  };
  const opened = new Map<string, Table[]>();
  for (const { path } of targets)
    if (!opened.has(path)) opened.set(path, await openTables(database, [path], hints).catch(inTargetsTerms));
  return targets.map(({ path }) => opened.get(path) as Table[]);
}
