import type { ComparedTargets, Estimate, PolicyResult, Verdict } from "@feedaudit/audit";
import { type Block, facts, type Part, paragraph, table } from "../document";
import {
  count,
  counted,
  estimated,
  highlight,
  intervalName,
  percent,
  shortened,
  significant,
} from "../format";
import { differencesFigure, estimatesFigure, weightsFigure } from "./policy-figures";
import { HOLD_TOGETHER, inQuotes, jointAssumptions, row, standings } from "./standings";

const brief = (value: number): string => significant(value, 3);
const change = (value: number): string => `${value > 0 ? "+" : ""}${brief(value)}`;

function subject({ name }: { name?: string }): string {
  if (name === undefined) return "The new policy";
  return name === "uniform" ? "The uniform policy" : `The policy ${inQuotes(name)}`;
}

const OUTCOMES: Record<Verdict, string> = {
  better: "would have earned more than the logged one.",
  worse: "would have earned less than the logged one.",
  inconclusive: "is not clearly better or worse than the logged one.",
};

const MODELS = {
  given: "yours, from its columns",
  fitted: "fitted here on item, rank and any context, each row predicted from the others",
  "fitted-without-items":
    "fitted here on rank and any context. Items are left out, since a target's chance of one varies within a context; " +
    "add the columns that the target follows to the context",
};

const estimateOf = (result: PolicyResult): Estimate => result[result.estimator] ?? result.snips;

/** Why there is no verdict, and what would give one. */
function doubtsOf({ doubts, meanWeight, effectiveSampleSize, rows }: PolicyResult): string {
  const cause = meanWeight < 1 ? ", or the policy makes choices that the log never holds" : "";
  const words = {
    "weights-far-from-one": `Its weights average ${brief(meanWeight)} and should average 1: the propensities may be wrong${cause}. Check that both columns hold the chance of the logged choice.`,
    "few-effective-rows": `It rests on an effective sample of ${count(effectiveSampleSize)}, from ${counted(rows, "row")}. Log for longer, or with a policy closer to this one.`,
  };
  return doubts.map((doubt) => words[doubt]).join(" ");
}

function summarise(result: PolicyResult, named: string = "It"): string {
  const { difference, naive, doubts } = result;
  if (doubts.length > 0) return `${doubtsOf(result)} Until then, do not act on the figures below.`;
  const share = difference.estimate / naive.estimate;
  const relative = naive.interval.low > 0 ? `, or ${share > 0 ? "+" : ""}${percent(share)}` : "";
  const stray = result.assumptions.some(({ code }) => code === "weights-off-one")
    ? ` Its weights average ${brief(result.meanWeight)} and should average 1, which widens that interval.`
    : "";
  return (
    `${named} would have earned ${significant(estimateOf(result).estimate)} per impression, where the logged policy earned ` +
    `${significant(naive.estimate)}: a change of ${estimated(difference, change)}${relative}.${stray}`
  );
}

/** A heavy row that happened to earn nothing carries none of the estimate, and could still overturn it. */
function largestWeightEffect({ largestWeight, largestWeightShare, rows, ips }: PolicyResult): string {
  const step = largestWeight / rows;
  const relative = ips.estimate > 0 ? `, or ${percent(step / ips.estimate)}` : "";
  const carried = largestWeightShare > 0 ? `; such rows now carry ${percent(largestWeightShare)} of it` : "";
  return `${brief(largestWeight)}: one click there moves IPS by ${brief(step)}${relative}${carried}`;
}

