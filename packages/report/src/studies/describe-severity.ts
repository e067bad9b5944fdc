import type { Refusal, Severity } from "@feedaudit/audit";
import { type Block, figure, paragraph, type Section, section, table } from "../document";
import { dotRow, pointAt } from "../figures/chart";
import { counted, estimated, percent, range, threePlaces } from "../format";
import type { RankStudy, Recovery } from "./rank-study";
import { extent } from "./settings";

function recoveryTable(heading: string, rows: Recovery[], varied: "severity" | "exploration"): Block {
  const cells = (fit: Severity | Refusal): string[] =>
    fit.status === "ok" ? [threePlaces(fit.estimate), range(fit.interval, threePlaces)] : ["refused", "-"];
  return table(
    [heading, "Likelihood", "95% interval", "Log-OLS", "95% interval"],
    rows.map((row) => [String(row[varied]), ...cells(row.likelihood), ...cells(row.logOls)]),
  );
}

export function describeRecovery({ feeds, bySeverity, byExploration }: RankStudy["recovery"]): Section[] {
  const fitted = bySeverity.flatMap(({ severity, likelihood: fit }) =>
    fit.status === "ok" ? pointAt(severity, fit) : [],
  );
  const truth = bySeverity.map(({ severity }) => ({ x: severity, y: severity }));
  const recovered = figure({
    name: "recovery",
    title: "Estimated against true severity",
    caption: `Each dot is the likelihood estimate from ${counted(feeds, "feed")} of a noisy ranker, and should sit on the dashed line. Its interval may be smaller than the dot.`,
    chart: {
      kind: "lines",
      x: { title: "True severity", ticks: truth.map(({ x }) => x) },
      y: { title: "Estimated severity" },
      series: [
        { name: "Estimate", only: "dots", points: fitted },
        { name: "Truth", only: "line", points: truth },
      ],
    },
  });
  const explored = figure({
    name: "exploration",
    title: "Exploration makes severity measurable",
    caption:
      "Exploration is the noise added to relevance before sorting. The less there is, the less items move and the wider " +
      "the interval. With none, the estimate is refused.",
    chart: {
      kind: "dots",
      x: { title: "Estimated severity, by likelihood" },
      rows: byExploration.map(({ exploration, likelihood: fit }) =>
        fit.status === "ok"
          ? dotRow(`Exploration ${exploration}`, fit)
          : { label: `Exploration ${exploration}`, values: [], ifEmpty: "refused" },
      ),
      markers: [{ axis: "x", value: byExploration[0].severity, label: "truth" }],
    },
  });
  return [
    section("Recovering a known severity", recovered, recoveryTable("True severity", bySeverity, "severity")),
    section(
      `Recovering a severity of ${byExploration[0].severity}, by exploration`,
      explored,
      recoveryTable("Exploration", byExploration, "exploration"),
    ),
  ];
}

export function describeWrongSeverity(panel: RankStudy["wrongSeverity"]): Section {
  const { draws, trueSeverity, trueCost, assumed } = panel;
  const { severity, atIntervalEnds } = panel.estimated;
  const points = assumed.map(({ severity, cost }) => ({ x: severity, y: cost ?? Number.NaN }));
  const costs = extent(
    atIntervalEnds.map(({ cost }) => cost ?? Number.NaN),
    percent,
  );
  const measured =
    severity.status === "ok"
      ? `Estimated, severity is ${estimated(severity, threePlaces)}; the ends of that interval give a cost of ${costs}, before the noise of the draws.`
      : `Severity could not be estimated. ${severity.message}`;
  return section(
    "The price of a wrong severity",
    figure({
      name: "wrong-severity",
      title: "One filter's cost, by assumed severity",
      caption: `The same ${counted(draws, "logged draw")}, valued by SNIPS under each assumption. Only near the true severity of ${trueSeverity} does the curve meet the true cost.`,
      chart: {
        kind: "lines",
        x: { title: "Assumed severity" },
        y: { title: "Estimated cost", unit: "percent", include: [0] },
        series: [{ name: "Cost", points }],
        markers: [{ axis: "y", value: trueCost, label: "true cost" }],
      },
    }),
    table(
      ["Assumed", ...points.map(({ x }) => String(x))],
      [["Cost", ...points.map(({ y }) => extent([y], percent))]],
    ),
    paragraph(
      `This diversity filter truly costs ${percent(trueCost)}, at a severity of ${trueSeverity}. ${measured}`,
    ),
  );
}
