import type { LineChart, Point } from "./chart";
import {
  bandKey,
  bandLayer,
  dot,
  extremes,
  fits,
  type Key,
  type Layer,
  markerLayers,
  type Plot,
  position,
} from "./layers";
import { SERIES_STYLES } from "./style";

/** Past this, marks would merge: a line goes without them, and intervals become a ribbon. */
const MOST_MARKS = 30;

export function plotLines({ x, y, series, markers = [], band }: LineChart): Plot {
  const drawn = series.map(({ points }) => points.filter((point) => fits(point.x, x) && fits(point.y, y)));
  const all = drawn.flat();
  const marked = (axis: "x" | "y"): number[] =>
    markers.flatMap((marker) => (marker.axis === axis ? marker.value : []));
  const across = position("x", x, [...all.map((point) => point.x), ...marked("x")], true);
  const up = position(
    "y",
    y,
    [...reach(all, y.scale), ...marked("y"), ...(band ? [band.low, band.high] : [])],
    false,
  );

  const isDense = drawn.map((points) => points.length > MOST_MARKS);
  const symbols = series.map(({ only }, index): Key["symbols"] =>
    only ? [only] : isDense[index] ? ["line"] : ["line", "dots"],
  );

  const layers = drawn.map((points, index): Layer[] => {
    const style = SERIES_STYLES[index % SERIES_STYLES.length];
    const dense = isDense[index];
    const values = points.map(({ x, y: value, interval }) => ({
      x,
      y: value,
      // The scale holds an endless interval at the frame.
      low: Math.max(interval?.low ?? value, y.scale === "log" ? Number.MIN_VALUE : -Number.MAX_VALUE),
      high: Math.min(interval?.high ?? value, 1e300),
    }));
    const intervals: Layer = {
      data: { values },
      mark: { type: dense ? "area" : "rule", color: style.colour, opacity: dense ? 0.2 : 1 },
      encoding: { x: across, y: { ...up, field: "low" }, y2: { field: "high" } },
    };
    const line: Layer = {
      data: { values },
      mark: { type: "line", color: style.colour, strokeDash: style.dash, strokeWidth: dense ? 1.4 : 2 },
      encoding: { x: across, y: up },
    };
    const dots: Layer = {
      data: { values },
      mark: dot(style, dense ? 0.2 : 1),
      encoding: { x: across, y: up },
    };
    return [
      ...(points.some((point) => point.interval) ? [intervals] : []),
      ...symbols[index].map((symbol) => (symbol === "line" ? line : dots)),
    ];
  });

  const keys = series.map(
    ({ name }, index): Key => ({
      name,
      style: SERIES_STYLES[index % SERIES_STYLES.length],
      symbols: symbols[index],
    }),
  );
  return {
    // The first series matters most, so it is drawn last.
    layers: [
      ...(band ? [bandLayer("y", band)] : []),
      ...markers.flatMap(markerLayers),
      ...layers.reverse().flat(),
    ],
    height: 200,
    margin: { left: 52, bottom: 48 },
    keys: [...(keys.length > 1 || band ? keys : []), ...(band ? [bandKey(band)] : [])],
    yTitle: y.title,
  };
}

/** The values, and their intervals only so far, since one wide interval would flatten everything else. */
function reach(points: Point[], scale: string | undefined): number[] {
  const values = points.map(({ y }) => y);
  const [low, high] = extremes(values);
  const room = Math.max(high - low, Math.abs(high), Math.abs(low)) / 2;
  const [floor, ceiling] = scale === "log" ? [low / 2, high * 2] : [low - room, high + room];
  const ends = points.flatMap(({ interval }) =>
    interval ? [Math.max(interval.low, floor), Math.min(interval.high, ceiling)] : [],
  );
  return [...values, ...ends];
}
