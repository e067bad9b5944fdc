import { FileError } from "@feedaudit/contract";
import type { Database } from "../../duckdb/database";
import { literal, pathList } from "../../duckdb/quote";
import { MAX_LINE_BYTES, readHead } from "../raw-bytes";
import { fieldName, type Layout, type LogFile, numberedRelation, TEXT } from "../table";
import { findHeader, type Header, lineCount } from "./find-header";
import { chooseQuoting, NO_QUOTES } from "./quoting";

const SAMPLE_LINES = 200;

/** What a caller knows about the columns of text files. */
export interface HeaderHints {
  /** The names of the columns, when the files have no header. */
  columns?: readonly string[];
  /** The delimiters to choose among, in place of the usual ones. */
  delimiters?: readonly string[];
  /** Whether a header is likely to hold this name. */
  isKnown?: (name: string) => boolean;
  /** The names of the columns, if this first row of tab-separated text is data from a file that is published without a header. */
  namesFor?: (firstRow: readonly string[]) => readonly string[] | undefined;
}

function sampleLines(file: LogFile): string {
  const head = readHead(file.contentPath, MAX_LINE_BYTES);
  if (head.length === MAX_LINE_BYTES && !head.includes("\n")) {
    throw new FileError(`${file.path}, line 1: longer than the limit of 4 MiB. Check that it is a table.`);
  }
  let end = 0;
  for (let line = 0; line < SAMPLE_LINES && end < head.length; line++) {
    end = head.indexOf("\n", end) + 1 || head.length;
  }
  return head.toString("utf8", 0, end);
}

function headerIn(sample: string, { columns, delimiters, isKnown = () => false }: HeaderHints): Header {
  if (!columns) return findHeader(sample, { isKnown, delimiters });
  const clues = { isKnown: () => false, width: columns.length, delimiters };
  const header = findHeader(sample, clues);
  // Spark writes no header, and puts a backslash before a quote.
  return header.cells.length === columns.length ? header : findHeader(sample.replaceAll('\\"', '""'), clues);
}

/** Every column is read as text: DuckDB's own guess of types rounds a late 0.4 and turns `1234e5` into a number. */
export async function csvLayout(database: Database, file: LogFile, hints: HeaderHints): Promise<Layout> {
  const sample = sampleLines(file);
  const firstRow = sample.split(/\r?\n/, 1)[0].split("\t");
  const published = hints.columns ? undefined : hints.namesFor?.(firstRow);
  const header = published
    ? { delimiter: "\t", cells: firstRow, linesAbove: 0, rows: [] }
    : headerIn(sample, hints);
  const { delimiter, cells } = header;
  if (hints.columns && hints.columns.length !== cells.length) {
    throw new FileError(
      `${file.path} has ${cells.length} columns, and \`columns\` names ${hints.columns.length}. Name each one in order, ` +
        `or pass \`delimiter\` if it is not ${JSON.stringify(delimiter)}.`,
    );
  }
  const given = hints.columns ?? published;
  const fields = (given ?? cells).map((name) => ({ name: name.trim(), shape: TEXT }));
  // With no header to mark the table's start, a sparse first row must not be taken for a title.
  const linesAbove = given ? 0 : header.linesAbove + lineCount([cells]);
  const settings =
    `auto_detect = false, header = false, hive_partitioning = false, compression = 'none', skip = ${linesAbove}, ` +
    `delim = ${literal(delimiter)}, max_line_size = ${MAX_LINE_BYTES}, buffer_size = ${4 * MAX_LINE_BYTES}, ` +
    `columns = {${fields.map((_, index) => `${fieldName(index)}: 'VARCHAR'`).join(", ")}}`;
  const reader = (files: readonly LogFile[], quoting: string): string =>
    `read_csv(${pathList(files.map((each) => each.contentPath))}, ${settings}, ${quoting})`;

  const quotesHeader = !given && sample.split("\n")[header.linesAbove].includes('"');
  const quoting = published
    ? NO_QUOTES
    : await chooseQuoting(database, {
        file,
        delimiter,
        width: fields.length,
        quotesHeader,
        reader: (each) => reader([file], each),
      });
  const hasStrayQuotes = !published && quoting === NO_QUOTES;
  return {
    signature: JSON.stringify([settings, quoting, fields]),
    fields,
    relation: (files) => numberedRelation(reader(files, quoting), fields),
    text: {
      delimiter,
      width: fields.length,
      linesAbove,
      hasStrayQuotes,
      firstRows: given ? [cells, ...header.rows] : header.rows,
    },
  };
}
