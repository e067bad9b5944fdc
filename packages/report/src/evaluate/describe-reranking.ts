import type { Estimate, RerankingEvaluation } from "@feedaudit/offpolicy";
import { exposureSource } from "../audit/describe-curves";
import { facts, type Part, paragraph, type Section, table } from "../document";
import { counted, estimated, fixed, intervalName, percent, range, significant } from "../format";

const SEVERITIES_SHOWN = [0.2, 0.5, 0.8, 1, 1.2, 1.5, 2];

export function describeReranking(result: RerankingEvaluation): Part {
  const { logged, target, cost, unit, feeds, unserved, exposureSource: source } = result;
  const row = (name: string, { estimate, interval }: Estimate, write = significant): string[] => [
    name,
    write(estimate),
    range(interval, write),
  ];
  const values = table(
    ["", "Estimate", intervalName(cost.interval)],
    [row("As served", logged), row("Re-ranked", target), row("Cost (negative is a gain)", cost, percent)],
  );
  const basis = facts(
    [
      "Exposure",
      source === "posited"
        ? "assumed, not estimated"
        : `${exposureSource({ source })}; its uncertainty is in the intervals`,
    ],
    ["Never served", `${percent(unserved.share)} of the target's slots hold an item that their feed did not`],
  );
  return {
    finding: (result.forced ? "Forced past a failed check, so not to be trusted. " : "") + summarise(result),
    refused: false,
    sections: [
      { heading: `Reward per ${unit}, over ${counted(feeds, unit)}`, blocks: [values, basis] },
      describeSensitivity(result),
    ],
    assumptions: result.assumptions,
  };
}

function summarise({ verdict, cost }: RerankingEvaluation): string {
  if (verdict === "worse") return `The re-ranking is worse: it would have lost ${estimated(cost, percent)}.`;
  const { low, high, level } = cost.interval;
  const gain = { estimate: -cost.estimate, interval: { low: -high, high: -low, level } };
  if (verdict === "better")
    return `The re-ranking is better: it would have gained ${estimated(gain, percent)}.`;
  return `Inconclusive: the re-ranking would have changed the reward by ${estimated(gain, percent)}, so it may be better or worse.`;
}

function describeSensitivity({ bySeverity, verdictFlips }: RerankingEvaluation): Section {
  const shown = bySeverity.filter(({ severity }) => SEVERITIES_SHOWN.includes(severity));
  const costs = table(
    ["Severity", ...shown.map(({ severity }) => fixed(severity, 1))],
    [["Cost", ...shown.map(({ cost }) => percent(cost.estimate))]],
  );
  const last = bySeverity[bySeverity.length - 1];
  const flips = verdictFlips.map(({ severity, from, to }) => `from ${from} to ${to} at ${fixed(severity)}`);
  const sentence =
    flips.length === 0
      ? `The verdict is "${last.verdict}" at every severity above 0, up to ${last.severity}.`
      : `As severity rises, the verdict turns ${flips.join(", then ")}.`;
  return { heading: "Under other severities", blocks: [costs, paragraph(sentence)] };
}
