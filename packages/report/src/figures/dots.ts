import stringWidth from "fast-string-width";
import { shortened } from "../format";
import type { DotChart } from "./chart";
import {
  bandKey,
  bandLayer,
  dot,
  fits,
  type Key,
  type Layer,
  label,
  markerLayers,
  type Plot,
  position,
} from "./layers";
import { MUTED, SERIES_STYLES } from "./style";

const ROW_HEIGHT = 26;
const LONGEST_LABEL = 22;

export function plotDots({ x, series = [], rows, markers = [], band }: DotChart): Plot {
  const labels = rows.map((row) => shortened(row.label, LONGEST_LABEL));
  const left = 22 + 7.2 * Math.max(...labels.map((text) => stringWidth(text)));
  const middle = (row: number): number => (row + 0.5) * ROW_HEIGHT;
  const spans = rows.map(({ values, interval }, row) => {
    const ends = (interval ? [interval.low, interval.high] : values).filter((value) => fits(value, x));
    return { y: middle(row), low: Math.min(...ends), high: Math.max(...ends) };
  });
  const reached = [...spans, ...(band ? [band] : [])].flatMap(({ low, high }) => [low, high]);
  const across = position("x", x, [...reached, ...markers.map(({ value }) => value)], true);
  const down = { field: "y", type: "quantitative", scale: null, axis: null } as const;

  const dots = Array.from({ length: Math.max(1, series.length) }, (_, index): Layer => {
    const values = rows.map((row, at) => ({ x: row.values[index], y: middle(at) }));
    return {
      data: { values: values.filter((value) => fits(value.x, x)) },
      mark: dot(SERIES_STYLES[index], index === 0 ? 1.6 : 1.1),
      encoding: { x: across, y: down },
    };
  });
  const keys = series.map((name, index): Key => ({ name, style: SERIES_STYLES[index], symbols: ["dots"] }));
  return {
    layers: [
      ...(band ? [bandLayer("x", band)] : []),
      ...markers.flatMap(markerLayers),
      {
        data: { values: spans.filter(({ low, high }) => low <= high) },
        mark: { type: "rule", strokeWidth: 2, color: series.length > 1 ? MUTED : SERIES_STYLES[0].colour },
        encoding: { x: { ...across, field: "low" }, x2: { field: "high" }, y: down },
      },
      ...dots,
      ...rows.flatMap(({ ifEmpty }, row) =>
        ifEmpty && spans[row].low > spans[row].high
          ? label(ifEmpty, { x: 6, y: middle(row), color: MUTED, fontStyle: "italic" })
          : [],
      ),
      ...labels.map((text, row) => label(text, { x: -12, y: middle(row), align: "right" })),
    ],
    height: rows.length * ROW_HEIGHT,
    margin: { left, bottom: 48 },
    keys: [...keys, ...(band ? [bandKey(band)] : [])],
  };
}
