import type { Interval } from "@feedaudit/audit";
import type { Estimated } from "../format";

/** What a figure shows, as plain data. It costs next to nothing until it is drawn. */
export type Chart = LineChart | DotChart | Histogram | SlotChart;

export interface Axis {
  title: string;
  /** A `date` is in milliseconds since 1970. */
  unit?: "percent" | "whole" | "date";
  /** `symlog` is logarithmic on both sides of 0. */
  scale?: "log" | "symlog";
  /** Values that the axis must reach, whatever the data. */
  include?: number[];
  ticks?: number[];
}

/** A labelled line across the plot, at this value of an axis. */
export interface Marker {
  axis: "x" | "y";
  value: number;
  label: string;
}

/** A shaded range of the measured axis. */
export interface Band {
  low: number;
  high: number;
  label: string;
}

export interface Point {
  x: number;
  y: number;
  interval?: Pick<Interval, "low" | "high">;
}

export interface Series {
  name: string;
  points: Point[];
  /** A model is only a line, and measurements that are set against one are only dots. */
  only?: "line" | "dots";
}

export interface LineChart {
  kind: "lines";
  x: Axis;
  y: Axis;
  series: Series[];
  markers?: Marker[];
  band?: Band;
}

/** A row for each label, with a dot for each of its values. `series` names the values of a row, in order. */
export interface DotChart {
  kind: "dots";
  x: Axis;
  series?: string[];
  rows: { label: string; values: number[]; interval?: Point["interval"]; ifEmpty?: string }[];
  markers?: Marker[];
  band?: Band;
}

/** The first series is filled, and a second is drawn over it in outline. */
export interface Histogram {
  kind: "histogram";
  x: Axis;
  y: Axis;
  series: { name: string; bins: { low: number; high: number; height: number }[] }[];
  markers?: Marker[];
}

/** One feed twice: with equal slots, and with each as wide as its attention. `shade` runs from 0, light, to 1. */
export interface SlotChart {
  kind: "slots";
  slots: { label: string; attention: number; shade: number }[];
}

export function pointAt(x: number, { estimate, interval }: Estimated): Point {
  return { x, y: estimate, interval };
}

export function dotRow(label: string, { estimate, interval }: Estimated): DotChart["rows"][number] {
  return { label, values: [estimate], interval };
}

/** The values of z that a test at the 5% level does not reject. */
export const NO_REJECTION: Band = { low: -1.96, high: 1.96, label: "Not rejected at 5%" };

/** For z from near 0 to the hundreds. */
export const Z_AXIS: Axis = { title: "z, on a compressed scale", scale: "symlog", include: [-10, 10] };
