// A row is clicked if it is looked at and it appeals. The folders, in reading order:
//   readers/    looks: one general model of a reader, whose `terms.ts` gives the named ones as special cases.
//   appeal/     each item's chance of a click once looked at, shrunk toward items that are served at like ranks.
//   fit/        fits both, and chooses among models. Start at `fit-click-model.ts`.
//   judge/      relevance and training labels, from a model or a given curve.
//   reranking/  what another order would have earned from a model's readers.

export {
  type Assumption,
  type Estimate,
  InputError,
  type Interval,
  LimitError,
  type Refusal,
} from "@feedaudit/contract";
export { refitAppeals, widenFall } from "./fit/amend-model";
export { type FitOptions, fitClickModel } from "./fit/fit-click-model";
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
