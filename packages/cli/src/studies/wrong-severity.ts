import { simulate } from "@feedaudit/logs";
import { naive, policyValue, rankPropensities, snips } from "@feedaudit/offpolicy";
import type { AssumedSeverity, RankStudy } from "@feedaudit/report";
import { FILTER_ITEMS } from "./filter-items";
import { recover } from "./recovery";
import type { Study } from "./sweep";

const DRAWS = 400_000;
const TRUE_SEVERITY = 1;

function ranksBy(scores: number[]): number[] {
  return scores.map((score) => 1 + scores.filter((other) => other > score).length);
}

/** What a diversity filter seems to cost when propensities are built on a severity that was guessed, or estimated. */
export async function wrongSeverity({ seed, sweep }: Study): Promise<RankStudy["wrongSeverity"]> {
  const relevance = FILTER_ITEMS.map((item) => item.relevance);
  const rankings = [relevance, FILTER_ITEMS.map((item) => 0.4 * item.relevance + 0.6 * item.diversity)].map(
    ranksBy,
  );
  const policies = (severity: number): number[][] =>
    rankings.map((ranks) => rankPropensities({ ranks, severity }));
  const [loggedValue, targetValue] = policies(TRUE_SEVERITY).map((propensities) =>
    policyValue({ propensities, relevance }),
  );

  const { items, clicks: rewards } = simulate({
    model: "logged",
    seed,
    feeds: DRAWS,
    severity: TRUE_SEVERITY,
    relevance,
  }).log;
  const logged = naive({ rewards });
  const assuming = (severity: number): AssumedSeverity => {
    const [loggingPropensities, targetPropensities] = policies(severity).map((byItem) =>
      new Float64Array(DRAWS).map((_, row) => byItem[items[row]]),
    );
    const target = snips({ rewards, loggingPropensities, targetPropensities });
    return {
      severity,
      cost: target.status === "ok" && logged.status === "ok" ? 1 - target.estimate / logged.estimate : null,
    };
  };

  const severity = recover({ seed, severity: TRUE_SEVERITY, exploration: 0.5, relevance }).likelihood;
  const ends = severity.status === "ok" ? [severity.interval.low, severity.interval.high] : [];
  return {
    draws: DRAWS,
    trueSeverity: TRUE_SEVERITY,
    trueCost: 1 - targetValue / loggedValue,
    assumed: await sweep("An assumed severity", [0.5, 0.8, 1, 1.2, 1.5, 2], assuming),
    estimated: { severity, atIntervalEnds: await sweep("An estimated severity", ends, assuming) },
  };
}
