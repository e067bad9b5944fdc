import type { Document, Part } from "../document";
import { drawFigures } from "../figures/render-figures";
import type { Highlight } from "../format";
import { type Drawn, heading, keepFlagsWhole, sectionMarkup } from "./blocks";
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
${parts.map((part) => partMarkup(part, drawn))}</main>
${provenanceMarkup(document, provenance)}
</body>
</html>
`.source;
}

function partMarkup(part: Part, drawn: Drawn): Markup {
  const { standing, headline, finding, highlights = [], sections, assumptions } = part;
  const assumed = markup`<section>${heading("What this assumes")}<p>The data cannot show these, and the finding rests on them.</p>
<ul>${assumptions.map(({ message }) => markup`<li>${message}</li>`)}</ul></section>`;
  return markup`<article>
<section class="finding ${standing}"><p class="standing">${STANDINGS[standing]}</p>
<h2 class="headline">${headline}</h2><p>${keepFlagsWhole(finding)}</p>
${highlights.length > 0 && markup`<dl class="highlights">${highlights.map(highlightMarkup)}</dl>`}</section>
${sections.map((section) => sectionMarkup(section, drawn))}${assumptions.length > 0 && assumed}</article>\n`;
}

function highlightMarkup({ label, value, note }: Highlight): Markup {
  return markup`<div><dt>${label}</dt><dd class="value">${value}</dd>${note !== undefined && markup`<dd>${note}</dd>`}</div>`;
}
