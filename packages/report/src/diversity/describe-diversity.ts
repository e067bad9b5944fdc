import type {
  Attention,
  DiversityBasis,
  DiversityReport,
  DiversityResult,
  FeedDiversity,
  Interval,
  PooledDiversity,
  Refusal,
  Spread,
} from "@feedaudit/audit";
import { exposureSource } from "../audit/curves";
import { describeGuarded } from "../describe-written";
import {
  type Document,
  FORCED,
  facts,
  type Part,
  refusalPart,
  type Section,
  table,
  turned,
} from "../document";
import { counted, estimated, fixed, highlight, percent } from "../format";
import { logDocument } from "../log-document";
import { describeReaders } from "./describe-readers";
import { describeViewpoints, howSure, whoIsBuried } from "./describe-viewpoints";
import { attentionFigure, boundsFigure, spreadFigure } from "./diversity-figures";

const decimals = (value: number): string => fixed(value, 3);

/** How diverse the served feeds looked, and how much of that reached their readers. */
export function describeDiversity(report: DiversityReport): Document {
  const document = logDocument<DiversityResult>("Displayed and exposed diversity", report, (result) => {
    if (result.status === "ok") return "pooled" in result ? describePooled(result) : describeFeeds(result);
    return refusalPart("Diversity cannot be measured.", result);
  });
  if (!report.written) return document;
  const { path, rows, guardedCells } = report.written;
  const written = facts([
    "Under the floor",
    `${path} (${counted(rows, "row")}).${guardedCells ? ` ${describeGuarded(guardedCells)}` : ""}`,
  ]);
  return { ...document, input: [...document.input, { heading: "Written", blocks: [written] }] };
}

const PERIODS = {
  shared: "; one curve for all periods, since the log does not show that it changed",
  changed: "; this period's own curve, since the log shows that it changed",
};

function describeAttention(attention: Attention): string {
  if (attention.source === "posited") return `assumed to fall as rank^-${attention.severity}`;
  if (attention.source === "scrolled") return "equal for every row that the reader scrolled to";
  return (
    exposureSource(attention) +
    (attention.saved ? ", in a saved audit" : "") +
    (attention.periods ? PERIODS[attention.periods] : "")
  );
}

function headline(result: FeedDiversity): string {
  const { displayed, exposed, attention, viewpoints } = result;
  const shown = `the equivalent of ${fixed(displayed.effectiveViewpoints, 1)} viewpoints out of ${viewpoints}`;
  if (attention?.source === "scrolled") return `In a feed, a reader sees ${shown}.`;
  if (exposed.status === "refused") return `${whoIsBuried(result)} A feed displays ${shown}.`;
  const premise = attention?.source === "posited" ? `At an assumed severity of ${attention.severity}: ` : "";
  return `${premise}${whoIsBuried(result)} A feed displays ${shown}, and exposes ${fixed(exposed.effectiveViewpoints, 1)}.`;
}

function describeBasis({
  measure,
  viewpointLabels,
  attention,
  deepestRank,
}: DiversityBasis & { measure: string }): Section {
  const named = viewpointLabels.slice(0, 8).join(", ") + (viewpointLabels.length > 8 ? " and others" : "");
  return {
    heading: "Measure",
    blocks: [
      facts(
        ["Diversity", `${measure}, over ${counted(viewpointLabels.length, "viewpoint")}: ${named}`],
        attention && ["Attention", describeAttention(attention)],
      ),
      ...(attention && attention.source !== "scrolled" ? [attentionFigure(attention, deepestRank)] : []),
    ],
  };
}

function markIfForced(finding: string, { attention }: DiversityBasis): Pick<Part, "standing" | "finding"> {
  const forced = attention && "forced" in attention && attention.forced;
  return forced ? { standing: "forced", finding: `${FORCED} ${finding}` } : { standing: "answer", finding };
}

function whyNotExposed({ reason, message }: Refusal): string {
  return `Exposed diversity is missing (${reason}). ${message}`;
}

