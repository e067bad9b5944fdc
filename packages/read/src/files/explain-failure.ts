import { FileError } from "@feedaudit/contract";
import { QueryFailure } from "../duckdb/database";
import type { LogFile } from "./table";

const FAULTS: [pattern: RegExp, explain: (match: string[]) => string][] = [
  [
    /Expected Number of Columns: (\d+) Found: (\d+)/,
    ([, expected, found]) =>
      Number(found) < Number(expected)
        ? `has ${found} of the table's ${expected} fields. The file may be cut short; complete or remove the line`
        : `has more than the table's ${expected} fields. Put values that hold the delimiter in quotes`,
  ],
  [
    /unterminated quote/,
    () => "has a quote that is not closed. Close it, and double any quote inside a value",
  ],
  [
    /Invalid unicode|not utf-8|invalid utf-8/i,
    () => 'is not UTF-8. Name its encoding, such as `encoding: "windows-1252"`',
  ],
  [
    /Maximum line size|maximum_object_size/i,
    () => "has a line past the limit of 4 MiB. Look for an unclosed quote",
  ],
  [
    /state machine reached an invalid state/,
    () => 'mixes line endings. Pass `encoding: "utf-8"`, which evens them out',
  ],
  [
    /Malformed JSON.*?: (.*?)\.?\s*(Try|$)/m,
    ([, fault]) => `is not valid JSON (${fault}). Repair or remove that record`,
  ],
  [
    /No magic bytes|too small to be a Parquet/,
    () => "is cut short: it has no Parquet footer. Copy or export it again",
  ],
  [
    /Out of Memory|No space left/,
    () => "needs more temporary space than is free. Point TMPDIR at a writable folder on a larger disk",
  ],
];

/** Restates DuckDB's complaint about one of these files. Any other error is returned as it is. */
export function explainFailure(error: unknown, files: readonly LogFile[]): unknown {
  if (!(error instanceof QueryFailure)) return error;
  const { message } = error;
  const named = files.filter((file) => message.includes(file.contentPath));
  const file = named.sort((a, b) => b.contentPath.length - a.contentPath.length)[0];
  const path = file?.path ?? (files.length === 1 ? files[0].path : `${files[0].path} or a file read with it`);
  const line = /on Line: (\d+)/.exec(message)?.[1];
  // The JSON reader names the line after the one at fault.
  const row = Number(/ in line (\d+)/.exec(message)?.[1]) - 1;
  const position = line ? `, line ${line}` : row > 0 ? `, row ${row}` : "";
  const text = /Original Line: (.{0,80})/.exec(message)?.[1];
  const place = `${path}${position}${text ? ` (${JSON.stringify(text)})` : ""}`;
  for (const [pattern, explain] of FAULTS) {
    const match = pattern.exec(message);
    if (match) return new FileError(`${place} ${explain(match)}.`, { cause: error });
  }
  return new FileError(`${place} cannot be read. ${message.split("\n")[0]}`, { cause: error });
}
