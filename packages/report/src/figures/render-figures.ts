import type { Document, Figure } from "../document";

/** A log split into more groups than this has figures for the first ones only, which bounds the time and the size. */
export const MAX_PARTS_DRAWN = 24;

/** A standalone SVG, and a file name for it that holds no text from the log. */
export interface RenderedFigure {
  fileName: string;
  svg: string;
}

export async function drawFigures({ parts }: Document): Promise<Map<Figure, RenderedFigure>> {
  const drawn = new Map<Figure, RenderedFigure>();
  for (const [index, { name, sections }] of parts.slice(0, MAX_PARTS_DRAWN).entries()) {
    for (const block of sections.flatMap(({ blocks }) => blocks)) {
      if (block.kind !== "figure") continue;
      const { draw } = await import("./draw");
      const fileName = `${parts.length > 1 ? `group-${index + 1}-` : ""}${block.name}.svg`;
      drawn.set(block, { fileName, svg: await draw(block, name) });
    }
  }
  return drawn;
}

/** Every figure of a document, in the order of its page. The first call loads Vega. */
export async function renderFigures({ document }: { document: Document }): Promise<RenderedFigure[]> {
  return [...(await drawFigures(document)).values()];
}