export function describePolicy(result: PolicyResult): Part {
  const { naive, ips, snips, clippedIps, doublyRobust, difference, rewardModel, doubts } = result;
  const { cap, rows, effectiveSampleSize } = result;
  const value = estimateOf(result);
  const heading = ["", "Estimate", intervalName(ips.interval)];
  const values = table(heading, [
    row("Logged policy", naive, significant),
    row("New policy", value, significant),
    row("Change", difference, change),
  ]);
  const bySnips = doublyRobust ? "SNIPS, since the model does not narrow the change" : "SNIPS";
  const method = facts(
    ["Estimator", result.estimator === "snips" ? bySnips : "self-normalised doubly robust"],
    rewardModel && ["Reward model", doublyRobust ? MODELS[rewardModel] : "set aside, for the reason below"],
  );
  const others = table(heading, [
    ...(doublyRobust
      ? [row("Doubly robust", doublyRobust, significant), row("SNIPS", snips, significant)]
      : []),
    row("IPS", ips, significant),
    row(`IPS clipped at ${cap} (a lower bound)`, clippedIps, significant),
  ]);
  const weights = facts(
    ["Effective sample", `${count(effectiveSampleSize)} of ${counted(rows, "row")}`],
    ["Largest weight", largestWeightEffect(result)],
    ["Mean weight", brief(result.meanWeight)],
  );
  const figures = [
    highlight("Change per impression", difference, change),
    highlight("Logged policy", naive, brief),
    highlight("New policy", value, brief),
  ];
  const evidence = [
    { label: "Effective sample", value: count(effectiveSampleSize), note: `of ${counted(rows, "row")}` },
    { label: "Mean weight", value: brief(result.meanWeight), note: "should be 1" },
  ];
  return {
    standing: "answer",
    headline: `${subject(result)} ${doubts.length > 0 ? "cannot be judged on this log." : OUTCOMES[result.verdict]}`,
    finding: summarise(result),
    highlights: doubts.length > 0 ? evidence : figures,
    sections: [
      { heading: "Reward per impression", blocks: [estimatesFigure(naive, value), values, method] },
      { heading: "The new policy by other estimators", blocks: [others] },
      { heading: "Weights", blocks: [...weightsFigure(result), weights] },
    ],
    assumptions: result.assumptions,
  };
}

export function describePolicies(result: ComparedTargets): Part {
  const { targets, differences } = result;
  const answered = targets.filter((target) => target.status === "ok");
  const [{ naive, rewardModel }] = answered;
  const interval = intervalName(naive.interval);
  const judged = answered.filter(({ doubts }) => doubts.length === 0);
  const doubted = answered.flatMap((each) =>
    each.doubts.length > 0 ? `For ${inQuotes(each.name)}: ${doubtsOf(each)}` : [],
  );
  const { leader, headline } = standings({ names: targets.map(({ name }) => name), judged }, differences, {
    incumbent: "the logged policy",
    several: "policies",
  });
  const againstLogged = table(
    ["Policy", "Change", interval, "Verdict"],
    answered.map(({ name, difference, verdict }) => [
      ...row(shortened(name, 40), difference, change),
      verdict,
    ]),
  );
  const notes = facts(
    ["Logged policy", `earned ${estimated(naive, significant)}`],
    rewardModel && ["Reward model", MODELS[rewardModel]],
    ...targets.map(
      (target) =>
        target.status === "refused" &&
        ([shortened(target.name, 20), `${target.message} (${target.reason})`] as const),
    ),
  );
  const pairs: Block[] = [
    table(
      ["First against second", "Change", interval, "Verdict"],
      differences.map((each) => [
        ...row(`${shortened(each.a, 20)} vs ${shortened(each.b, 20)}`, each, change),
        each.verdict,
      ]),
    ),
    paragraph(HOLD_TOGETHER),
  ];
  const weights = table(
    ["Policy", "Effective sample", "Mean weight", "Largest weight"],
    answered.map((each) => [
      shortened(each.name, 40),
      count(each.effectiveSampleSize),
      brief(each.meanWeight),
      brief(each.largestWeight),
    ]),
  );
  return {
    standing: "answer",
    headline,
    finding: [leader ? summarise(leader, subject(leader)) : [], ...doubted].flat().join(" "),
    sections: [
      {
        heading: "Reward per impression, against the logged policy",
        blocks: [differencesFigure(answered), againstLogged, notes],
      },
      ...(differences.length > 0 ? [{ heading: "Against one another", blocks: pairs }] : []),
      { heading: "Weights", blocks: [weights] },
    ],
    assumptions: jointAssumptions(answered).filter(({ code }) => code !== "clipped-lower-bound"),
  };
}
