// The parts that results are made of, so that a program which reads them needs no other package.

export { DigestError, FileError, InputError, LimitError } from "@feedaudit/contract";
export type {
  Assumption,
  Examination,
  FlawCheck,
  Form,
  Interval,
  LogChecks,
  RankClickRate,
  Refusal,
  SimulationOptions,
} from "@feedaudit/logs";
export type {
  CurvePoint,
  Estimate,
  Exposure,
  PolicyEvaluation,
  QueryChange,
  RerankingEvaluation,
  Severity,
  Shape,
  ShapeTest,
  Verdict,
} from "@feedaudit/offpolicy";
export type {
  BaselineName,
  BestFeed,
  Frontier,
  MeasureName,
  PooledDiversity,
  SearchResult,
  ServedDiversityResult,
  Spread,
  TunedBaseline,
} from "@feedaudit/ranking";
export type { Source } from "@feedaudit/read";
export {
  type AuditLogOptions,
  type AuditTallyOptions,
  auditLog,
  auditTally,
  type CheckTallyOptions,
  checkTally,
} from "./audit/audit-tally";
export { type RankWeight, rankWeights } from "./audit/rank-weights";
export type { AuditResult, FormAtThreshold, ReaderModel } from "./audit/result";
export type { DigestReport } from "./digest/result";
export type {
  DiversityBasis,
  DiversityReport,
  DiversityResult,
  FeedDiversity,
  LabelledShare,
} from "./diversity/result";
export type {
  ComparedRankers,
  ComparedTargets,
  EvaluationResult,
  ModelledEvaluation,
  PolicyResult,
  RankerResult,
} from "./evaluate/result";
export type { Attention } from "./exposure/attention";
export type { Correction } from "./exposure/findings";
export { type ClicksPerLookInput, clicksPerLook } from "./judge/clicks-per-look";
export type {
  JudgmentReport,
  JudgmentResult,
  JudgmentSummary,
  Misplaced,
  QueryGain,
  WrittenJudgments,
} from "./judge/result";
export type { LogReport } from "./log-report";
export type { PlanReport, PlanResult } from "./plan/result";
export type { FeedIntervals } from "./rank/result";
export type {
  ClickCost,
  FloorOutcome,
  FloorsResult,
  RerankingsResult,
  RerankReport,
  WrittenRanks,
} from "./rerank/result";
export { compareGroups } from "./watch/compare-groups";
export type {
  Alert,
  Alerts,
  Condition,
  FigureName,
  GroupComparison,
  GroupFindings,
  GroupValue,
} from "./watch/result";
