import type { RankerResult } from "@feedaudit/audit";
import { type Block, figure } from "../document";
import { pointAt } from "../figures/chart";
import { gainOf } from "./changes";

/** The change grows without bound as severity rises, so the sweep is shown only while it is near the answer. */
export function nearScenarios({ bySeverity, cost }: RankerResult): RankerResult["bySeverity"] {
  const limit = Math.max(0.25, 3 * Math.abs(cost.estimate));
  const last = bySeverity.findLastIndex((scenario) => Math.abs(scenario.cost.estimate) <= limit);
  return bySeverity.slice(0, Math.max(5, last) + 1);
}

export function sensitivityFigure(result: RankerResult, earned: string): Block {
  const points = nearScenarios(result).map((scenario) => pointAt(scenario.severity, gainOf(scenario)));
  return figure({
    name: "cost-by-severity",
    title: "The change under other severities",
    caption:
      "Severity is how fast attention falls down the feed. Above the dashed line the new ranking gains, and below it, it " +
      "loses. The steeper the curve, the more the answer depends on getting severity right.",
    chart: {
      kind: "lines",
      x: { title: "Assumed severity" },
      y: { title: `Change in ${earned}`, unit: "percent" },
      series: [{ name: "Change", points }],
      markers: [{ axis: "y", value: 0, label: "" }],
    },
  });
}
