import type { Estimate, PolicyResult } from "@feedaudit/audit";
import { type Block, figure } from "../document";
import { count, intervalName, percent } from "../format";

const dot = (label: string, { estimate, interval }: Estimate) => ({ label, values: [estimate], interval });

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
      rows: [dot("Logged policy", logged), dot("New policy", target)],
    },
  });
}

export function differencesFigure(targets: (PolicyResult & { name: string })[]): Block {
  return figure({
    name: "differences",
    title: "Each policy against the logged one",
    caption:
      `Each change with its ${intervalName(targets[0].difference.interval)}. Right of the dashed line a policy gains, and left of it, ` +
      "it loses. One whose interval crosses the line may do either.",
    chart: {
      kind: "dots",
      x: { title: "Change in reward per impression" },
      rows: targets.map(({ name, difference }) => dot(name, difference)),
      markers: [{ axis: "x", value: 0, label: "" }],
    },
  });
}

export function weightsFigure({ weightSpread, rows, cap }: PolicyResult): Block[] {
  const positive = weightSpread.filter(({ low, high }) => low > 0 && Number.isFinite(high));
  const undrawn = rows - positive.reduce((sum, band) => sum + band.rows, 0);
  if (positive.length === 0) return [];
  const bins = positive.map((band) => ({ low: band.low, high: band.high, height: band.rows / rows }));
  return [
    figure({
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
    }),
  ];
}
