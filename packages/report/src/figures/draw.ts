import type { TopLevelSpec } from "vega-lite";
import type { Figure } from "../document";
import { markup } from "../page/markup";
import type { Chart } from "./chart";
import { plotDots } from "./dots";
import { plotHistogram } from "./histogram";
import { dot, type Key, type Layer, label, type Plot, placed } from "./layers";
import { plotLines } from "./lines";
import { plotSlots } from "./slots";
import { CONFIG, MUTED, RIGHT_MARGIN, WIDTH } from "./style";

const EDGE = 12;
const LINE = 19;
const LONGEST_KEY_IN_HALF = 23;

/** A figure as a standalone SVG. Only this module loads Vega, and it is itself imported on demand. */
export async function draw(figure: Figure): Promise<string> {
  // Vega is an ES module that awaits as it loads, so the CommonJS build cannot require it.
  const [{ parse, View }, { compile }] = await Promise.all([import("vega"), import("vega-lite")]);
  const view = new View(parse(compile(specify(figure)).spec), { renderer: "none" });
  const svg = await view.toSVG().finally(() => view.finalize());
  const opening = markup` role="img"><title>${figure.title}</title><desc>${figure.caption}</desc>`;
  return tidy(svg).replace(">", () => opening.source);
}

/** Drops the roles of Vega's groups, which mean nothing inside one image, and the decimals that no screen shows. */
function tidy(svg: string): string {
  return svg
    .replace(/<g [^>]*>/g, (group) => group.replace(/ (class|role|aria-roledescription)="[^"]*"/g, ""))
    .replace(/<path [^>]*>/g, (path) => path.replace(/(\.\d{3})\d+/g, "$1"));
}

function plot(chart: Chart): Plot {
  switch (chart.kind) {
    case "lines":
      return plotLines(chart);
    case "dots":
      return plotDots(chart);
    case "histogram":
      return plotHistogram(chart);
    case "slots":
      return plotSlots(chart);
  }
}

/** Without a canvas Vega can only guess how wide text is, so the title and legend are placed here, on a fixed grid. */
function specify({ title, chart }: Figure): TopLevelSpec {
  const { layers, height, margin, keys, yTitle } = plot(chart);
  const columns = keys.every(({ name }) => name.length <= LONGEST_KEY_IN_HALF) ? 2 : 1;
  const legendTop = EDGE + LINE + 14;
  const hasTopLabel = "markers" in chart && chart.markers?.some(({ axis }) => axis === "x");
  const top =
    legendTop + LINE * Math.ceil(keys.length / columns) + (yTitle ? 26 : 0) + (hasTopLabel ? 14 : 0);
  const left = EDGE - margin.left;
  const heading = [
    label(title, { x: left, y: EDGE + 8 - top, fontSize: 15, fontWeight: "bold" }),
    ...keys.flatMap((key, index) =>
      keyLayers(
        key,
        left + (index % columns) * (WIDTH / 2 - EDGE),
        legendTop + Math.floor(index / columns) * LINE - top,
      ),
    ),
    ...(yTitle ? [label(yTitle, { x: left, y: hasTopLabel ? -32 : -20, color: MUTED })] : []),
  ];
  return {
    width: WIDTH - margin.left - RIGHT_MARGIN,
    height,
    autosize: "none",
    padding: { ...margin, top, right: RIGHT_MARGIN },
    config: CONFIG,
    layer: [...layers, ...heading],
  };
}

function keyLayers({ name, style, symbols }: Key, x: number, y: number): Layer[] {
  const { colour: color, dash: strokeDash } = style;
  const marks = {
    line: placed({ type: "rule", color, strokeDash, strokeWidth: 2 }, { x, x2: x + 26, y }),
    dots: placed(dot(style), { x: x + 13, y }),
    fill: placed({ type: "rect", color }, { x, x2: x + 26, y: y - 6, y2: y + 6 }),
  };
  return [...symbols.map((symbol) => marks[symbol]), label(name, { x: x + 32, y })];
}
