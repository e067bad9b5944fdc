import type { Estimate } from "@feedaudit/contract";
import { type Verdict, verdictOnCost } from "../statistics/comparisons";

/** The answer that a posited power law would give. */
export interface SeverityScenario {
  severity: number;
  cost: Estimate;
  verdict: Verdict;
}

/** A severity, to within 0.01, at which the verdict changes as severity rises. */
export interface VerdictFlip {
  severity: number;
  from: Verdict;
  to: Verdict;
}

const SEVERITIES = Array.from({ length: 26 }, (_, tenths) => tenths / 10);
const RESOLUTION = 0.01;

/** The cost at severities from 0 to 2.5, and where the verdict changes. */
export function sweepSeverity(costAt: (severity: number) => Estimate): {
  bySeverity: SeverityScenario[];
  verdictFlips: VerdictFlip[];
} {
  const scenarioAt = (severity: number): SeverityScenario => {
    const cost = costAt(severity);
    return { severity, cost, verdict: verdictOnCost(cost.interval) };
  };
  const flipsBetween = (low: SeverityScenario, high: SeverityScenario): VerdictFlip[] => {
    if (low.verdict === high.verdict) return [];
    const middle = (low.severity + high.severity) / 2;
    if (high.severity - low.severity < RESOLUTION) {
      return [{ severity: Math.round(middle * 100) / 100, from: low.verdict, to: high.verdict }];
    }
    const between = scenarioAt(middle);
    return [...flipsBetween(low, between), ...flipsBetween(between, high)];
  };
  const bySeverity = SEVERITIES.map(scenarioAt);
  // At exactly 0 no order can matter, which is no finding, so the search starts just above it.
  const searched = [scenarioAt(RESOLUTION), ...bySeverity.slice(1)];
  const verdictFlips = searched.slice(1).flatMap((high, index) => flipsBetween(searched[index], high));
  return { bySeverity, verdictFlips };
}
