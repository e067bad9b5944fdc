import type { Document, Figure } from "../document";

/** A standalone SVG, and a file name for it that holds no text from the log. */
export interface RenderedFigure {
  fileName: string;
  svg: string;
}

export async function drawFigures({ parts }: Document): Promise<Map<Figure, RenderedFigure>> {
  const drawn = new Map<Figure, RenderedFigure>();
  for (const block of parts.flatMap(({ sections }) => sections).flatMap(({ blocks }) => blocks)) {
    if (block.kind !== "figure") continue;
    const { draw } = await import("./draw");
    drawn.set(block, { fileName: `${block.name}.svg`, svg: await draw(block) });
  }
  return drawn;
}

/** Every figure of a document, in the order of its page. The first call loads Vega. */
export async function renderFigures({ document }: { document: Document }): Promise<RenderedFigure[]> {
  return [...(await drawFigures(document)).values()];
}
