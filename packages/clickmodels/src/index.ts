export {
  type Assumption,
  type Estimate,
  InputError,
  type Interval,
  LimitError,
  type Refusal,
} from "@feedaudit/contract";
export { type FitOptions, fitClickModel, refitAppeals } from "./fit/fit-click-model";
export { MAX_FIT_ROWS } from "./fit/training-log";
export { widenFall } from "./fit/widen-fall";
export type { Columns } from "./input/rows";
export { type CorrectedClicks, correctClicks } from "./judge/correct-clicks";
export type { GivenExposure, LookSource } from "./judge/exposure";
export { type GradeOptions, Judge, type JudgedRows, type Judgments, judgeItems } from "./judge/judge";
export type { Behaviour, ClickModel, ModelScore, RankLooks } from "./model";
export { predictClicks } from "./predict";
export type { ModelName } from "./readers/terms";
export {
  type RerankedColumns,
  RerankingValuer,
  type RerankingValues,
  type TargetValue,
  type Verdict,
  valueRerankings,
} from "./reranking/reranking-valuer";
export type { Target } from "./reranking/targets";
