// Three jobs share `input/` and `statistics/`, and each can be read without the others:
//   bias/       position bias behind its gates. Start at `audit-position-bias.ts`. `fit/` is its likelihood, `flaws/`
//               checks and corrects the fit, and `experiment/` plans the swaps that answer where a log cannot.
//   policy/     a policy's value from propensities. Start at `sums.ts`. `slate/` gives weights to whole feeds.
//   reranking/  another order's value from an exposure. Start at `compare-rerankings.ts`. `fitted/` refuses an order
//               that was trained on the log's own clicks.
// `groups/` says whether any of their estimates differ between groups.

export {
  type Assumption,
  type Estimate,
  InputError,
  type Interval,
  LimitError,
  type Refusal,
} from "@feedaudit/contract";
export { auditPositionBias, type PositionBias } from "./bias/audit-position-bias";
export type { Displayed } from "./bias/displayed";
export { estimateSeverity, type SeverityInput } from "./bias/estimate-severity";
export { type Exposure, type ExposureWeight, exposureWeights } from "./bias/exposure";
export type { AuditCells, ClickCounts, FitOptions } from "./bias/fit-input";
export type { CurvePoint } from "./bias/free-curve";
export type { Checks } from "./bias/gates";
export type { AuditInput } from "./bias/prepare-audit";
export type { ConditionalBias, DependenceReadings, LengthReadings } from "./bias/readings";
export { scoreBucketEdges } from "./bias/score-buckets";
export type { BiasRefusal, FitRefusal, Severity, SeverityMethod } from "./bias/severity";
export type { Shape, ShapeTest } from "./bias/shape";
export {
  checkSwapGoal,
  type PlanRefusal,
  planSwaps,
  type SwapDesign,
  type SwapGoal,
  type SwapPlan,
  type SwapPlanInput,
} from "./experiment/plan-swaps";
export { type SwapInput, type SwappedFeed, swapNeighbours } from "./experiment/swap-neighbours";
export { MAX_CURVE_RANK } from "./fit/levels";
export type { CompanyCheck, FeedFlaws, FlawCheck, Rivals } from "./flaws/checks";
export { type ConditionedClicks, type ConditionInput, conditionOnClicks } from "./flaws/condition-on-clicks";
export type { FitFlaws } from "./flaws/diagnose";
export type { ReaderSpread, ReturningReaders } from "./flaws/returning-readers";
export {
  type ComparisonInput,
  compareEstimates,
  type Heterogeneity,
  type StandOut,
} from "./groups/compare-estimates";
export type { GroupEstimate } from "./groups/pool";
export { curveShifts, type OnCurve } from "./groups/shared-curve";
export type { FeedRows } from "./input/feed-rows";
export type { Feeds } from "./input/feeds";
export type { Identifiers } from "./input/identifiers";
export type { WeightDiagnostics } from "./policy/diagnostics";
export type { WeightDoubt } from "./policy/difference";
export {
  clippedIps,
  directMethod,
  doublyRobust,
  ips,
  naive,
  selfNormalisedDoublyRobust,
  shrinkageDoublyRobust,
  snips,
  switchDoublyRobust,
} from "./policy/estimators";
export type { LoggedRows, ModelledRows, PolicyRefusal, Rewards, TargetValues } from "./policy/logged-rows";
export {
  type ComparedPolicies,
  type ComparedRows,
  PolicyComparison,
  type PolicyComparisonOptions,
  type TargetDifference,
} from "./policy/policy-comparison";
export {
  type ClickCells,
  PolicyEvaluator,
  type PolicyEvaluatorOptions,
  type Propensities,
} from "./policy/policy-evaluator";
export { policyValue, rankPropensities } from "./policy/rank-propensities";
export { RewardModel, type RewardModelRows, type RewardPredictions } from "./policy/reward-model";
export type { PolicyEvaluation } from "./policy/target-sums";
export {
  type EstimatorName,
  type EstimatorOptions,
  type EstimatorRows,
  type PolicyValue,
  ValueEstimator,
} from "./policy/value-estimator";
export type { WeightBand } from "./policy/weight-spread";
export type {
  ComparedRerankings,
  ComparisonOptions,
  DebiasedDcg,
  FeedEnds,
  RerankingDifference,
  RerankingEvaluation,
  RerankingOptions,
  RerankingRefusal,
} from "./reranking/evaluation";
export type { GivenExposure } from "./reranking/exposure-table";
export { type ChangedQueries, type QueryChange, QueryChanges } from "./reranking/query-changes";
export { evaluateReranking, RerankingComparison, RerankingEvaluator } from "./reranking/reranking-evaluator";
export type { SeverityScenario, VerdictFlip } from "./reranking/sensitivity";
export type { RerankedRows, ServedRows, TargetColumns } from "./reranking/target-ranks";
export {
  evaluateSlates,
  SlateEstimator,
  type SlateEstimatorName,
  type SlateEstimatorRows,
  type SlateOptions,
} from "./slate/slate-estimator";
export type { SlateRows } from "./slate/slate-weights";
export type { Verdict } from "./statistics/comparisons";
export type { LevelOption } from "./statistics/intervals";
export { addToReader, emptyReaderSums, readerWidening } from "./statistics/reader-sums";
