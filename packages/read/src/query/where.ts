import { FileError } from "@feedaudit/contract";
import { columnNamed, missingColumn, quoted } from "../columns/find-column";
import { type Database, QueryFailure } from "../duckdb/database";
import { identifier, literal } from "../duckdb/quote";
import { sampleColumn } from "../files/sample-column";
import { type Column, fieldName, type Table } from "../files/table";
import { BLANK_TEXT, isBlank, numberFrom } from "./value-rules";

/** The user's condition, and the SQL that gives it the columns it mentions under their own names. */
export interface Condition {
  sql: string;
  columns: { name: string; definition: string; field: number }[];
}

/** The part of DuckDB's syntax tree that matters here. */
interface Node {
  class?: string;
  type?: string;
  column_names?: string[];
  is_operator?: boolean;
  function_name?: string;
  literal?: { kind: string };
}

interface Tree {
  error_message?: string;
  statements?: { node: { where_clause: Node } }[];
}

/** What a column of flags holds, as R and Python write them. */
const FLAG_TEXT = /^\s*(true|false|t|f|yes|no)\s*$/i;
const WHERE_FAILURE = "`where` cannot be applied";

function childrenOf(tree: object): Node[] {
  return Object.values(tree)
    .filter((value) => typeof value === "object" && value !== null)
    .flatMap((value) => ("class" in value ? [value] : childrenOf(value)));
}

function nodesOf(tree: object): Node[] {
  return childrenOf(tree).flatMap((node) => [node, ...nodesOf(node)]);
}

function nameOf(node: Node): string[] {
  return node.column_names?.slice(0, 1) ?? [];
}

/** Whether a node treats its operands as numbers, if they can be: `rank < 10`, but not `item = '007'`. */
function countsWith(node: Node): boolean {
  const isArithmetic = node.is_operator && /^[-+*/%]+$/.test(node.function_name ?? "");
  const compares = node.class === "COMPARISON" || node.class === "BETWEEN" || node.class === "OPERATOR";
  return (
    Boolean(isArithmetic || compares) && !childrenOf(node).some((child) => child.literal?.kind === "STRING")
  );
}

async function treeOf(database: Database, statement: string): Promise<Tree> {
  const [{ tree }] = await database.rows<{ tree: Tree }>(
    `SELECT json_serialize_sql(${literal(statement)}) AS tree`,
  );
  return tree;
}

/** Parses with DuckDB's own parser. Only a subquery could reach a file, so there may be none. */
async function parse(database: Database, where: string): Promise<Node[]> {
  let nodes: Node[] = [];
  // Parsing it bare as well as in brackets shows that it closes no bracket that it did not open.
  for (const statement of [`SELECT 1 WHERE ${where}`, `SELECT 1 WHERE (\n${where}\n)`]) {
    const tree = await treeOf(database, statement);
    nodes = nodesOf(tree);
    const isPlain = tree.statements?.length === 1 && !nodes.some((node) => node.class === "SUBQUERY");
    if (isPlain) continue;
    throw new FileError(
      `${WHERE_FAILURE}: ${tree.error_message ?? "it holds a query of its own"}. ` +
        `Give one SQL condition on the row's columns, such as "device = 'mobile' AND rank <= 10".`,
    );
  }
  return nodes;
}

