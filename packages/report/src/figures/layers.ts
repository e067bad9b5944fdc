import type { TopLevelSpec } from "vega-lite";
import { printable } from "../format";
import type { Axis, Band, Marker } from "./chart";
import { FONT_SIZE, INK, MUTED, type SeriesStyle, SHADE } from "./style";
import { logTicks, symlogTicks, wholeTicks } from "./ticks";

export type Layer = Extract<TopLevelSpec, { layer: unknown }>["layer"][number];
type Unit = Extract<Layer, { mark: unknown }>;
export type Mark = Extract<Unit["mark"], { type: unknown }>;
type Position = NonNullable<Unit["encoding"]>["x"] & NonNullable<Unit["encoding"]>["y"];

/** One entry of a legend. */
export interface Key {
  name: string;
  style: SeriesStyle;
  symbols: ("line" | "dots" | "fill")[];
}

/** A chart without its title and legend. Sizes are in pixels. */
export interface Plot {
  layers: Layer[];
  height: number;
  margin: { left: number; bottom: number };
  keys: Key[];
  /** Written level above the axis, where it is easier to read than turned on its side. */
  yTitle?: string;
}

/** A mark placed in pixels from the top left of the plot. */
export function placed(mark: Mark, pixels: { x: number; y: number; x2?: number; y2?: number }): Layer {
  const encoding = Object.entries(pixels).map(([channel, value]) => [channel, { value }]);
  return { data: { values: [{}] }, mark, encoding: Object.fromEntries(encoding) };
}

interface TextStyle {
  x: number;
  y: number;
  align?: "right";
  color?: string;
  fontSize?: number;
  fontStyle?: "italic";
  fontWeight?: "bold";
}

/** Text goes in as data, which Vega never evaluates. */
export function label(text: string, mark: TextStyle): Layer {
  return {
    data: { values: [{ text: printable(text) }] },
    mark: { type: "text", align: "left", baseline: "middle", ...mark },
    encoding: { text: { field: "text" } },
  };
}

export function dot({ colour, shape, area }: SeriesStyle, scale: number = 1): Mark {
  return { type: "point", shape, size: area * scale, filled: true, color: colour, opacity: 1 };
}

/** The scale and axis for a field, reaching every value. */
export function position(field: string, axis: Axis, values: number[], showsTitle: boolean): Position {
  const { title, unit, scale, include = [], ticks } = axis;
  const domain = domainOf(
    [...values, ...include, ...(ticks ?? [])].filter((value) => fits(value, axis)),
    axis,
  );
  const chosenTicks =
    ticks ??
    (scale
      ? { log: logTicks, symlog: symlogTicks }[scale](domain)
      : unit === "whole"
        ? wholeTicks(domain)
        : undefined);
  return {
    field,
    type: "quantitative",
    scale: {
      type: scale ?? "linear",
      domain,
      clamp: true,
      ...(scale !== "log" && { zero: false }),
      nice: !chosenTicks,
    },
    axis: {
      title: showsTitle ? title : null,
      // Written out, a label of six digits or more can run off the figure.
      format: unit === "percent" ? ".3~p" : domain[1] >= 100_000 ? "~s" : ",~r",
      ...(unit === "date" && { labelExpr: "utcFormat(datum.value, '%-d %b %y')", labelSeparation: 8 }),
      values: chosenTicks,
      tickCount: chosenTicks ? 100 : 5,
    },
  };
}

function domainOf(values: number[], { scale }: Axis): number[] {
  const [low, high] = values.length === 0 ? [1, 1] : extremes(values);
  if (low === high) return low === 0 ? [0, 1] : [low - Math.abs(low) / 2, high + Math.abs(high) / 2];
  // This scale has no round ends to grow to, and would leave the farthest dots on its edges.
  return scale === "symlog" ? [low - Math.abs(low) / 2, high + Math.abs(high) / 2] : [low, high];
}

export function extremes(values: number[]): [low: number, high: number] {
  return values.reduce(
    ([low, high], value) => [Math.min(low, value), Math.max(high, value)],
    [Infinity, -Infinity],
  );
}

export function fits(value: number, { scale }: Axis): boolean {
  return Number.isFinite(value) && (scale !== "log" || value > 0);
}

export function markerLayers({ axis, value, label: text }: Marker): Layer[] {
  const data = { values: [{ value, text: printable(text) }] };
  const at = { [axis]: { field: "value", type: "quantitative" } };
  const place: object = axis === "x" ? { y: -4, align: "center" } : { x: "width", dy: -4, align: "right" };
  return [
    { data, mark: { type: "rule", color: INK, strokeDash: [3, 3] }, encoding: at },
    {
      data,
      mark: { type: "text", baseline: "bottom", color: MUTED, fontSize: FONT_SIZE - 1, ...place },
      encoding: { ...at, text: { field: "text" } },
    },
  ];
}

export function bandLayer(axis: "x" | "y", { low, high }: Band): Layer {
  return {
    data: { values: [{ low, high }] },
    mark: { type: "rect", color: SHADE, stroke: SHADE },
    encoding: { [axis]: { field: "low", type: "quantitative" }, [`${axis}2`]: { field: "high" } },
  };
}

export function bandKey({ label: name }: Band): Key {
  return { name, style: { colour: SHADE, shape: "square", area: 0, dash: [] }, symbols: ["fill"] };
}
