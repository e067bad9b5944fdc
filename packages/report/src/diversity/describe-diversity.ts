import type {
  DiversityBasis,
  DiversityReport,
  DiversityResult,
  FeedDiversity,
  PooledDiversity,
  Refusal,
  Spread,
} from "@feedaudit/audit";
import { describeAttention, isForced } from "../audit/curves";
import {
  answerPart,
  type Block,
  type Document,
  detail,
  facts,
  type Part,
  paragraph,
  refusalPart,
  type Section,
  section,
  table,
  turned,
} from "../document";
import {
  counted,
  type Estimated,
  estimated,
  fixed,
  highlight,
  percent,
  type Some,
  those,
  threePlaces,
} from "../format";
import { describeFile, logDocument } from "../log-document";
import { describeViewpoints, howSure, whoIsBuried } from "./describe-viewpoints";
import { attentionFigure, boundsFigure, spreadFigure } from "./diversity-figures";

/** How diverse the served feeds looked, and how much of that reached their readers. */
export function describeDiversity(report: DiversityReport): Document {
  const describe = (result: DiversityResult): Part => {
    if (result.status === "ok") return "pooled" in result ? describePooled(result) : describeFeeds(result);
    return refusalPart("Diversity cannot be measured.", result);
  };
  const { written } = report;
  return logDocument(
    "Displayed and exposed diversity",
    report,
    describe,
    written && [["Under the floor", describeFile(written)]],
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

function describeBasis(result: DiversityBasis & { measure: string }): Section {
  const { measure, viewpointLabels, attention, deepestRank } = result;
  const named = viewpointLabels.slice(0, 8).join(", ") + (viewpointLabels.length > 8 ? " and others" : "");
  return section(
    "Measure",
    facts(
      ["Diversity", `${measure}, over ${counted(viewpointLabels.length, "viewpoint")}: ${named}`],
      attention && ["Attention", describeAttention(attention)],
    ),
    attention && attention.source !== "scrolled" && attentionFigure(attention, deepestRank),
  );
}

function whyNotExposed({ reason, message }: Refusal): string {
  return `Exposed diversity is missing (${reason}). ${message}`;
}

type Quantiles = Record<"mean" | "p10" | "median" | "p90", number>;

/** A column for displayed and one for exposed diversity. `more` names the figures that follow the quantiles. */
function spreadTable(
  more: Some<string>[],
  rows: Some<{ name: string; of: Quantiles; more: Some<string>[] }>[],
): Block {
  return turned(
    table(
      ["", "Mean", "10th percentile", "Median", "90th percentile", ...those(more)],
      those(rows).map(({ name, of, more }) => [
        name,
        ...[of.mean, of.p10, of.median, of.p90].map(threePlaces),
        ...those(more),
      ]),
    ),
  );
}

function describeSpread(result: FeedDiversity): Section {
  const { displayed, exposed, belowFloor, floor, feeds } = result;
  const row = (name: string, { mean, quantiles, effectiveViewpoints }: Spread, below?: number | null) => ({
    name,
    of: { mean, ...quantiles },
    more: [fixed(effectiveViewpoints, 1), typeof below === "number" && percent(below)],
  });
  return section(
    `Diversity of ${counted(feeds, "feed")}`,
    spreadFigure(result),
    spreadTable(
      ["Effective viewpoints", belowFloor && `Feeds under ${floor}`],
      [
        row("Displayed", displayed, belowFloor?.displayed),
        exposed.status === "ok" && row("Exposed", exposed, belowFloor?.exposed),
      ],
    ),
  );
}

function describeReaders({ byReader, floor }: FeedDiversity): Some<Section> {
  if (!byReader) return undefined;
  const { readers, sampled, displayed, exposed } = byReader;
  const rows = Object.entries({ Displayed: displayed, Exposed: exposed }).map(
    ([name, of]) => of && { name, of, more: [of.belowFloor !== undefined && percent(of.belowFloor)] },
  );
  const meaning =
    "All of a reader's feeds are taken together here. Narrow feeds can add up to a varied diet; a low figure means that they did not, or that the reader had few. The figures describe these readers, and have no interval.";
  return section(
    `Diversity for ${sampled < 1 ? "a random " : ""}${counted(readers, "reader")}`,
    detail(paragraph(meaning)),
    spreadTable([floor !== undefined && `Readers under ${floor}`], rows),
  );
}

function describeFeeds(result: FeedDiversity): Part {
  const { displayed, exposed, randomOrder, attention, assumptions } = result;
  return answerPart({
    forced: isForced(attention),
    headline: headline(result),
    finding: [howSure(result), summarise(result)],
    highlights: [
      highlight("Displayed diversity", meanOf(displayed), threePlaces),
      exposed.status === "ok" && highlight("Exposed diversity", meanOf(exposed), threePlaces),
      randomOrder && highlight("Burial beyond a random order", excessOf(randomOrder), threePlaces),
    ],
    sections: [
      describeViewpoints(result),
      describeSpread(result),
      describeReaders(result),
      describeBasis(result),
    ],
    assumptions,
  });
}

function meanOf({ mean, interval }: Spread): Estimated {
  return { estimate: mean, interval };
}

function excessOf({ excess, excessInterval }: NonNullable<FeedDiversity["randomOrder"]>): Estimated {
  return { estimate: excess, interval: excessInterval };
}

function summarise(result: FeedDiversity): string {
  const { attention, randomOrder, displayed, exposed, burial, burialInterval, belowFloor, floor } = result;
  const mean = (spread: Spread): string => estimated(meanOf(spread), threePlaces);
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
      ? `. The gap, or burial, is ${estimated({ estimate: burial, interval: burialInterval }, threePlaces)}`
      : "";
  const asExposed = belowFloor
    ? `${underFloor}, and ${percent(belowFloor.exposed ?? Number.NaN)} as exposed.`
    : "";
  const byChance = randomOrder
    ? ` A random order would bury ${threePlaces(randomOrder.burial)}, so the order served adds ${estimated(excessOf(randomOrder), threePlaces)}.`
    : "";
  return `${shown} and expose ${mean(exposed)}${buried}.${byChance}${asExposed}`;
}

function describePooled(result: PooledDiversity & DiversityBasis): Part {
  const { displayed, exposed, message, assumptions } = result;
  const shown = `Pooled over feeds, displayed diversity is at most ${threePlaces(displayed.upperBound)}`;
  const finding =
    "upperBound" in exposed
      ? `${shown} and exposed diversity at most ${threePlaces(exposed.upperBound)}. ${message}`
      : `${shown}. ${message} ${whyNotExposed(exposed)}`;
  const bounds = {
    Displayed: displayed.upperBound,
    ...("upperBound" in exposed && { Exposed: exposed.upperBound }),
  };
  return answerPart({
    forced: isForced(result.attention),
    headline: "Counts give only an upper bound on diversity.",
    finding,
    sections: [section("Pooled diversity", boundsFigure(bounds)), describeBasis(result)],
    assumptions,
  });
}
