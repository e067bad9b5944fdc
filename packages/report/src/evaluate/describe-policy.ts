import type { Estimate, PolicyEvaluation } from "@feedaudit/offpolicy";
import { facts, type Part, table } from "../document";
import { count, counted, estimated, intervalName, percent, range, significant } from "../format";

export function describePolicy(result: PolicyEvaluation): Part {
  const { naive, ips, snips, clippedIps, cap, rows, effectiveSampleSize, largestWeight, largestWeightShare } =
    result;
  const row = (name: string, { estimate, interval }: Estimate): string[] => [
    name,
    significant(estimate),
    range(interval, significant),
  ];
  const estimates = table(
    ["", "Estimate", intervalName(ips.interval)],
    [
      row("As logged (naive)", naive),
      row("Target, IPS", ips),
      row("Target, SNIPS", snips),
      row(`Target, IPS clipped at ${cap} (a lower bound)`, clippedIps),
    ],
  );
  const weights = facts(
    ["Effective sample", `${count(effectiveSampleSize)} of ${counted(rows, "row")}`],
    [
      "Largest weight",
      `${significant(largestWeight, 3)}, which carries ${percent(largestWeightShare)} of the IPS estimate`,
    ],
    ["Mean weight", significant(result.meanWeight, 3)],
  );
  return {
    finding:
      `The target would have earned ${estimated(snips, significant)} per impression, by SNIPS. ` +
      `The logged policy earned ${significant(naive.estimate)}.`,
    refused: false,
    sections: [
      { heading: "Reward per impression", blocks: [estimates] },
      { heading: "Weights", blocks: [weights] },
    ],
    assumptions: result.assumptions,
  };
}
