import { quoted } from "../columns/find-column";
import type { Query } from "../duckdb/database";
import { identifier } from "../duckdb/quote";
import { type Column, fieldName, marksIn, type Table } from "../files/table";
import type { Rule } from "./value-rules";
import type { Condition } from "./where";

/** Stands for the place of a row in its table, from 1. */
export const ROW_NUMBER = "record_number";

interface Input {
  column: Column;
  rule: Rule;
  /** The first input that parses this column alike, as a key and its text do. The others take its result. */
  parser: number;
  /** Says what is wrong with a value that the rule refused. */
  fault: (value: string | null) => string;
}

/**
 * Builds the query that reads checked values from one table, a row for each entry of `list` if there is one.
 * A bad value comes out as null, so reading has only nulls to watch for, and the same rules can find it again.
 */
export class Selection {
  readonly inputs: Input[] = [];
  /** The fields that the query reads. */
  readonly fields = new Set<number>();
  private readonly outputs = new Map<string, string>();
  private readonly readings = new Map<string, string>();
  private readonly parsers = new Map<string, number>();
  private readonly guards: string[] = [];
  private readonly skips: string[] = [];
  private readonly exposed: string[] = [];

  constructor(
    readonly table: Table,
    private readonly list?: Column,
  ) {}

  /** Reads a column under a rule, and returns the SQL name of the result. */
  read(column: Column, rule: Rule, fault?: Input["fault"]): string {
    const { list } = this;
    // A join asks again for ids that are already read, and DuckDB would not notice.
    const parsing = JSON.stringify([column, rule.parse("raw")]);
    const reading = JSON.stringify([parsing, rule.check?.("parsed", "raw")]);
    const known = fault ? undefined : this.readings.get(reading);
    if (known) return known;
    if (list && column.isList && column.name !== "" && column.name !== list.name)
      this.requireLength(column, list);
    const name = column.name === "" ? "the place in the list" : quoted(column.name);
    const { expected } = rule;
    fault ??= (value) =>
      `${name} is ${value ? quoted(value) : "empty"}; expected ${typeof expected === "string" ? expected : expected(value)}`;
    this.fields.add(column.field);
    const parser = this.parsers.get(parsing) ?? this.inputs.length;
    this.parsers.set(parsing, parser);
    const result = `checked${this.inputs.push({ column, rule, parser, fault }) - 1}`;
    this.readings.set(reading, result);
    return result;
  }

  /** Reads a column only so that its rule can refuse it. The rule must give true. */
  guard(column: Column, rule: Rule, fault?: Input["fault"]): void {
    this.guards.push(this.read(column, rule, fault));
  }

  /** Adds a column to the result. It must be null when any value it is made of is. */
  output(name: string, sql: string): void {
    this.outputs.set(name, sql);
  }

  /** Passes over the rows where `condition` holds. `counter` is SQL that counts them, and is false. */
  skip(
    condition: string,
    { counter = "false", fields = [] }: { counter?: string; fields?: number[] } = {},
  ): void {
    this.skips.push(`WHEN ${condition} THEN ${counter}`);
    for (const field of fields) this.fields.add(field);
  }

  /** Passes over rows that hold nothing but delimiters, as spreadsheets leave them. */
  skipEmptyRows(): void {
    const { text } = this.table;
    if (!text) return;
    const blanks = Array.from(
      { length: text.width },
      (_, field) => `coalesce(trim(${fieldName(field)}), '') = ''`,
    );
    // Trimming is slow, and a row that starts with a visible ASCII character needs none.
    this.skip(`CASE WHEN ${fieldName(0)} BETWEEN '!' AND '~' THEN false ELSE ${blanks.join(" AND ")} END`);
  }

  /** Keeps the rows where the user's condition holds. */
  keep({ sql, columns }: Condition, counter?: string): void {
    this.exposed.push(...columns.map((column) => column.definition));
    this.skip(`NOT coalesce((\n${sql}\n)::BOOLEAN, false)`, {
      counter,
      fields: columns.map((column) => column.field),
    });
  }

  /** Passes over the rows that fail one of these conditions. A row that leaves its columns empty cannot fail it. */
  keepUnlessFailing(conditions: readonly Condition[], counter: string): void {
    for (const { sql, columns } of conditions) {
      this.exposed.push(...columns.map(({ definition }) => definition));
      const isFilled = columns.map(({ name }) => `${identifier(name)} IS NOT NULL`).join(" OR ");
      this.skip(`(${isFilled}) AND NOT (${sql})::BOOLEAN`, {
        counter,
        fields: columns.map(({ field }) => field),
      });
    }
  }