function describeFeeds(result: FeedDiversity): Part {
  const { displayed, exposed, belowFloor, floor, feeds, randomOrder, assumptions } = result;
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
      "10th percentile",
      "Median",
      "90th percentile",
      "Effective viewpoints",
      ...(belowFloor ? [`Feeds under ${floor}`] : []),
    ],
    [
      row("Displayed", displayed, belowFloor?.displayed),
      ...(exposed.status === "ok" ? [row("Exposed", exposed, belowFloor?.exposed)] : []),
    ],
  );
  return {
    ...markIfForced(howSure(result) + summarise(result), result),
    headline: headline(result),
    highlights: [
      highlight("Displayed diversity", meanOf(displayed), decimals),
      ...(exposed.status === "ok" ? [highlight("Exposed diversity", meanOf(exposed), decimals)] : []),
      ...(randomOrder ? [highlight("Burial beyond a random order", excessOf(randomOrder), decimals)] : []),
    ],
    sections: [
      describeViewpoints(result),
      { heading: `Diversity of ${counted(feeds, "feed")}`, blocks: [spreadFigure(result), turned(spread)] },
      ...describeReaders(result),
      describeBasis(result),
    ],
    assumptions,
  };
}

function meanOf({ mean, interval }: Spread): { estimate: number; interval: Interval } {
  return { estimate: mean, interval };
}

function excessOf({ excess, excessInterval }: NonNullable<FeedDiversity["randomOrder"]>): {
  estimate: number;
  interval: Interval;
} {
  return { estimate: excess, interval: excessInterval };
}

function summarise({
  attention,
  randomOrder,
  displayed,
  exposed,
  burial,
  burialInterval,
  belowFloor,
  floor,
}: FeedDiversity): string {
  const mean = (spread: Spread): string => estimated(meanOf(spread), decimals);
  const shown = `Diversity runs from 0, a single viewpoint, to 1, the best mix. Feeds display a mean diversity of ${mean(displayed)}`;
  if (attention?.source === "scrolled") {
    const under = belowFloor
      ? ` ${percent(belowFloor.displayed)} of feeds are under the floor of ${floor}.`
      : "";
    return `The rows that readers scrolled to have a mean diversity of ${mean(displayed)}.${under} Burial needs the whole feeds, with the rows that nobody reached.`;
  }
  const underFloor = belowFloor
    ? ` ${percent(belowFloor.displayed)} of feeds are under the floor of ${floor} as displayed`
    : "";
  if (exposed.status === "refused")
    return `${shown}.${underFloor && `${underFloor}.`} ${whyNotExposed(exposed)}`;
  const buried =
    burial !== null && burialInterval
      ? `. The gap, or burial, is ${estimated({ estimate: burial, interval: burialInterval }, decimals)}`
      : "";
  const asExposed = belowFloor
    ? `${underFloor}, and ${percent(belowFloor.exposed ?? Number.NaN)} as exposed.`
    : "";
  const byChance = randomOrder
    ? ` A random order would bury ${decimals(randomOrder.burial)}, so the order served adds ${estimated(excessOf(randomOrder), decimals)}.`
    : "";
  return `${shown} and expose ${mean(exposed)}${buried}.${byChance}${asExposed}`;
}

function describePooled(result: PooledDiversity & DiversityBasis): Part {
  const { displayed, exposed, message, assumptions } = result;
  const shown = `Pooled over feeds, displayed diversity is at most ${decimals(displayed.upperBound)}`;
  const finding =
    "upperBound" in exposed
      ? `${shown} and exposed diversity at most ${decimals(exposed.upperBound)}. ${message}`
      : `${shown}. ${message} ${whyNotExposed(exposed)}`;
  const bounds = {
    Displayed: displayed.upperBound,
    ...("upperBound" in exposed && { Exposed: exposed.upperBound }),
  };
  return {
    ...markIfForced(finding, result),
    headline: "Counts give only an upper bound on diversity.",
    sections: [{ heading: "Pooled diversity", blocks: [boundsFigure(bounds)] }, describeBasis(result)],
    assumptions,
  };
}
