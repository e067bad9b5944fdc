import { FileError } from "@feedaudit/contract";
import { type Database, QueryFailure } from "../../duckdb/database";
import { literal } from "../../duckdb/quote";
import type { Note } from "../note";
import { bytePattern, someLines } from "../raw-bytes";
import { ID_MARKS, type IdMark, type LogFile } from "../table";

const STANDARD_QUOTES = `quote = '"', escape = '"'`;
const SPARK_QUOTES = `quote = '"', escape = '\\'`;
/** Many programs quote nothing, and leave the quotes in their values as they are. */
export const NO_QUOTES = "quote = '', escape = ''";
const QUOTE = 34;

/** A file of delimited text whose quoting is not yet known. */
interface Text {
  file: LogFile;
  delimiter: string;
  width: number;
  /** A writer that quotes its header knows how to quote. */
  quotesHeader: boolean;
  reader: (quoting: string) => string;
}

/**
 * Whether some quote does anything but enclose a whole value on one line. If none does, the standard is right, and
 * every byte has been seen, so the file is told what it `lacks`.
 */
async function hasOddQuote({ file, delimiter }: Text, signal?: AbortSignal): Promise<boolean> {
  const edge = `[^${bytePattern(delimiter)}\\r\\n]`;
  const regular = new RegExp(`(?:[^"]*(?<!${edge})"[^"\\n]*(?:""[^"\\n]*)*"(?!${edge})){1,1000}`, "y");
  let unseen: readonly IdMark[] = ID_MARKS;
  const holds = (block: Buffer): boolean => {
    unseen = unseen.filter((mark) => !block.includes(mark.charCodeAt(0)));
    if (!block.includes(QUOTE)) return false;
    const text = block.toString("latin1");
    let end = 0;
    for (regular.lastIndex = 0; regular.test(text); ) end = regular.lastIndex;
    return block.includes(QUOTE, end);
  };
  const isOdd = await someLines(file.contentPath, holds, signal);
  if (!isOdd) file.lacks = unseen;
  return isOdd;
}

/** The rows that a whole file has under a quoting, or else the line on which it fails. */
async function attempt(database: Database, relation: string): Promise<{ rows?: number; line: number }> {
  try {
    const [{ rows }] = await database.rows<{ rows: number }>(`SELECT count(*) AS rows FROM ${relation}`);
    return { rows, line: Number.POSITIVE_INFINITY };
  } catch (error) {
    if (!(error instanceof QueryFailure)) throw error;
    return { line: Number(/on Line: (\d+)/.exec(error.message)?.[1] ?? 0) };
  }
}

/** Refuses a quoted value that holds a whole row. Prose has a space after its commas, so it is not taken for one. */
async function refuseSwallowedRows(
  database: Database,
  { file, delimiter, width, reader }: Text,
  quoting: string,
): Promise<void> {
  if (width < 3) return;
  const mark = `\\x{${delimiter.codePointAt(0)?.toString(16)}}`;
  const field = `([^${mark}\\n ][^${mark}\\n]*)?`;
  const row = `\\n(${field}${mark}){${Math.min(width - 1, 1000)}}${field}\\n|^[^\\n]*\\n(${field}${mark}){${Math.min(width - 1, 1000)}}[^${mark}\\n]+$`;
  const [found] = await database
    .rows<{ text: string }>(
      `SELECT left(text, 40) AS text FROM (SELECT unnest([*COLUMNS(*)]) AS text FROM ${reader(quoting)})
       WHERE contains(text, chr(10)) AND regexp_matches(text, ${literal(row)}) LIMIT 1`,
    )
    .catch((error) => {
      // A column that cannot be decoded matters only if the read uses it.
      if (error instanceof QueryFailure) return [];
      throw error;
    });
  if (!found) return;
  throw new FileError(
    `${file.path} has a quote before ${JSON.stringify(found.text.split("\n")[0])} that is closed only on a later line, ` +
      "so that whole rows would be read as one value. Remove it, or put the value in quotes and double the quote inside.",
  );
}

/** How a file is quoted, judged on all of it. If it parses under no quoting, the read reports on the one that gets furthest. */
export async function chooseQuoting(database: Database, text: Text): Promise<string> {
  if (!(await hasOddQuote(text, database.signal))) return STANDARD_QUOTES;
  let best = { quoting: STANDARD_QUOTES, ...(await attempt(database, text.reader(STANDARD_QUOTES))) };
  for (const quoting of [
    ...(best.rows === undefined ? [SPARK_QUOTES] : []),
    ...(text.quotesHeader ? [] : [NO_QUOTES]),
  ]) {
    const next = await attempt(database, text.reader(quoting));
    // Where every line is a whole row, two stray quotes must not join the lines between them.
    if (next.line > best.line || (next.rows ?? 0) > (best.rows ?? 0)) best = { quoting, ...next };
  }
  if (best.rows !== undefined && best.quoting !== NO_QUOTES)
    await refuseSwallowedRows(database, text, best.quoting);
  return best.quoting;
}

/** Tells the user of the files that were found to quote nothing. */
export function strayQuoteNotes(files: readonly LogFile[]): Note[] {
  if (files.length === 0) return [];
  const others = files.length > 1 ? ` and ${files.length - 1} more` : "";
  const message = `Quotes do not enclose values in ${files[0].path}${others}, so each line is a row and its quotes are ordinary characters.`;
  return [{ code: "plain-quotes", message, count: files.length }];
}
