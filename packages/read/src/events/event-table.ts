import { FileError } from "@feedaudit/contract";
import type { Dataset } from "../columns/datasets";
import { quoted } from "../columns/find-column";
import type { Database } from "../duckdb/database";
import { literal, pathList } from "../duckdb/quote";
import { type Note, type NoteCode, notesFor } from "../files/note";
import { columnsOf, fieldName, filesIn, type Table, TEXT } from "../files/table";
import type { EventFormat } from "./event-format";
import { type Attribute, loadRecords, OF_REQUEST } from "./load-records";

/** A log of requests and events, as a row for each impression and for each other event. */
export interface EventTable extends Table {
  dataset: Dataset;
  /** Names the place of a row, counted from 1, in the files that it came from. */
  placeOf(row: number): Promise<string>;
}

export function isEventTable(table: Table): table is EventTable {
  return "placeOf" in table;
}

const OWN_NAMES: readonly string[] = ["feed", "item", "rank", "event", "event_logged_at", ...OF_REQUEST];
const IS_IMPRESSION = "(kind = 'event' AND lower(action) = 'impression')";
const IS_PLACED = "(request IS NOT NULL AND item IS NOT NULL)";
const RANK = `TRY_CAST("rank" AS DOUBLE)`;

/** The sources whose impressions count from 0. A few stray zeros are left for the check on every log's ranks. */
const FROM_ZERO = `(SELECT source FROM records WHERE ${IS_IMPRESSION} GROUP BY source
  HAVING count(*) FILTER (${RANK} = 0) > 0.9 * count(*) FILTER (${RANK} = 1))`;

/** A row for each request. Clicks tell it nothing, or only clicked requests would have a query. */
function requestsSql(attributes: readonly Attribute[]): string {
  const ofRecord = (name: string): string => `min("${name}") FILTER (kind = 'request')`;
  const columns = [
    ...OF_REQUEST.map((name) => `coalesce(${ofRecord(name)}, min("${name}")) AS "${name}"`),
    ...attributes.flatMap(({ isList }, at) =>
      isList ? [] : `${ofRecord(`attribute${at}`)} AS attribute${at}`,
    ),
    // Impression events say what was really shown, but without ranks they cannot stand in for the list.
    `count(*) FILTER (kind = 'request' AND len(items) > 0) > 0
       AND count(*) FILTER (kind = 'event' AND ${IS_PLACED} AND "rank" IS NOT NULL) = 0 AS is_listed`,
    "count(*) FILTER (kind = 'event') > 0 AS has_events",
  ];
  return `SELECT request, ${columns.join(", ")} FROM records WHERE kind = 'request' OR ${IS_IMPRESSION} GROUP BY request`;
}

/** The rows, with `OWN_NAMES` and then the attributes. An event takes from its request what it does not say itself. */
function rowsSql(attributes: readonly Attribute[]): string {
  const shared = OF_REQUEST.map((name) => `requests."${name}"`);
  const kept = (ofList: (name: string) => string): string[] =>
    attributes.map(({ isList }, at) =>
      isList ? ofList(`own.attribute${at}`) : `coalesce(own.attribute${at}, requests.attribute${at})`,
    );
  const select = (columns: string[]): string =>
    `SELECT ${columns.map((sql, at) => `${sql} AS ${fieldName(at)}`).join(", ")}, file_number
     FROM records own LEFT JOIN requests USING (request)`;
  // An impression that is reported again is a copy, whereas a second purchase is not.
  const loggedAt = `CASE WHEN NOT ${IS_IMPRESSION} THEN own."timestamp" END`;
  const place = "unnest(range(1, len(items) + 1))::VARCHAR";
  const rank = `CASE WHEN zero.is_shifted AND ${RANK} = trunc(${RANK}) THEN (TRY_CAST("rank" AS INTEGER) + 1::BIGINT)::VARCHAR ELSE "rank" END`;
  return `${select(["request", "unnest(items)", place, "'impression'", "NULL", ...shared, ...kept((list) => `unnest(${list})`)])}
      WHERE kind = 'request' AND (is_listed OR request IS NULL)
    UNION ALL
    ${select(["request", "item", rank, "action", loggedAt, ...shared, ...kept(() => "NULL")])}
      LEFT JOIN (SELECT *, true AS is_shifted FROM ${FROM_ZERO}) zero ON zero.source IS NOT DISTINCT FROM own.source
      WHERE kind = 'event' AND ${IS_PLACED} AND NOT (${IS_IMPRESSION} AND is_listed)
        AND request NOT IN (SELECT request FROM records WHERE kind = 'withheld')`;
}

