import stringWidth from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import type { Block, Document, Facts, Table } from "../document";
import { printable } from "../format";

const INDENT = "  ";

/** The sections, then the finding and what it assumes, which a terminal leaves in view. */
export function layOut({ title, finding, sections, assumptions }: Document, width: number): string {
  const inner = width - INDENT.length;
  const titled = (heading: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : ["", printable(heading), ...lines.map((line) => INDENT + line)];
  const assumed = assumptions.flatMap(({ message }) => hanging("- ", message, inner));
  const lines = [
    ...wrap(title, width),
    ...sections.flatMap(({ heading, blocks }) => titled(heading, blocks.flatMap((block) => blockLines(block, inner)))),
    ...titled("Finding", wrap(finding, inner)),
    ...titled("Assumed, since the log cannot show it", assumed),
  ];
  return `${lines.map((line) => line.trimEnd()).join("\n")}\n`;
}

function blockLines(block: Block, width: number): string[] {
  if (block.detail) return [];
  if (block.kind === "paragraph") return wrap(block.text, width);
  return block.kind === "facts" ? factLines(block, width) : tableLines(block);
}

function factLines({ facts }: Facts, width: number): string[] {
  const labels = alignedColumn(facts.map(([label]) => label), "left");
  return facts.flatMap(([, text], row) => hanging(labels[row] + INDENT, text, width));
}

function tableLines({ columns, rows }: Table): string[] {
  const lines = [columns, ...rows];
  const aligned = columns.map((_, column) =>
    alignedColumn(lines.map((cells) => cells[column] ?? ""), column === 0 ? "left" : "right"),
  );
  return lines.map((_, line) => aligned.map((cells) => cells[line]).join(INDENT));
}

function alignedColumn(texts: string[], side: "left" | "right"): string[] {
  const cells = texts.map(printable);
  const widths = cells.map((cell) => stringWidth(cell));
  const widest = widths.reduce((most, width) => Math.max(most, width), 0);
  return cells.map((cell, row) => {
    const padding = " ".repeat(widest - widths[row]);
    return side === "left" ? cell + padding : padding + cell;
  });
}

function hanging(label: string, text: string, width: number): string[] {
  const margin = " ".repeat(stringWidth(label));
  return wrap(text, width - margin.length).map((line, index) => (index === 0 ? label : margin) + line);
}

function wrap(text: string, width: number): string[] {
  return wrapAnsi(printable(text), Math.max(20, width)).split("\n");
}
