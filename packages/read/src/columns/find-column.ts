import { FileError } from "@feedaudit/contract";
import type { Column, Table } from "../files/table";
import { ROLES, type Role } from "./roles";
import { type Meaning, plainName, tierOf } from "./usual-names";

const NAMES_SHOWN = 40;

/** An option in a message, as a program writes it: `rank`, or `rank: "page,position"`. */
export function asOption(option: string, value?: string | string[]): string {
  return `\`${option}${value === undefined ? "" : `: ${JSON.stringify(value)}`}\``;
}

/** What a column holds, as a noun. */
export function nounOf(meaning: Meaning): string {
  return ROLES[meaning as Role]?.noun ?? meaning.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

/** A file's text in quotes, cut to a readable length. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** The names of columns, in quotes. */
export function listed(columns: readonly Column[]): string {
  const names = columns.slice(0, NAMES_SHOWN).map((column) => quoted(column.name));
  return names.join(", ") + (columns.length > NAMES_SHOWN ? ` and ${columns.length - NAMES_SHOWN} more` : "");
}

/** An error for a column that a table lacks, which lists those it has. */
export function missingColumn(table: Table, what: string, fix: string): FileError {
  const looksLikeData = table.text && table.fields.some(({ name }) => /^[\d.]+$/.test(name));
  const headerless = looksLikeData
    ? " If that line is data and not a header, name the columns with `columns`."
    : "";
  // Under the wrong delimiter, a header is one field: it is the whole table, or is passed over as a title.
  const { text } = table;
  const unsplit =
    text && (text.width === 1 || text.linesAbove > 1)
      ? ` If ${quoted(text.delimiter)} is not what separates its fields, pass \`delimiter\`.`
      : "";
  return new FileError(
    `${table.files[0].path} has no ${what}. ${fix}. Its columns are ${listed(table.columns)}.${headerless}${unsplit}`,
  );
}

/** The column with this name, or with this name but for case and spaces. */
export function columnNamed(table: Table, name: string): Column | undefined {
  const exact = table.columns.filter((column) => column.name === name);
  const plain = plainName(name);
  const matches =
    exact.length > 0 ? exact : table.columns.filter((each) => plain && plainName(each.name) === plain);
  if (matches.length <= 1) return matches[0];
  throw new FileError(
    `${table.files[0].path} has ${matches.length} columns named ${quoted(name)}. Rename or remove all but one.`,
  );
}

/** The column that an option names. */
export function requireColumn(table: Table, name: string, option: string): Column {
  const column = columnNamed(table, name);
  if (column) return column;
  throw missingColumn(table, `column ${quoted(name)}`, `Check ${asOption(option)}`);
}

/** The columns whose names are in the best tier for `meaning` that any is in. */
export function bestNamed(columns: readonly Column[], meaning: Meaning): Column[] {
  const tiers = columns.map((column) => tierOf(column.name, meaning));
  const best = Math.min(...tiers);
  return columns.filter((_, index) => Number.isFinite(best) && tiers[index] === best);
}

/** The one column among `columns` with a usual name for `meaning`. Two are an error, which asks for `fix`. */
export function recognise(
  table: Table,
  meaning: Meaning,
  { columns = table.columns, fix = `Choose one with ${asOption(meaning)}` } = {},
): Column | undefined {
  const candidates = bestNamed(columns, meaning);
  if (candidates.length <= 1) return candidates[0];
  const areAlike = candidates.every((column) => column.name === candidates[0].name);
  throw new FileError(
    `${table.files[0].path} has ${candidates.length} columns that could be the ${nounOf(meaning)}: ` +
      `${listed(candidates)}. ${areAlike ? "Rename or remove all but one" : fix}.`,
  );
}