/** What the reading leaves out or interprets: the rows that each note counts. */
const NOTED: Partial<Record<NoteCode, string>> = {
  "other-records": "records WHERE kind IS NULL",
  "withheld-clicks": "records WHERE kind = 'withheld'",
  "unplaced-events": `records WHERE kind = 'event' AND NOT ${IS_PLACED}`,
  "empty-requests": "requests WHERE NOT is_listed AND NOT has_events",
  "listed-impressions": "requests WHERE is_listed AND (SELECT bool_or(has_events) FROM requests)",
  "ordinals-shifted": `records own SEMI JOIN ${FROM_ZERO} zero ON zero.source IS NOT DISTINCT FROM own.source WHERE ${IS_IMPRESSION}`,
};

async function countNotes(database: Database): Promise<Note[]> {
  const counts = Object.entries(NOTED).map(([code, rows]) => `(SELECT count(*) FROM ${rows}) AS "${code}"`);
  const [found] = await database.rows<Record<string, number>>(`SELECT ${counts.join(", ")}`);
  return notesFor(found);
}

/** Reads a log in an event format. `isWanted` says which of its attributes become columns. */
export async function eventTable(
  database: Database,
  tables: readonly Table[],
  format: EventFormat,
  isWanted: (name: string) => boolean,
): Promise<EventTable> {
  const files = filesIn(tables);
  const attributes = await loadRecords(
    database,
    tables,
    format,
    (name) => !OWN_NAMES.includes(name) && isWanted(name),
  );
  await database.run(`CREATE TABLE requests AS ${requestsSql(attributes)}`);
  const [has] = await database.rows<Record<string, boolean | null>>(
    `SELECT bool_or(is_listed OR has_events) AS impressions,
       ${OF_REQUEST.map((name) => `count("${name}") > 0 AS "${name}"`).join(", ")} FROM requests`,
  );
  if (!has.impressions) {
    throw new FileError(
      `${files[0].path} is a log of ${format.name} events with no impression event and no list of results, ` +
        "so what was shown is unknown. Give the files of requests and of events together.",
    );
  }
  const notes = [...tables.flatMap((table) => table.notes ?? []), ...(await countNotes(database))];
  // On disk, the rows leave the database's memory to the passes over them.
  const path = database.temporaryPath();
  await database.run(
    `COPY (${rowsSql(attributes)}) TO ${literal(path)} (FORMAT parquet, PRESERVE_ORDER false);
     CREATE VIEW events AS SELECT *, 0 AS file_index FROM read_parquet(${pathList([path])}, hive_partitioning = false);
     DROP TABLE records; DROP TABLE requests`,
  );
  const fields = [...OWN_NAMES, ...attributes.map(({ name }) => name)].map((name) => ({ name, shape: TEXT }));
  return {
    files,
    fields,
    columns: columnsOf(fields).filter(({ name }) => has[name] !== false),
    from: "events",
    relation: () => "events",
    dataset: {
      name: format.name,
      signature: [],
      options: { feed: ["feed"], item: ["item"], rank: "rank" },
      query: "query",
      event: "event",
    },
    notes,
    async placeOf(row): Promise<string> {
      const [{ file, id }] = await database.rows<{ file: number; id: string | null }>(
        `SELECT file_number AS file, ${fieldName(0)} AS id FROM events LIMIT 1 OFFSET ${row - 1}`,
      );
      return `${files.find(({ number }) => number === file)?.path}, request ${quoted(id ?? "")}`;
    },
  };
}
