import type { Histogram } from "./chart";
import { type Key, type Layer, markerLayers, type Plot, position } from "./layers";
import { SERIES_STYLES } from "./style";

const [OUTLINE] = SERIES_STYLES;
const FILL = { ...SERIES_STYLES[1], colour: "#f0b35e" };

export function plotHistogram({ x, y, series, markers = [] }: Histogram): Plot {
  const bins = series.flatMap((each) => each.bins);
  const edges = [...bins.flatMap(({ low, high }) => [low, high]), ...markers.map(({ value }) => value)];
  const across = position("low", x, edges, true);
  const up = position("height", y, [0, ...bins.map(({ height }) => height)], false);
  const [filled, outlined] = series;
  const bars: Layer = {
    data: { values: filled.bins },
    mark: { type: "rect", color: outlined ? FILL.colour : OUTLINE.colour, stroke: "#ffffff" },
    encoding: { x: across, x2: { field: "high" }, y: up, y2: { datum: 0 } },
  };
  const outline = (outlined?.bins ?? []).flatMap(({ low, high, height }) => [
    { low, height },
    { low: high, height },
  ]);
  const steps: Layer = {
    data: { values: outline.map((corner, order) => ({ ...corner, order })) },
    mark: { type: "line", color: OUTLINE.colour, strokeWidth: 2 },
    encoding: { x: across, y: up, order: { field: "order" } },
  };
  const keys: Key[] = outlined
    ? [
        { name: filled.name, style: FILL, symbols: ["fill"] },
        { name: outlined.name, style: OUTLINE, symbols: ["line"] },
      ]
    : [];
  return {
    layers: [bars, steps, ...markers.flatMap(markerLayers)],
    height: 180,
    margin: { left: 52, bottom: 48 },
    keys,
    yTitle: y.title,
  };
}
