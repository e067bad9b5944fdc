import { InputError } from "@feedaudit/contract";

/** The engines that the query is tested on. */
export const DIALECTS = ["spark", "postgres", "duckdb"] as const;
export type Dialect = (typeof DIALECTS)[number];

/** All that differs between engines. Arguments and results are SQL. */
export interface Syntax {
  quote: string;
  textType: string;
  doubleType: string;
  /** Whether a selected column can use the alias of one before it. */
  readsOwnAliases: boolean;
  /** Whether a column is of a floating-point type. */
  isFloat(column: string): string;
  /** Whether it is of the 32-bit one. */
  isSingle(column: string): string;
  /** The number that a text spells, or null. It must not fail on other text. */
  number(text: string): string;
  /** The first 32 bits of the SHA-256 of a text, as a number. */
  hash(text: string): string;
  /** The engine's own fast hash of a text, from 0 to below `HASH_VALUES`. It differs between engines. */
  quickHash(text: string): string;
}

export const HASH_VALUES = 2 ** 48;

export const SYNTAX: Record<Dialect, Syntax> = {
  spark: {
    quote: "`",
    textType: "STRING",
    doubleType: "DOUBLE",
    readsOwnAliases: true,
    isFloat: (column) => `TYPEOF(${column}) IN ('float', 'double')`,
    isSingle: (column) => `TYPEOF(${column}) = 'float'`,
    number: (text) => `TRY_CAST(${text} AS DOUBLE)`,
    hash: (text) => `CAST(CONV(SUBSTR(SHA2(${text}, 256), 1, 8), 16, 10) AS BIGINT)`,
    quickHash: (text) => `(XXHASH64(${text}) & ${HASH_VALUES - 1})`,
  },
  postgres: {
    quote: '"',
    textType: "TEXT",
    doubleType: "DOUBLE PRECISION",
    readsOwnAliases: false,
    isFloat: (column) => `PG_TYPEOF(${column}) IN (CAST('real' AS REGTYPE), CAST('float8' AS REGTYPE))`,
    isSingle: (column) => `PG_TYPEOF(${column}) = CAST('real' AS REGTYPE)`,
    // PostgreSQL has no TRY_CAST. The bounds on digits keep the cast from overflowing.
    number: (text) =>
      `CASE WHEN ${text} ~* '^[+-]?([0-9]{1,40}[.]?[0-9]{0,40}|[.][0-9]{1,40})(e[+-]?[0-9]{1,2})?$' THEN CAST(${text} AS DOUBLE PRECISION) END`,
    hash: (text) =>
      `CAST(CAST('x' || SUBSTR(ENCODE(SHA256(CONVERT_TO(${text}, 'UTF8')), 'hex'), 1, 8) AS BIT(32)) AS BIGINT)`,
    quickHash: (text) => `(HASHTEXTEXTENDED(${text}, 0) & ${HASH_VALUES - 1})`,
  },
  duckdb: {
    quote: '"',
    textType: "VARCHAR",
    doubleType: "DOUBLE",
    readsOwnAliases: true,
    isFloat: (column) => `TYPEOF(${column}) IN ('FLOAT', 'DOUBLE')`,
    isSingle: (column) => `TYPEOF(${column}) = 'FLOAT'`,
    number: (text) => `TRY_CAST(${text} AS DOUBLE)`,
    hash: (text) => `CAST('0x' || SUBSTR(SHA256(${text}), 1, 8) AS BIGINT)`,
    quickHash: (text) => `(HASH(${text}) & ${HASH_VALUES - 1})`,
  },
};

/** A name as an identifier, whatever it holds. `argument` names the option in an error. */
export function quoteName(dialect: Dialect, argument: string, name: string): string {
  if (typeof name !== "string" || name === "" || name.includes("\0")) {
    throw new InputError({ argument, value: name, expected: "a name" });
  }
  if (dialect === "spark" && name.includes("${")) {
    const expected = "a name without ${, which Spark expands even inside quotes. Rename it in a view";
    throw new InputError({ argument, value: name, expected });
  }
  const { quote } = SYNTAX[dialect];
  return quote + name.replaceAll(quote, quote + quote) + quote;
}

/** One part of a table's name: in double quotes, in backticks, or bare up to the next dot. */
const TABLE_PART = /(?:"((?:[^"]|"")+)"|`((?:[^`]|``)+)`|([^."`][^.]*))(?:\.(?!$)|$)/gy;

/** `schema.table`, with each part quoted. A part that holds a dot is given in quotes. */
export function quoteTable(dialect: Dialect, table: string): string {
  const parts = typeof table === "string" ? [...table.matchAll(TABLE_PART)] : [];
  if (parts.length === 0 || parts.map(([whole]) => whole).join("") !== table) {
    throw new InputError({ argument: "table", value: table, expected: "a name such as logs or schema.logs" });
  }
  return parts
    .map(([, quoted, ticked, bare]) => bare ?? quoted?.replaceAll('""', '"') ?? ticked.replaceAll("``", "`"))
    .map((name) => quoteName(dialect, "table", name))
    .join(".");
}
