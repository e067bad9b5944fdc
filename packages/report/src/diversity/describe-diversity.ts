import type { Assumption, Refusal } from "@feedaudit/logs";
import type { Exposure } from "@feedaudit/offpolicy";
import type { PooledDiversity, ServedDiversityResult, Spread } from "@feedaudit/ranking";
import { exposureSource } from "../audit/describe-curves";
import { type Document, facts, type Part, type Section, table } from "../document";
import { counted, estimated, fixed, percent } from "../format";
import { type LogReport, logDocument } from "../log-document";

/** Where the attention of each rank came from. */
export type Attention =
  { source: "posited"; severity: number } | Pick<Exposure, "source" | "curve" | "forced">;

interface Basis {
  viewpointLabels: string[];
  /** Absent when the log gives no exposure. */
  attention?: Attention;
  assumptions: Assumption[];
}

/** What `feedaudit diversity` finds on one log: feed by feed from rows, or a pooled bound from counts. */
export type DiversityResult = ((ServedDiversityResult | PooledDiversity) & Basis) | Refusal;

const decimals = (value: number): string => fixed(value, 3);

/** How diverse the served feeds looked, and how much of that reached their readers. */
export function describeDiversity(report: LogReport<DiversityResult>): Document {
  return logDocument<DiversityResult>("Displayed and exposed diversity", report, (result) => {
    if (result.status === "ok") return "pooled" in result ? describePooled(result) : describeFeeds(result);
    const finding = `Diversity cannot be measured (${result.reason}). ${result.message}`;
    return { finding, refused: true, sections: [], assumptions: [] };
  });
}

function describeBasis({ measure, viewpointLabels, attention }: Basis & { measure: string }): Section {
  const named = viewpointLabels.slice(0, 8).join(", ") + (viewpointLabels.length > 8 ? " and others" : "");
  const weights =
    attention?.source === "posited"
      ? `assumed to fall as rank^-${attention.severity}`
      : attention && exposureSource(attention);
  return {
    heading: "Measure",
    blocks: [
      facts(
        ["Diversity", `${measure}, over ${counted(viewpointLabels.length, "viewpoint")}: ${named}`],
        weights !== undefined && ["Attention", weights],
      ),
    ],
  };
}

function forcedWarning({ attention }: Basis): string {
  return attention && "forced" in attention && attention.forced
    ? "Exposure was forced past a failed check, so is not to be trusted. "
    : "";
}

function whyNotExposed({ reason, message }: Refusal): string {
  return `Exposed diversity is missing (${reason}). ${message} To assume how attention falls instead, pass --severity.`;
}

function describeFeeds(result: ServedDiversityResult & Basis): Part {
  const { displayed, exposed, belowFloor, floor, feeds, assumptions } = result;
  const row = (
    name: string,
    { mean, quantiles, effectiveViewpoints }: Spread,
    below?: number | null,
  ): string[] => [
    name,
    ...[mean, quantiles.p10, quantiles.median, quantiles.p90].map(decimals),
    fixed(effectiveViewpoints, 1),
    ...(typeof below === "number" ? [percent(below)] : []),
  ];
  const spread = table(
    [
      "",
      "Mean",
      "Lowest 10%",
      "Median",
      "Highest 10%",
      "Effective viewpoints",
      ...(belowFloor ? [`Under ${floor}`] : []),
    ],
    [
      row("Displayed", displayed, belowFloor?.displayed),
      ...(exposed.status === "ok" ? [row("Exposed", exposed, belowFloor?.exposed)] : []),
    ],
  );
  return {
    finding: forcedWarning(result) + summarise(result),
    refused: false,
    sections: [
      describeBasis(result),
      { heading: `Diversity of ${counted(feeds, "feed")}`, blocks: [spread] },
    ],
    assumptions,
  };
}

function summarise({
  displayed,
  exposed,
  burial,
  burialInterval,
  belowFloor,
  floor,
}: ServedDiversityResult): string {
  const mean = ({ mean, interval }: Spread): string => estimated({ estimate: mean, interval }, decimals);
  const shown = `Feeds display a mean diversity of ${mean(displayed)}`;
  const underFloor = belowFloor
    ? ` ${percent(belowFloor.displayed)} of them are under the floor of ${floor} as displayed`
    : "";
  if (exposed.status === "refused")
    return `${shown}.${underFloor && `${underFloor}.`} ${whyNotExposed(exposed)}`;
  const buried =
    burial !== null && burialInterval
      ? `, a burial of ${estimated({ estimate: burial, interval: burialInterval }, decimals)}`
      : "";
  const asExposed = belowFloor
    ? `${underFloor}, and ${percent(belowFloor.exposed ?? Number.NaN)} as exposed.`
    : "";
  return `${shown} and expose ${mean(exposed)}${buried}.${asExposed}`;
}

function describePooled(result: PooledDiversity & Basis): Part {
  const { displayed, exposed, message, assumptions } = result;
  const shown = `Pooled over feeds, displayed diversity is at most ${decimals(displayed.upperBound)}`;
  const finding =
    "upperBound" in exposed
      ? `${shown} and exposed diversity at most ${decimals(exposed.upperBound)}. ${message}`
      : `${shown}. ${message} ${whyNotExposed(exposed)}`;
  return {
    finding: forcedWarning(result) + finding,
    refused: false,
    sections: [describeBasis(result)],
    assumptions,
  };
}
