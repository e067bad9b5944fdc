import type { Assumption } from "@feedaudit/audit";
import type { Chart } from "./figures/chart";
import {
  type Estimated,
  explained,
  type Highlight,
  intervalName,
  range,
  type Some,
  sentences,
  those,
  type Write,
} from "./format";

/** A result put into words once, for the terminal and the page alike. Every string is plain text. */
export interface Document {
  title: string;
  /** What it is about, such as the name of the log. */
  subject?: string;
  /** What was read, which every part shares. */
  input: Section[];
  /** The finding, unless the job only wrote a file. */
  parts: Part[];
}

/** One finding, with its evidence. */
export interface Part {
  /** A forced answer was computed past a failed check. */
  standing: "answer" | "forced" | "refusal";
  /** The finding in one short sentence of plain words. */
  headline: string;
  /** Its figures and intervals, or the reason there are none. */
  finding: string;
  /** The numbers that a page sets in large type. */
  highlights?: Highlight[];
  sections: Section[];
  assumptions: Assumption[];
}

export interface Section {
  heading: string;
  blocks: Block[];
}

/** `only` keeps a block off the terminal, where a result fits on one screen, or off the page, which has it in full. */
export type Block = (Paragraph | Facts | Checks | Table | Figure | Folds) & { only?: "page" | "terminal" };

export interface Paragraph {
  kind: "paragraph";
  text: string;
}

/** Short statements, each after a label. */
export interface Facts {
  kind: "facts";
  facts: Fact[];
}

export type Fact = readonly [label: string, text: string];

export interface Checks {
  kind: "checks";
  checks: Check[];
}

export interface Check {
  name: string;
  outcome: "passed" | "corrected" | "caution" | "failed" | "untested";
  text: string;
}

/** The first column names the row; the others hold figures. */
export interface Table {
  kind: "table";
  columns: string[];
  rows: string[][];
}

/** Pages only. */
export interface Figure {
  kind: "figure";
  /** Its file name without the extension, unique within a part. */
  name: string;
  /** Up to about 45 characters. */
  title: string;
  /** What to see in it. */
  caption: string;
  chart: Chart;
}

/** Pages only: many short accounts, each closed until it is asked for. */
export interface Folds {
  kind: "folds";
  folds: { name: string; summary: string; blocks: Block[] }[];
}

export function section(heading: string, ...blocks: Some<Block>[]): Section {
  return { heading, blocks: those(blocks) };
}

export function paragraph(text: string): Paragraph {
  return { kind: "paragraph", text };
}

/** Facts that do not apply may be passed as `undefined` or `false`. */
export function facts(...entries: (Fact | undefined | false)[]): Facts {
  return { kind: "facts", facts: entries.filter((entry): entry is Fact => Boolean(entry)) };
}

export function table(columns: string[], rows: string[][]): Table {
  return { kind: "table", columns, rows };
}

/** A row for each estimate, with its interval in a column of its own after the second. There must be a row. */
export function estimatesTable(
  [names, values, ...others]: string[],
  write: Write,
  rows: [name: string, Estimated, ...others: string[]][],
): Table {
  return table(
    [names, values, intervalName(rows[0][1].interval), ...others],
    rows.map(([name, { estimate, interval }, ...cells]) => [
      name,
      write(estimate),
      range(interval, write),
      ...cells,
    ]),
  );
}

/** The same table with its rows as columns, which fits a phone where there are few rows and many figures. */
export function turned({ columns, rows }: Table): Table {
  const [head, ...body] = columns.map((name, column) => [name, ...rows.map((cells) => cells[column] ?? "-")]);
  return table(head, body);
}

export function figure(content: Omit<Figure, "kind">): Figure {
  return { kind: "figure", ...content };
}

export function detail(block: Block): Block {
  return { ...block, only: "page" };
}

export function summary(block: Block): Block {
  return { ...block, only: "terminal" };
}

/** A part that has only a refusal to tell. */
export function refusalPart(
  headline: string,
  refusal: { reason: string; message: string },
  sections: Section[] = [],
): Part {
  return { standing: "refusal", headline, finding: explained(refusal), sections, assumptions: [] };
}

/** A part that answers, from whichever of its sentences, highlights and sections apply. */
export function answerPart(part: {
  forced?: boolean;
  headline: string;
  finding: Some<string>;
  highlights?: Some<Highlight>;
  sections: Some<Section>;
  assumptions: Assumption[];
}): Part {
  const { forced, headline, finding, highlights, sections, assumptions } = part;
  return {
    standing: forced ? "forced" : "answer",
    headline,
    finding: sentences(forced && "Forced past a failed check, so not to be trusted.", finding),
    highlights: those([highlights]),
    sections: those([sections]),
    assumptions,
  };
}
