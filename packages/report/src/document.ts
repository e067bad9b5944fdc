import type { Assumption } from "@feedaudit/logs";

/** A result put into words once, for the terminal and the page alike. Every string is plain text. */
export interface Document {
  title: string;
  /** What was read, which every part shares. */
  input: Section[];
  /** One part, or one for each group of a log that was split. */
  parts: Part[];
}

/** One finding, with its evidence. */
export interface Part {
  /** Names the group, where there are several. */
  name?: string;
  /** The answer, or the reason there is none, in a sentence or two. */
  finding: string;
  refused: boolean;
  sections: Section[];
  assumptions: Assumption[];
}

export interface Section {
  heading: string;
  blocks: Block[];
}

/** `detail` keeps a block off the terminal, where a result fits on one screen. */
export type Block = (Paragraph | Facts | Table) & { detail?: true };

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

/** The first column names the row; the others hold figures. */
export interface Table {
  kind: "table";
  columns: string[];
  rows: string[][];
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

export function detail(block: Block): Block {
  return { ...block, detail: true };
}
