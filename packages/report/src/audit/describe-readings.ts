import type { AuditResult } from "@feedaudit/audit";
import { type Block, detail, figure, paragraph, type Section, section } from "../document";
import { estimated, type Some, those } from "../format";
import { curveSeries, curveTable, EXPOSURE_AXIS, rankAxis } from "./curves";

const READINGS = {
  budget: "If readers keep looking",
  cascade: "If readers stop looking",
  served: "If the platform set the length",
  scrolled: "If feeds end where readers stopped",
};

export function describeReadings({ readings, exposure, form, readers }: AuditResult): Some<Section> {
  if (readings === undefined) return undefined;
  const entries =
    "budget" in readings
      ? ([
          [READINGS.budget, readings.budget],
          [READINGS.cascade, readings.cascade],
        ] as const)
      : ([
          [READINGS.served, readings.served],
          [READINGS.scrolled, readings.scrolled],
        ] as const);
  const curves = entries.flatMap(([name, reading]) =>
    reading.status === "ok" ? [[name, reading.curve] as const] : [],
  );
  const outcomes = entries.flatMap(([name, reading]) => {
    if (reading.status === "refused") return `${name}, there is no estimate. ${reading.message}`;
    return "severity" in reading ? `${name}, severity is ${estimated(reading.severity)}.` : [];
  });
  // Beside a measured curve or a model of readers the readings are background, which the terminal has no room for.
  const isMeasured = exposure.status === "ok" && exposure.source === "displayed";
  const decider =
    "budget" in readings
      ? "A column that says which rows reached the screen would."
      : "Whoever logged it can say what ended each feed.";
  const both = figure({
    name: "readings",
    title: "Exposure under each explanation",
    caption:
      "Each curve would be right if its explanation were the true one, and clicks cannot choose between them. " +
      (isMeasured ? "The display column measures exposure without either." : decider),
    chart: {
      kind: "lines",
      x: rankAxis(curves.flatMap(([, curve]) => curve)),
      y: EXPOSURE_AXIS,
      series: curves.map(([name, curve]) => curveSeries(name, curve)),
    },
  });
  const keener =
    "Some readers are much keener than others here, which steepens the first reading. Take it as a bound.";
  const blocks = those<Block>([
    curves.length > 0 && [both, curveTable(Object.fromEntries(curves))],
    outcomes.map(paragraph),
    "budget" in readings && form.status === "ok" && form.verdict === "readers-differ" && paragraph(keener),
  ]);
  const isBackground = isMeasured || readers?.status === "ok";
  return section("Two readings of exposure", isBackground ? blocks.map(detail) : blocks);
}
