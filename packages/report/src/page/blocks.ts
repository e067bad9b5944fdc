import type { Block, Check, Figure, Folds, Section, Table } from "../document";
import type { RenderedFigure } from "../figures/render-figures";
import { count, counted } from "../format";
import { type Markup, markup } from "./markup";

export type Drawn = ReadonlyMap<Figure, RenderedFigure>;

const LONGEST_OPEN_TABLE = 25;

/** A sign as well as a colour, for print and for colour blindness. */
const SIGNS: Record<Check["outcome"], string> = {
  passed: "✓",
  corrected: "!",
  caution: "!",
  failed: "✕",
  untested: "–",
};

export function heading(text: string): Markup {
  return markup`<h2 class="section">${text}</h2>`;
}

export function sectionMarkup(section: Section, drawn: Drawn): Markup | false {
  const shown = section.blocks.filter((block) => block.only !== "terminal");
  const blocks = shown.map((block) => markup`${blockMarkup(block, drawn)}\n`);
  return blocks.length > 0 && markup`<section>${heading(section.heading)}\n${blocks}</section>\n`;
}

export function blockMarkup(block: Block, drawn: Drawn): Markup {
  switch (block.kind) {
    case "paragraph":
      return markup`<p>${block.text}</p>`;
    case "facts":
      return markup`<dl class="facts">${block.facts.map(([label, text]) => markup`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`;
    case "checks":
      return markup`<dl class="checks">${block.checks.map(checkMarkup)}</dl>`;
    case "table":
      return tableMarkup(block);
    case "folds":
      return foldsMarkup(block, drawn);
    case "figure":
      return figureMarkup(block, drawn.get(block) as RenderedFigure);
  }
}

function foldsMarkup({ folds }: Folds, drawn: Drawn): Markup {
  const each = folds.map(
    ({ name, summary, blocks }) =>
      markup`<details class="fold"><summary><bdi>${name}</bdi> <span>${summary}</span></summary>${blocks.map((block) => blockMarkup(block, drawn))}</details>\n`,
  );
  if (folds.length <= LONGEST_OPEN_TABLE) return markup`<div>${each}</div>`;
  return markup`<details><summary>All ${count(folds.length)}</summary>${each}</details>`;
}

function checkMarkup({ name, outcome, text }: Check): Markup {
  const badge = markup`<span class="outcome ${outcome}"><span aria-hidden="true">${SIGNS[outcome]}</span> ${outcome}</span>`;
  return markup`<div><dt>${name} ${badge}</dt><dd>${keepTestsWhole(text)}</dd></div>`;
}

/** Never breaks a line after the dashes of a flag, or after a minus sign. */
export function keepFlagsWhole(text: string): (string | Markup)[] {
  return text
    .split(/( +)/)
    .map((word) => (word.startsWith("-") ? markup`<span class="flag">${word}</span>` : word));
}

/** Never breaks a line inside "p < 0.001". */
function keepTestsWhole(text: string): (string | Markup)[] {
  return text
    .split(/\b([zp] [=<] \S+)/)
    .map((piece, index) => (index % 2 ? markup`<span class="whole">${piece}</span>` : piece));
}

function tableMarkup({ columns, rows }: Table): Markup {
  const head = columns.map((name) =>
    name === "" ? markup`<td></td>` : markup`<th scope="col">${name}</th>`,
  );
  const body = rows.map(
    ([name, ...cells]) =>
      markup`<tr><th scope="row">${name}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`,
  );
  const whole = markup`<div class="table" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>\n${body}</tbody></table></div>`;
  if (rows.length <= LONGEST_OPEN_TABLE) return whole;
  return markup`<details><summary>The table, ${counted(rows.length, "row")}</summary>${whole}</details>`;
}

function figureMarkup({ title, caption }: Figure, drawn: RenderedFigure): Markup {
  const address = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(drawn.svg)}`;
  const save = markup`<a class="save" download="${drawn.fileName}" href="${address}" aria-label="Save as SVG: ${title}">Save as SVG</a>`;
  return markup`<figure>${{ source: drawn.svg }}<figcaption><p>${keepTestsWhole(caption)}</p>${save}</figcaption></figure>`;
}
