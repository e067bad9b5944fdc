/** One named step of the query, which selects from the step before it. */
export interface Step {
  name: string;
  comment: string;
  select: string[];
  /** What it selects from, if not the step before it. */
  from?: string;
  /** What follows `FROM`, a line each. */
  clauses?: string[];
  /** Constant columns that the step can name where its own table has no such column. */
  beside?: string;
}

/** The steps as one statement, whose result is the last step's. */
export function formatSteps(steps: Step[]): string {
  const bodies = steps.map(({ comment, select, from, clauses = [], beside }, index) => {
    const lines = [
      "SELECT",
      `  ${select.join(",\n    ")}`,
      `FROM ${from ?? steps[index - 1].name}`,
      ...clauses,
    ];
    const whole = beside
      ? [`SELECT own.* FROM (SELECT ${beside}) AS beside, LATERAL (`, ...lines, ") AS own"]
      : lines;
    return [`-- ${comment}`, ...whole].join("\n  ");
  });
  const named = bodies.slice(0, -1).map((body, index) => `${steps[index].name} AS (\n  ${body}\n)`);
  return `WITH ${named.join(",\n")}\n  ${bodies.at(-1)}\n`;
}

/** A step that keeps every column, and adds these. */
export function adding(name: string, comment: string, columns: Record<string, string>): Step {
  const added = Object.entries(columns).map(([column, value]) => `${value} AS ${column}`);
  return { name, comment, select: ["*", ...added] };
}

/** Several `adding` steps that need nothing of each other, as one. By default Spark resolves only so long a chain. */
export function together(steps: Step[]): Step {
  const added = steps.flatMap(({ select }) => select.slice(1));
  return {
    name: steps[0].name,
    comment: steps.map(({ comment }) => comment).join("\n  -- "),
    select: ["*", ...added],
  };
}

/** A value where the condition holds, and 0 elsewhere. */
export function onlyIf(condition: string, value: string): string {
  return `CASE WHEN ${condition} THEN ${value} ELSE 0 END`;
}

export function indicator(condition: string): string {
  return onlyIf(condition, "1");
}

/** A table with one column, of numbers or of the query's own words. */
export function listOf(column: string, values: readonly (string | number)[]): string {
  const rows = values.map((value) => (typeof value === "string" ? `('${value}')` : `(${value})`));
  return `(VALUES ${rows.join(", ")}) AS ${column}s (${column})`;
}

/** `CASE`, with one branch a line. */
export function caseOf(branches: [condition: string, result: string][], otherwise?: string): string {
  const lines = branches.map(([condition, result]) => `WHEN ${condition} THEN ${result}`);
  if (otherwise !== undefined) lines.push(`ELSE ${otherwise}`);
  return `CASE\n${lines.map((line) => `      ${line}\n`).join("")}    END`;
}

/** The query's own names for the columns of a key, such as `item_1` and `item_2`. */
export function keyParts(role: "feed" | "item", columns: readonly string[]): string[] {
  return columns.map((_, index) => `${role}_${index + 1}`);
}

/** Words as a SQL list. Engines disagree on how a literal holds a backslash. */
export function wordList(words: readonly string[]): string {
  return `(${words.map((word) => `'${word}'`.replace("'\\", "CHR(92) || '")).join(", ")})`;
}
