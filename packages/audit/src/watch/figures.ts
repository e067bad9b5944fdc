import type { Interval, Refusal } from "@feedaudit/contract";
import type { GroupEstimate, Verdict } from "@feedaudit/offpolicy";
import type { AuditResult } from "../audit/result";
import type { DiversityResult } from "../diversity/result";
import type { EvaluationResult } from "../evaluate/result";
import type { JudgmentResult } from "../judge/result";
import type { PlanResult } from "../plan/result";
import type { RerankingsResult } from "../rerank/result";
import type { FigureName } from "./result";

/** A figure of one result. */
export interface Figure extends GroupEstimate {
  name: FigureName;
  of?: string;
  /** Against what was served, where the figure is such a comparison. */
  verdict?: Verdict;
}

/** What one result comes to. Of figures with the same `of`, the first is preferred. */
export interface Gist {
  figures: Figure[];
  refusal?: Refusal;
  /** The feeds' mean diversity and the share of them under the floor, or for a re-ranking only that share. */
  floor?: { floor: number; under: number; mean?: Figure };
}

interface Results {
  audit: AuditResult;
  plan: PlanResult;
  judge: JudgmentResult;
  evaluate: EvaluationResult;
  diversity: DiversityResult;
  rerank: RerankingsResult;
}

/** The jobs that can be watched. */
export type Job = keyof Results;

/** Any such job's report, whole or in groups. */
export type WatchedReport = { command: Job; source?: { periods?: object; columns: { by?: string[] } } };

function refused(refusal: Refusal): Gist {
  return { figures: [], refusal };
}

/** JSON has no infinity, and nothing can be learnt from such an interval. */
function figure(name: FigureName, from: GroupEstimate, about?: Pick<Figure, "of" | "verdict">): Figure[] {
  const { estimate, interval, degrees, onCurve } = from;
  const isUsable = [estimate, interval.low, interval.high].every(Number.isFinite);
  return isUsable ? [{ name, estimate, interval, degrees, onCurve, ...about }] : [];
}

function ofAudit({ severity, exposure, examination }: AuditResult): Gist {
  const display = examination?.severity;
  return {
    figures: [
      ...(severity.status === "ok" ? figure("severity", severity) : []),
      ...(display?.status === "ok" ? figure("display", display) : []),
    ],
    refusal: severity.status === "refused" && exposure.status === "refused" ? severity : undefined,
  };
}

function negated({ estimate, interval, onCurve }: GroupEstimate): GroupEstimate {
  const turned = ({ low, high, level }: Interval): Interval => ({ low: -high, high: -low, level });
  return {
    estimate: 0 - estimate,
    interval: turned(interval),
    // The shifts keep their sign, since only the size of their differences is used.
    onCurve: onCurve && { ...onCurve, interval: turned(onCurve.interval) },
  };
}

function ofEvaluation(result: EvaluationResult, of?: string): Gist {
  if (result.status === "refused") return refused(result);
  if ("targets" in result) {
    const targets = result.targets.map((target) => ofEvaluation(target, target.name));
    return {
      figures: targets.flatMap(({ figures }) => figures),
      refusal: targets.find(({ refusal }) => refusal)?.refusal,
    };
  }
  const about = { of, verdict: result.verdict };
  if ("cost" in result) return { figures: figure("gain", negated(result.cost), about) };
  // Under a doubt about the weights, the interval itself is not to be trusted.
  return { figures: result.doubts.length > 0 ? [] : figure("difference", result.difference, about) };
}

function ofDiversity(result: DiversityResult): Gist {
  if (result.status === "refused") return refused(result);
  const refusal = "reason" in result.exposed ? result.exposed : undefined;
  if ("pooled" in result) return { figures: [], refusal };
  const { measure, floor, belowFloor } = result;
  const figures = (["exposed", "displayed"] as const).flatMap((name) => {
    const spread = result[name];
    return spread.status === "ok" ? figure(name, { ...spread, estimate: spread.mean }, { of: measure }) : [];
  });
  if (floor === undefined || !belowFloor) return { figures, refusal };
  return {
    figures,
    refusal,
    floor: { floor, under: belowFloor.exposed ?? belowFloor.displayed, mean: figures[0] },
  };
}

/** The highest floor stands for a frontier, as in its headline. */
function ofRerankings(result: RerankingsResult): Gist {
  if (result.status === "refused") return refused(result);
  const { floor, cost, unreachable } = result.floors[result.floors.length - 1];
  return {
    ...(cost.status === "ok"
      ? { figures: figure("cost", cost, { of: `a floor of ${floor}`, verdict: cost.verdict }) }
      : refused(cost)),
    floor: { floor, under: unreachable / result.feeds },
  };
}

const GISTS: { [Name in Job]: (result: Results[Name]) => Gist } = {
  audit: ofAudit,
  plan: ({ plan }) => (plan.status === "ok" ? { figures: [] } : refused(plan)),
  judge: (result) =>
    result.status === "ok"
      ? { figures: result.clicksPerLook ? figure("relevance", result.clicksPerLook) : [] }
      : refused(result),
  evaluate: ofEvaluation,
  diversity: ofDiversity,
  rerank: ofRerankings,
};

/** The gist of each group of a report, or of the whole, which has no key. */
export function gistsOf(report: WatchedReport): (Gist & { key?: string })[] {
  const { groups = [report] } = report as { groups?: object[] };
  return groups.map((group) => ({
    key: (group as { key?: string }).key,
    ...GISTS[report.command](group as never),
  }));
}
