import type { ComparedTargets, Estimate, PolicyResult, Verdict } from "@feedaudit/audit";
import { answerPart, estimatesTable, facts, type Part, section, table } from "../document";
import {
  count,
  counted,
  estimated,
  explained,
  highlight,
  percent,
  range,
  shortened,
  significant,
  threeDigits,
} from "../format";
import { estimatesFigure, weightsFigure } from "./policy-figures";
import { againstOneAnother, changesFigure, inQuotes, jointAssumptions, standings } from "./standings";

const change = (value: number): string => `${value > 0 ? "+" : ""}${threeDigits(value)}`;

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
    "weights-far-from-one": `Its weights average ${threeDigits(meanWeight)} and should average 1: the propensities may be wrong${cause}. Check that both columns hold the chance of the logged choice.`,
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
    ? ` Its weights average ${threeDigits(result.meanWeight)} and should average 1, which widens that interval.`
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
  return `${threeDigits(largestWeight)}: one click there moves IPS by ${threeDigits(step)}${relative}${carried}`;
}

export function describePolicy(result: PolicyResult): Part {
  const { naive, ips, snips, clippedIps, doublyRobust, difference, rewardModel, doubts } = result;
  const { cap, rows, effectiveSampleSize } = result;
  const value = estimateOf(result);
  const values = estimatesTable(["", "Estimate"], significant, [
    ["Logged policy", naive],
    ["New policy", value],
  ]);
  values.rows.push(["Change", change(difference.estimate), range(difference.interval, change)]);
  const bySnips = doublyRobust ? "SNIPS, since the model does not narrow the change" : "SNIPS";
  const method = facts(
    ["Estimator", result.estimator === "snips" ? bySnips : "self-normalised doubly robust"],
    rewardModel && ["Reward model", doublyRobust ? MODELS[rewardModel] : "set aside, for the reason below"],
  );
  const others = estimatesTable(["", "Estimate"], significant, [
    ...Object.entries(doublyRobust ? { "Doubly robust": doublyRobust, SNIPS: snips } : {}),
    ["IPS", ips],
    [`IPS clipped at ${cap} (a lower bound)`, clippedIps],
  ]);
  const weights = facts(
    ["Effective sample", `${count(effectiveSampleSize)} of ${counted(rows, "row")}`],
    ["Largest weight", largestWeightEffect(result)],
    ["Mean weight", threeDigits(result.meanWeight)],
  );
  const figures = [
    highlight("Change per impression", difference, change),
    highlight("Logged policy", naive, threeDigits),
    highlight("New policy", value, threeDigits),
  ];
  const evidence = [
    { label: "Effective sample", value: count(effectiveSampleSize), note: `of ${counted(rows, "row")}` },
    { label: "Mean weight", value: threeDigits(result.meanWeight), note: "should be 1" },
  ];
  return {
    standing: "answer",
    headline: `${subject(result)} ${doubts.length > 0 ? "cannot be judged on this log." : OUTCOMES[result.verdict]}`,
    finding: summarise(result),
    highlights: doubts.length > 0 ? evidence : figures,
    sections: [
      section("Reward per impression", estimatesFigure(naive, value), values, method),
      section("The new policy by other estimators", others),
      section("Weights", weightsFigure(result), weights),
    ],
    assumptions: result.assumptions,
  };
}

export function describePolicies(result: ComparedTargets): Part {
  const { targets, differences } = result;
  const answered = targets.filter((target) => target.status === "ok");
  const [{ naive, rewardModel }] = answered;
  const judged = answered.filter(({ doubts }) => doubts.length === 0);
  const doubted = answered.flatMap((each) =>
    each.doubts.length > 0 ? `For ${inQuotes(each.name)}: ${doubtsOf(each)}` : [],
  );
  const { leader, headline } = standings({ names: targets.map(({ name }) => name), judged }, differences, {
    incumbent: "the logged policy",
    several: "policies",
  });
  const changes = changesFigure(
    {
      name: "differences",
      title: "Each policy against the logged one",
      noun: "policy",
      x: { title: "Change in reward per impression" },
    },
    answered.map(({ name, difference }) => [name, difference]),
  );
  const againstLogged = estimatesTable(
    ["Policy", "Change", "Verdict"],
    change,
    answered.map(({ name, difference, verdict }) => [shortened(name, 40), difference, verdict]),
  );
  const notes = facts(
    ["Logged policy", `earned ${estimated(naive, significant)}`],
    rewardModel && ["Reward model", MODELS[rewardModel]],
    ...targets.map(
      (target) => target.status === "refused" && ([shortened(target.name, 20), explained(target)] as const),
    ),
  );
  const weights = table(
    ["Policy", "Effective sample", "Mean weight", "Largest weight"],
    answered.map((each) => [
      shortened(each.name, 40),
      count(each.effectiveSampleSize),
      threeDigits(each.meanWeight),
      threeDigits(each.largestWeight),
    ]),
  );
  return answerPart({
    headline,
    finding: [leader && summarise(leader, subject(leader)), doubted],
    sections: [
      section("Reward per impression, against the logged policy", changes, againstLogged, notes),
      againstOneAnother(differences, change),
      section("Weights", weights),
    ],
    assumptions: jointAssumptions(answered).filter(({ code }) => code !== "clipped-lower-bound"),
  });
}
