import type { Estimate, PolicyResult } from "@feedaudit/audit";
import { type Block, figure } from "../document";
import { dotRow } from "../figures/chart";
import { count, intervalName, percent, type Some } from "../format";

export function estimatesFigure(logged: Estimate, target: Estimate): Block {
  return figure({
    name: "estimates",
    title: "The new policy against the logged one",
    caption:
      `Each value with its ${intervalName(logged.interval)}. Both come from the same rows, so the change can be clear ` +
      "even where the intervals overlap: the verdict rests on the interval of the change.",
    chart: {
      kind: "dots",
      x: { title: "Reward per impression" },
      rows: [dotRow("Logged policy", logged), dotRow("New policy", target)],
    },
  });
}

export function weightsFigure({ weightSpread, rows, cap }: PolicyResult): Some<Block> {
  const positive = weightSpread.filter(({ low, high }) => low > 0 && Number.isFinite(high));
  const undrawn = rows - positive.reduce((sum, band) => sum + band.rows, 0);
  if (positive.length === 0) return undefined;
  const bins = positive.map((band) => ({ low: band.low, high: band.high, height: band.rows / rows }));
  return figure({
    name: "weights",
    title: "The spread of weights",
    caption:
      "A row's weight is how much likelier the new policy was to serve it than the logged one. Weights near 1 make " +
      "a steady estimate; a long tail to the right means that a few rows carry it." +
      (undrawn > 0 ? ` Not drawn: ${count(undrawn)} rows (${percent(undrawn / rows)}) that weigh 0.` : ""),
    chart: {
      kind: "histogram",
      x: { title: "Weight, log scale", scale: "log" },
      y: { title: "Share of rows", unit: "percent" },
      series: [{ name: "Rows", bins }],
      markers: [{ axis: "x", value: cap, label: "cap" }],
    },
  });
}
