import type { Document, Highlight, Part } from "../document";
import { drawFigures, MAX_PARTS_DRAWN } from "../figures/render-figures";
import { counted } from "../format";
import { type Drawn, heading, sectionMarkup } from "./blocks";
import { type Markup, markup } from "./markup";
import { type Provenance, provenanceMarkup } from "./provenance";
import { STYLESHEET } from "./stylesheet";

const STANDINGS: Record<Part["standing"], string> = {
  answer: "Finding",
  forced: "Forced",
  refusal: "Refused",
};

/** A document as one page that needs no script and no network: finding, evidence, assumptions, provenance. */
export async function renderHtml(input: { document: Document; provenance?: Provenance }): Promise<string> {
  const { document, provenance } = input;
  const { title, subject, parts } = document;
  const drawn = await drawFigures(document);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${title}${subject !== undefined && `: ${subject}`}</title>
<style>${{ source: STYLESHEET }}</style>
</head>
<body>
<header><p class="brand">feedaudit</p><h1>${title}</h1>${subject !== undefined && markup`<p class="subject">${subject}</p>`}</header>
<main>
${parts.length > 1 && overview(parts)}${parts.map((part, index) => partMarkup(part, index, drawn))}</main>
${provenanceMarkup(document, provenance)}
</body>
</html>
`.source;
}

function overview(parts: Part[]): Markup {
  const entries = parts.map(
    ({ name, standing, headline }, index) =>
      markup`<dt><a href="#group-${index + 1}">${name}</a></dt><dd>${standing !== "answer" && markup`<strong>${STANDINGS[standing]}.</strong> `}${headline}</dd>\n`,
  );
  const undrawn =
    parts.length > MAX_PARTS_DRAWN && markup`<p>Only the first ${MAX_PARTS_DRAWN} groups have figures.</p>`;
  return markup`<nav>${heading(2, `Findings in ${counted(parts.length, "group")}`)}<dl class="facts groups">${entries}</dl>${undrawn}</nav>\n`;
}

function partMarkup(part: Part, index: number, drawn: Drawn): Markup {
  const { name, standing, headline, finding, highlights = [], sections, assumptions } = part;
  const level = name === undefined ? 2 : 3;
  const assumed = markup`<section>${heading(level, "What this assumes")}<p>The data cannot show these, and the finding rests on them.</p>
<ul>${assumptions.map(({ message }) => markup`<li>${message}</li>`)}</ul></section>`;
  return markup`<article id="group-${index + 1}">${name !== undefined && markup`<h2 class="group">${name}</h2>`}
<section class="finding ${standing}"><p class="standing">${STANDINGS[standing]}</p>
<h${level} class="headline">${headline}</h${level}><p>${finding}</p>
${highlights.length > 0 && markup`<dl class="highlights">${highlights.map(highlightMarkup)}</dl>`}</section>
${sections.map((section) => sectionMarkup(section, level, drawn))}${assumptions.length > 0 && assumed}</article>\n`;
}

function highlightMarkup({ label, value, note }: Highlight): Markup {
  return markup`<div><dt>${label}</dt><dd class="value">${value}</dd>${note !== undefined && markup`<dd>${note}</dd>`}</div>`;
}
