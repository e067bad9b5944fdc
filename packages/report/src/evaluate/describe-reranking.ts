import type { ComparedRankers, Estimate, RankerResult } from "@feedaudit/audit";
import { exposureSource } from "../audit/curves";
import { modelName } from "../audit/describe-readers";
import {
  answerPart,
  type Block,
  detail,
  estimatesTable,
  type Fact,
  facts,
  type Part,
  paragraph,
  type Section,
  section,
  summary,
  table,
} from "../document";
import type { Axis } from "../figures/chart";
import {
  capitalised,
  counted,
  estimated,
  explained,
  fixed,
  highlight,
  percent,
  range,
  type Some,
  shortened,
  significant,
  threeDigits,
} from "../format";
import { asShare, change, gainOf } from "./changes";
import { describeQueries } from "./describe-queries";
import { nearScenarios, sensitivityFigure } from "./reranking-figures";
import { againstOneAnother, changesFigure, inQuotes, jointAssumptions, standings } from "./standings";

/** What the log's rows earn. */
export type Earned = "clicks" | "reward";

const SEVERITIES_SHOWN = [0.2, 0.5, 0.8, 1, 1.2, 1.5, 2];
const SERVED = "the served ranking";
const DCG =
  "DCG scores how high the items that appeal are placed, with position bias taken out of their appeal.";

const dcgChange = ({ dcg }: RankerResult): Estimate => asShare(dcg.difference, dcg.logged.estimate);

function basisOf(result: RankerResult): Fact {
  if (result.exposureSource === "posited") return ["Exposure", "assumed, not estimated"];
  const source =
    result.exposureSource === "reader-model"
      ? `depends on the rows above, so from ${modelName(result.readers)}`
      : exposureSource({ source: result.exposureSource });
  const saved = result.assumptions.some(({ code }) => code === "saved-exposure") ? ", in a saved audit" : "";
  return ["Exposure", `${source}${saved}; its uncertainty is in the intervals`];
}

/** How a target's rows differ from those served. */
function gapsOf({ notShown, unserved, assumptions }: RankerResult): Fact[] {
  const unscored = assumptions.find(({ code }) => code === "unscored-rows");
  const blank = notShown.blankFeeds > 0 ? `, which leaves ${counted(notShown.blankFeeds, "feed")} blank` : "";
  return facts(
    unscored && ["Not scored", unscored.message],
    notShown.rows > 0 && [
      "Not shown",
      `${percent(notShown.share)} of the served rows have no place in it${blank}`,
    ],
    unserved.slots > 0 && [
      "Never served",
      `${percent(unserved.share)} of its slots hold an item that their feed did not. The estimate gives those nothing, and the interval allows them the most that they could earn`,
    ],
  ).facts;
}

function summarise(result: RankerResult, earned: Earned): string {
  const { logged, target, unit, uncovered } = result;
  const leftOut =
    uncovered.feeds > 0
      ? ` That leaves out ${counted(uncovered.feeds, unit)} (${percent(uncovered.share)}) that a candidate does not cover.`
      : "";
  const floor = result.unserved.slots > 0 ? " That counts nothing for items that were never served." : "";
  return (
    `${earned} per ${unit} would have gone from ${threeDigits(logged.estimate)} to ${threeDigits(target.estimate)}: ` +
    `a change of ${estimated(gainOf(result), change)}.${floor}${leftOut}`
  );
}

/** What must be read before the figures. */
function doubtIn({ assumptions }: RankerResult): string | undefined {
  return assumptions.find(({ code }) => code === "steeper-than-clicks")?.message;
}

function gainsFigure(targets: (RankerResult & { name: string })[], earned: Earned): Block {
  const x: Axis = { title: `Change in ${earned}`, unit: "percent" };
  return changesFigure(
    { name: "estimates", title: "Against the served ranking", noun: "ranking", x },
    targets.map((target) => [target.name, gainOf(target)]),
  );
}

function overFeeds({ feeds, unit }: RankerResult, earned: Earned): string {
  return `${capitalised(earned)} per ${unit}, over ${counted(feeds, unit)}`;
}