  /** The outputs, for every row that is kept. */
  query(): Query {
    return {
      sql: `SELECT ${this.outputList()} FROM ${this.checked(false)}`,
      names: [...this.outputs.keys()],
    };
  }

  /** The same rows in file order, with `ROW_NUMBER`, `file_number`, and each input's `raw` and `checked` value. */
  traced(): string {
    return `(SELECT *, ${this.outputList()} FROM ${this.checked(true)})`;
  }

  private outputList(): string {
    const guarded = (sql: string): string => `CASE WHEN ${this.guards.join(" AND ")} THEN ${sql} END`;
    return [...this.outputs]
      .map(
        ([name, sql], index) => `${index === 0 && this.guards.length > 0 ? guarded(sql) : sql} AS "${name}"`,
      )
      .join(", ");
  }

  /** Each step is a query of its own, so that DuckDB computes a value once however often the next step uses it. */
  private checked(isTraced: boolean): string {
    const { inputs } = this;
    // Numbering rows makes DuckDB read on one thread.
    const isNumbered = isTraced || inputs.some(({ column }) => column.sql === ROW_NUMBER);
    const { definitions, named } = this.namedLists();
    const added = [
      "*",
      ...new Set(this.exposed),
      ...definitions,
      ...(isNumbered ? [`row_number() OVER () AS ${ROW_NUMBER}`] : []),
    ];
    const filter = this.skips.length > 0 ? `WHERE CASE ${named(this.skips.join(" "))} ELSE true END` : "";
    const wholes = inputs.map(
      ({ column }, at) => `${named(column.sql)} AS ${column.isList ? "whole" : "raw"}${at}`,
    );
    const carried = isTraced ? [ROW_NUMBER, "file_number"] : [];
    const rows = `(SELECT ${[...carried, ...wholes].join(", ")} FROM (SELECT ${added.join(", ")} FROM ${this.table.from}) ${filter})`;
    const step = (
      isList: boolean,
      name: string,
      sql: (input: Input, at: number) => string | false,
    ): string[] =>
      inputs.flatMap((input, at) => {
        const value = input.column.isList === isList && sql(input, at);
        return value ? `${value} AS ${name}${at}` : [];
      });
    const rules = (isList: boolean): string[][] => [
      step(
        isList,
        "parsed",
        ({ rule, column, parser }, at) =>
          parser === at && rule.parse(`raw${at}`, marksIn(this.table, column)),
      ),
      step(
        isList,
        "checked",
        ({ rule, parser }, at) => rule.check?.(`parsed${parser}`, `raw${at}`) ?? `parsed${parser}`,
      ),
    ];
    // What a whole feed shares is checked before its lists are spread out.
    return [...rules(false), step(true, "raw", (_, at) => `unnest(whole${at})`), ...rules(true)]
      .filter((columns) => columns.length > 0)
      .reduce((inner, columns) => `(SELECT *, ${columns.join(", ")} FROM ${inner})`, rows);
  }

  /** Lists that are cut out of text or structs get a name, so that asking for their lengths does not cut them again. */
  private namedLists(): { definitions: string[]; named: (sql: string) => string } {
    const derived = [...(this.list ? [this.list] : []), ...this.inputs.map(({ column }) => column)].filter(
      ({ isList, name, sql }) => isList && name !== "" && sql.includes("("),
    );
    // One list may be made from another.
    const lists = [...new Set(derived.map(({ sql }) => sql))].sort(
      (left, right) => right.length - left.length,
    );
    return {
      definitions: lists.map((sql, at) => `${sql} AS __list${at}`),
      named: (sql) => lists.reduce((text, list, at) => text.replaceAll(list, `__list${at}`), sql),
    };
  }

  private requireLength(column: Column, list: Column): void {
    const [length, wanted] = [column, list].map(({ sql }) => `coalesce(len(${sql}), 0)`);
    this.fields.add(list.field);
    this.guard(
      {
        ...column,
        isList: false,
        sql: `CASE WHEN ${length} <> ${wanted} THEN ${length} || ' ' || ${wanted} END`,
      },
      { parse: (raw) => `CASE WHEN ${raw} IS NULL THEN true END`, expected: "" },
      (lengths) => {
        const [found, expected] = String(lengths).split(" ");
        return (
          `${quoted(column.name)} has ${found} entries and ${quoted(list.name)} has ${expected}; expected as many. ` +
          "If it lists the ids of clicked items, pass it as `clickedItem`"
        );
      },
    );
  }
}
