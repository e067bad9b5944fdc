import type { Config } from "vega-lite";

/** Narrow enough that a phone shows a figure's text at nearly full size. */
export const WIDTH = 400;
export const RIGHT_MARGIN = 22;
export const FONT_SIZE = 13;
export const INK = "#1b2430";
export const MUTED = "#525c69";
export const SHADE = "#dfe4ea";

/** Series differ in lightness, shape and dash as well as hue, so they survive greyscale and colour blindness. */
export const SERIES_STYLES = [
  { colour: "#0b4a82", shape: "circle", area: 60, dash: [1, 0] },
  { colour: "#d97700", shape: "square", area: 50, dash: [6, 3] },
  { colour: "#00806b", shape: "triangle-up", area: 90, dash: [2, 3] },
  { colour: "#b0609b", shape: "diamond", area: 90, dash: [9, 3, 2, 3] },
];

export type SeriesStyle = (typeof SERIES_STYLES)[number];

export const CONFIG: Config = {
  font: "Helvetica, Arial, sans-serif",
  background: "#ffffff",
  // The figure has one name and description; a label on each mark would drown them.
  aria: false,
  view: { stroke: null },
  text: { fontSize: FONT_SIZE, color: INK },
  axis: {
    labelFontSize: FONT_SIZE,
    labelColor: MUTED,
    labelPadding: 5,
    labelOverlap: "greedy",
    labelFlush: false,
    titleFontSize: FONT_SIZE,
    titleFontWeight: "normal",
    titleColor: MUTED,
    gridColor: "#e9ecf0",
    domainColor: "#98a2ae",
    tickColor: "#98a2ae",
  },
  axisX: { titlePadding: 8 },
  axisY: { domain: false, ticks: false, labelPadding: 9 },
};