/** A text column as numbers or flags, if its first values are, with words such as `NA` as nulls. Past 15 digits, only an integer type keeps ids apart. */
async function asNumbers(database: Database, table: Table, column: Column): Promise<string> {
  const values = (await sampleColumn(database, table, column)).filter((value) => !BLANK_TEXT.test(value));
  if (values.length > 0 && values.every((value) => FLAG_TEXT.test(value)))
    return `CASE WHEN NOT ${isBlank(column, column.sql)} THEN ${column.sql} END`;
  if (!values.every((value) => /^\s*[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(value)))
    return column.sql;
  const isLong = values.some((value) => /^-?\d{16,}$/.test(value));
  const number = isLong ? `TRY_CAST(${column.sql} AS HUGEINT)` : numberFrom(table, column, column.sql);
  const complaint = `${literal(`${WHERE_FAILURE}: it takes ${quoted(column.name)} for a number, and a row has `)} || to_json(${column.sql})`;
  return `CASE WHEN NOT ${isBlank(column, column.sql)} THEN coalesce(${number}, error(${complaint})) END`;
}

/** Columns that are named `parent.member` as the struct that they were, from this part of their names on. */
function asStruct(columns: readonly Column[], depth: number): string {
  const partOf = ({ name }: Column): string => name.split(".")[depth];
  if (partOf(columns[0]) === undefined) return columns[0].sql;
  const members = [...new Set(columns.flatMap((column) => partOf(column) ?? []))].map(
    (part) =>
      `${literal(part)}: ${asStruct(
        columns.filter((column) => partOf(column) === part),
        depth + 1,
      )}`,
  );
  return `{${members.join(", ")}}`;
}

/** Checks the user's SQL condition and prepares it for one table. */
export async function prepareWhere(database: Database, table: Table, where: string): Promise<Condition> {
  const nodes = await parse(database, where);
  const counted = nodes.filter(countsWith).flatMap(childrenOf);
  const numeric = new Set(counted.flatMap(nameOf));
  const columns: Condition["columns"] = [];
  let unknown: string | undefined;
  for (const name of new Map(nodes.flatMap(nameOf).map((each) => [each.toLowerCase(), each])).values()) {
    const column = columnNamed(table, name);
    const field =
      column?.field ?? table.fields.findIndex((each) => each.name.toLowerCase() === name.toLowerCase());
    const members = table.columns.filter((each) => each.name.startsWith(`${name}.`));
    if (field < 0 && members.length > 0) {
      const paths = counted.map((node) => node.column_names?.join("."));
      for (const [at, member] of members.entries()) {
        await table.load?.(new Set([member.field]));
        if (member.kind === "text" && !member.isList && paths.includes(member.name))
          members[at] = { ...member, sql: await asNumbers(database, table, member) };
      }
      columns.push({
        name,
        definition: `${asStruct(members, 1)} AS ${identifier(name)}`,
        field: members[0].field,
      });
      continue;
    }
    if (field < 0) {
      unknown ??= name;
      continue;
    }
    const isNumeric = column?.kind === "text" && !column.isList && numeric.has(name);
    const sql = isNumeric ? await asNumbers(database, table, column) : (column?.sql ?? fieldName(field));
    columns.push({ name, definition: `${sql} AS ${identifier(name)}`, field });
  }
  await table.load?.(new Set(columns.map((column) => column.field)));
  const named = ["1", ...columns.map((column) => column.definition)].join(", ");
  await database
    .run(`SELECT 1 FROM (SELECT ${named} FROM ${table.from}) WHERE (\n${where}\n) LIMIT 0`)
    .catch((error) => {
      if (!(error instanceof QueryFailure)) throw error;
      if (unknown === undefined) throw new FileError(`${WHERE_FAILURE}: ${error.message.split("\n")[0]}`);
      throw missingColumn(
        table,
        `column ${quoted(unknown)}`,
        "Check `where`, which takes text in single quotes",
      );
    });
  return { sql: where, columns };
}

/** The parts of a checked condition, between its `AND`s, that a table can judge with none of the `ignored` columns. */
export async function prepareWhereParts(
  database: Database,
  table: Table,
  where: string,
  ignored: readonly Column[],
): Promise<Condition[]> {
  const tree = await treeOf(database, `SELECT 1 WHERE ${where}`);
  const [{ node: select }] = tree.statements ?? [];
  const partsOf = (node: Node): Node[] =>
    node.type === "CONJUNCTION_AND" ? childrenOf(node).flatMap(partsOf) : [node];
  const isJudged = ({ column_names: path = [] }: Node): boolean =>
    [path[0], path.join(".")].some((name) => {
      const column = columnNamed(table, name);
      return column && !ignored.includes(column);
    });
  const parts: { sql: string; names: string[] }[] = [];
  for (const part of partsOf(select.where_clause)) {
    const columns = [part, ...nodesOf(part)].filter((node) => node.column_names);
    if (columns.length === 0 || !columns.every(isJudged)) continue;
    select.where_clause = part;
    // A node with no place in the text has one too large for JavaScript to write back.
    const json = JSON.stringify(tree, (key, value) => (key === "query_location" ? undefined : value));
    const [{ sql }] = await database.rows<{ sql: string }>(
      `SELECT json_deserialize_sql(${literal(json)}) AS sql`,
    );
    const names = columns.flatMap(nameOf).map((name) => name.toLowerCase());
    parts.push({ sql: sql.replace(/^SELECT 1 WHERE /, ""), names });
  }
  if (parts.length === 0) return [];
  // Prepared together, the parts agree on each column's type.
  const { columns } = await prepareWhere(database, table, parts.map(({ sql }) => `(${sql})`).join(" AND "));
  return parts.map(({ sql, names }) => ({
    sql,
    columns: columns.filter(({ name }) => names.includes(name.toLowerCase())),
  }));
}

/** Restates a failure of the condition on some row. No other part of a query converts a value without a way out. */
export function explainWhereFailure(error: unknown): unknown {
  const pattern = new RegExp(`^(?:Conversion Error|.*${WHERE_FAILURE}): (.*)`);
  const fault = error instanceof QueryFailure && pattern.exec(error.message)?.[1];
  if (!fault) return error;
  return new FileError(
    `${WHERE_FAILURE}: ${fault}. Compare text with text in single quotes, or use TRY_CAST.`,
  );
}
