import stringWidth from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import type { Block, Checks, Document, Facts, Part, Section, Table } from "../document";
import { printable } from "../format";

const INDENT = "  ";

/** A document as terminal text. Each part ends on its finding and what that assumes, where the eye lands. */
export function renderText({ document, width = 100 }: { document: Document; width?: number }): string {
  const inner = width - INDENT.length;
  const titled = (heading: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [printable(heading), ...lines.map((line) => INDENT + line)];
  const sectionLines = ({ heading, blocks }: Section): string[] =>
    titled(
      heading,
      blocks.flatMap((block) => blockLines(block, inner)),
    );
  const partLines = ({ sections, headline, finding, assumptions }: Part): string[][] => [
    ...sections.map(sectionLines),
    titled(
      "Finding",
      [headline, finding].flatMap((text) => wrap(text, inner)),
    ),
    titled(
      "Assumed, since the log cannot show it",
      assumptions.flatMap(({ message }) => hanging("- ", message, inner)),
    ),
  ];
  const paragraphs = [...document.input.map(sectionLines), ...document.parts.flatMap(partLines)];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => `${line.trimEnd()}\n`).join(""))
    .join("\n");
}

function blockLines(block: Block, width: number): string[] {
  if (block.only === "page" || block.kind === "figure" || block.kind === "folds") return [];
  if (block.kind === "checks") return checkLines(block, width);
  if (block.kind === "paragraph") return wrap(block.text, width);
  return block.kind === "facts" ? factLines(block, width) : tableLines(block);
}

function factLines({ facts }: Facts, width: number): string[] {
  const labels = alignedColumn(
    facts.map(([label]) => label),
    "left",
  );
  return facts.flatMap(([, text], row) => hanging(labels[row] + INDENT, text, width));
}

function checkLines({ checks }: Checks, width: number): string[] {
  const names = alignedColumn(
    checks.map(({ name }) => name),
    "left",
  );
  const labelled = checks.map(({ outcome, text }, row) => [names[row] + INDENT + outcome, text] as const);
  return factLines({ kind: "facts", facts: labelled }, width);
}

function tableLines({ columns, rows }: Table): string[] {
  const lines = [columns, ...rows];
  const aligned = columns.map((_, column) =>
    alignedColumn(
      lines.map((cells) => cells[column] ?? ""),
      column === 0 ? "left" : "right",
    ),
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
