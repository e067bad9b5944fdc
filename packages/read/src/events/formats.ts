import type { Database } from "../duckdb/database";
import { jsonLayout } from "../files/json-layout";
import { readHead } from "../files/raw-bytes";
import type { Layout, LogFile } from "../files/table";
import type { EventFormat } from "./event-format";
import { linesLayout } from "./lines";
import { METARANK } from "./metarank";
import { UBI } from "./ubi";
import { YANDEX_PERSONALISED, YANDEX_RELEVANCE } from "./yandex";

export const EVENT_FORMATS: readonly EventFormat[] = [UBI, METARANK, YANDEX_RELEVANCE, YANDEX_PERSONALISED];

const START_BYTES = 2 ** 14;

/** The layout of a text file that starts as an event format does. Its first records say little about the rest. */
export async function eventLayout(database: Database, file: LogFile): Promise<Layout | undefined> {
  if (file.format !== "csv" && file.format !== "json") return undefined;
  const head = readHead(file.contentPath, START_BYTES).toString();
  const layout = file.format === "json" ? "json" : "lines";
  // Some writers quote every cell.
  const start = layout === "json" ? head : head.replaceAll('"', "");
  if (!EVENT_FORMATS.some(({ text }) => text.layout === layout && text.start.test(start))) return undefined;
  return layout === "json" ? jsonLayout(database, file) : linesLayout(start);
}