export function describeReranking(result: RankerResult, earned: Earned): Part {
  const { logged, target, dcg, unit, verdict, name } = result;
  const label = name === undefined ? "Re-ranked" : shortened(name, 30);
  const values = (served: Estimate, reranked: Estimate, gain: Estimate): Block => {
    const both = estimatesTable(["", "Estimate"], significant, [
      ["As served", served],
      [label, reranked],
    ]);
    both.rows.push(["Change", change(gain.estimate), range(gain.interval, change)]);
    return both;
  };
  const outcome = {
    better: `would have earned more ${earned} than ${SERVED}`,
    worse: `would have earned ${earned === "clicks" ? "fewer" : "less"} ${earned} than ${SERVED}`,
    inconclusive: `is not clearly better or worse than ${SERVED}`,
  }[verdict];
  return answerPart({
    forced: result.forced,
    headline: `${name === undefined ? "The new ranking" : inQuotes(name)} ${outcome}.`,
    finding: [doubtIn(result), capitalised(summarise(result, earned))],
    highlights: [
      highlight(`Change in ${earned}`, gainOf(result), change),
      highlight(`As served, per ${unit}`, logged, threeDigits),
      highlight(`${label}, per ${unit}`, target, threeDigits),
    ],
    sections: [
      section(
        overFeeds(result, earned),
        gainsFigure([{ ...result, name: label }], earned),
        values(logged, target, gainOf(result)),
        facts(basisOf(result), ...gapsOf(result)),
      ),
      section(
        `Debiased DCG per ${unit}`,
        values(dcg.logged, dcg.target, dcgChange(result)),
        detail(paragraph(DCG)),
      ),
      describeQueries(result),
      describeSensitivity(result, earned),
    ],
    assumptions: result.assumptions,
  });
}

export function describeRerankings({ targets, differences }: ComparedRankers, earned: Earned): Part {
  const judged = targets.filter((target) => target.status === "ok");
  const names = targets.map(({ name }) => name);
  const { leader = judged[0], headline } = standings({ names, judged }, differences, {
    incumbent: SERVED,
    several: "rankings",
  });
  const { logged, unit } = leader;
  const ranked = [...judged].sort((a, b) => a.cost.estimate - b.cost.estimate);
  const notes = facts(
    ["As served", estimated(logged, significant)],
    basisOf(leader),
    ...targets.flatMap((target): Fact[] => {
      const lines = target.status === "ok" ? gapsOf(target).map(([, text]) => text) : [explained(target)];
      return lines.length > 0 ? [[shortened(target.name, 20), lines.join(". ")]] : [];
    }),
  );
  const gains = estimatesTable(
    ["Ranking", "Change", "Verdict"],
    change,
    ranked.map((target) => [shortened(target.name, 30), gainOf(target), target.verdict]),
  );
  const dcgs = estimatesTable(
    ["Ranking", "Change"],
    change,
    ranked.map((target) => [shortened(target.name, 30), dcgChange(target)]),
  );
  const pairs = differences.map((each) => ({ ...each, ...asShare(each, logged.estimate) }));
  return answerPart({
    forced: judged.some(({ forced }) => forced),
    headline,
    finding: [doubtIn(leader), `With ${inQuotes(leader.name)}, ${summarise(leader, earned)}`],
    highlights: ranked
      .slice(0, 3)
      .map((target) =>
        highlight(`${shortened(target.name, 30)}: change in ${earned}`, gainOf(target), change),
      ),
    sections: [
      section(overFeeds(leader, earned), gainsFigure(ranked, earned), gains, notes),
      againstOneAnother(pairs, change, `Each change is a share of the ${earned} as served.`),
      section(`Debiased DCG per ${unit}`, dcgs, detail(paragraph(DCG))),
      describeQueries(leader),
      describeSensitivity(leader, earned),
    ],
    assumptions: jointAssumptions(judged),
  });
}

function describeSensitivity(result: RankerResult, earned: Earned): Some<Section> {
  const { bySeverity, verdictFlips, name } = result;
  if (bySeverity.length === 0) return undefined;
  const shown = nearScenarios(result).filter(({ severity }) => SEVERITIES_SHOWN.includes(severity));
  const inLine = table(
    ["Severity", ...shown.map(({ severity }) => fixed(severity, 1))],
    [["Change", ...shown.map((scenario) => change(gainOf(scenario).estimate))]],
  );
  const inFull = estimatesTable(
    ["Severity", "Change", "Verdict"],
    change,
    shown.map((scenario) => [fixed(scenario.severity, 1), gainOf(scenario), scenario.verdict]),
  );
  const last = bySeverity[bySeverity.length - 1];
  const flips = verdictFlips.map(({ severity, from, to }) => `from ${from} to ${to} at ${fixed(severity)}`);
  const sentence =
    flips.length === 0
      ? `The verdict is "${last.verdict}" at every severity above 0, up to ${last.severity}.`
      : `As severity rises, the verdict turns ${flips.join(", then ")}.`;
  const heading = `${name === undefined ? "Under" : `${inQuotes(name)} under`} other severities`;
  return section(
    heading,
    sensitivityFigure(result, earned),
    summary(inLine),
    detail(inFull),
    paragraph(sentence),
  );
}
