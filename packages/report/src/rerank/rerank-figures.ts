import type { FloorOutcome, FloorsResult } from "@feedaudit/audit";
import { type Block, figure } from "../document";
import { type Chart, dotRow, pointAt } from "../figures/chart";
import type { Some } from "../format";

function orders({ byScore, floors }: FloorsResult): (FloorOutcome & { label: string })[] {
  const floored = floors.map((outcome) => ({ ...outcome, label: `Floor ${outcome.floor}` }));
  return byScore ? [{ ...byScore, label: "By score" }, ...floored] : floored;
}

/** A frontier where there are several floors, and otherwise a row for each order. */
export function costFigure(result: FloorsResult): Some<Block> {
  const valued = orders(result).flatMap(({ cost, ...order }) =>
    cost.status === "ok" ? { ...order, cost } : [],
  );
  if (valued.length === 0) return undefined;
  const lost = { title: "Share of clicks lost", unit: "percent" as const };
  const points = valued.map(({ floor, cost }) => pointAt(floor, cost));
  const chart: Chart =
    result.floors.length > 1
      ? {
          kind: "lines",
          x: { title: "Floor on exposed diversity" },
          y: lost,
          series: [{ name: "Cost", points }],
          markers: [{ axis: "y", value: 0, label: "as served" }],
        }
      : {
          kind: "dots",
          x: lost,
          rows: valued.map(({ label, cost }) => dotRow(label, cost)),
          markers: [{ axis: "x", value: 0, label: "as served" }],
        };
  const caption =
    "The share of the log's clicks that each order would have lost, with its interval. Below zero is a gain.";
  return figure({ name: "cost", title: "What the floor costs in clicks", caption, chart });
}

export function diversityFigure(result: FloorsResult): Block {
  const all = [{ label: "As served", ...result.served }, ...orders(result)];
  return figure({
    name: "diversity",
    title: "Diversity before and after",
    caption:
      "The mean over feeds, weighted by attention, with its interval. It can stay under a floor, since reordering cannot add a " +
      "viewpoint that a feed lacks.",
    chart: {
      kind: "dots",
      x: { title: "Mean exposed diversity" },
      rows: all.map(({ label, exposed, interval }) => ({ label, values: [exposed], interval })),
    },
  });
}
