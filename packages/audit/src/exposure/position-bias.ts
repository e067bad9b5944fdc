import type { Estimate, Refusal } from "@feedaudit/contract";
import { type Crawlers, checkLog, type Survey } from "@feedaudit/logs";
import { estimateSeverity } from "@feedaudit/offpolicy";
import { attempt } from "./attempts";
import { explainCorrections, explainItemKey, mayHideReaders, type Origin } from "./explain";
import type { CheckedBias, Correction } from "./findings";
import type { ExposureOptions, GateOptions } from "./options";

export function gateOptions({ dataset }: Origin, options: GateOptions): GateOptions {
  const { minImpressions, alpha, force } = options;
  // The published datasets list whole feeds as they were served.
  const length = options.length ?? (dataset === undefined ? undefined : "served");
  return { minImpressions, alpha, length, force };
}

/** Each round's limits are tighter than those before it. */
function totalOf(rounds: Crawlers[]): Crawlers {
  const maxClicks = new Map(rounds.flatMap((round) => round.maxClicks).map((limit) => [limit.length, limit]));
  const total = (count: "feeds" | "clicks"): number => rounds.reduce((sum, round) => sum + round[count], 0);
  return Object.assign({}, ...rounds, {
    feeds: total("feeds"),
    clicks: total("clicks"),
    maxClicks: [...maxClicks.values()],
  });
}

function estimateOf({ estimate, standardError, interval }: Estimate): Estimate {
  return { estimate, standardError, interval };
}

/** The checks, and position bias behind them. Every job's exposure comes through here, so all share the same gates. */
export function gatedPositionBias(survey: Survey, origin: Origin, options: ExposureOptions): CheckedBias {
  const { tally, leftOut } = survey;
  const { method, randomised } = options;
  const shared = gateOptions(origin, options);
  const checks = checkLog({ tally, ...shared });
  const { bias, flaws, steps } = attempt(survey, {
    cells: tally.cells,
    checks,
    method,
    randomised,
    ...shared,
  });
  const { correction, flaws: ofFit, ...fitted } = bias;
  const corrections: Correction[] = [
    ...(leftOut ? ["crawlers" as const] : []),
    ...steps,
    ...(correction ? [correction] : []),
  ];
  const withCrawlers =
    leftOut && estimateSeverity({ ...leftOut.cells, length: shared.length ?? "served", randomised });
  const explain = <Answer extends { status: "ok" } | Refusal>(answer: Answer): Answer =>
    explainCorrections(explainItemKey(answer, origin, options), corrections, mayHideReaders(survey, origin));
  return {
    ...checks,
    ...fitted,
    severity: explain(bias.severity),
    exposure: explain(bias.exposure),
    flaws: { ...flaws, ...ofFit, ...(leftOut && { crawlers: totalOf(leftOut.crawlers) }) },
    corrections,
    ...(withCrawlers?.status === "ok" && { uncorrected: estimateOf(withCrawlers) }),
  };
}
