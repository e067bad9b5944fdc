import type { BaselineName } from "@feedaudit/audit";
import { figure, paragraph, type Section, section, table } from "../document";
import { percent } from "../format";
import { certifiedGap } from "../rank/describe-rank";
import type { BaselineRow } from "./rank-study";
import { extent, groupBy, MEASURE_NAMES, sizeOf } from "./settings";

const NAMES: Record<BaselineName, string> = {
  mmr: "MMR",
  "round-robin": "Round robin",
  popularity: "Popularity",
  random: "Random",
};
const BASELINES = Object.entries(NAMES) as [BaselineName, string][];

/** NaN where no setting of the baseline meets the floor. */
function lossOf({ baselines }: BaselineRow, name: BaselineName): number {
  const tuned = baselines.find(({ baseline }) => baseline === name);
  return (tuned?.status === "ok" ? tuned.loss : null) ?? Number.NaN;
}

export function describeBaselines(rows: BaselineRow[]): Section[] {
  const method = paragraph(
    "Each baseline takes the setting that earns most while meeting a floor on exposed diversity; a dash means that none does. " +
      "MMR is maximal marginal relevance, and random order is the best of many draws.",
  );
  return groupBy(rows, (row) => `${sizeOf(row)}, ${MEASURE_NAMES[row.measure]}`).map(([name, own], index) =>
    section(
      `What tuned baselines lose at ${name}`,
      index === 0 && method,
      figure({
        name: `baselines-${own[0].slots}-${own[0].measure}`,
        title: `Tuned baselines, ${name}`,
        caption:
          "Engagement lost against the best feed that meets the same floor. A line ends where no setting of its baseline meets the floor.",
        chart: {
          kind: "lines",
          x: { title: "Floor on exposed diversity", ticks: own.map(({ floor }) => floor) },
          y: { title: "Share of engagement lost", unit: "percent", include: [0] },
          series: BASELINES.map(([baseline, label]) => ({
            name: label,
            points: own.map((row) => ({ x: row.floor, y: lossOf(row, baseline) })),
          })),
        },
      }),
      table(
        ["Floor", ...Object.values(NAMES)],
        own.map((row) => [
          String(row.floor),
          ...BASELINES.map(([baseline]) => extent([lossOf(row, baseline)], percent)),
        ]),
      ),
      paragraph(describeProofs(own)),
    ),
  );
}

function describeProofs(rows: BaselineRow[]): string {
  const gaps = rows.flatMap(({ best }) => (best.status === "ok" && !best.optimal ? best.gap : []));
  if (gaps.length === 0) return "Each loss is against a proven optimum.";
  return `Each loss is against a feed within ${certifiedGap(Math.max(...gaps))} of the optimum, so may be that much higher.`;
}

/** Each baseline's range of losses over some rows, and how often it missed the floor. */
export function summariseBaselines(rows: BaselineRow[]): string {
  const ranges = BASELINES.map(([baseline, label]) => {
    const losses = rows.map((row) => lossOf(row, baseline));
    const missed = losses.filter(Number.isNaN).length;
    const name = baseline === "mmr" ? label : label.toLowerCase();
    return `${name} ${extent(losses, percent)}${missed > 0 ? ` (missing ${missed} of ${losses.length} floors)` : ""}`;
  });
  return ranges.join(", ");
}
