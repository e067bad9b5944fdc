export {
  type Assumption,
  InputError,
  type Interval,
  LimitError,
  MAX_RANK,
  type Refusal,
} from "@feedaudit/contract";
export { type CheckOptions, checkLog, type Flaws, type LogChecks } from "./checks/check-log";
export { type ClickFilter, checkClickFilter } from "./checks/click-filter";
export {
  type ClickRate,
  type ClickRateOptions,
  clickRateByRank,
  type RankClickRate,
} from "./checks/click-rate-by-rank";
export { type Crawlers, withoutCrawlers } from "./checks/crawlers";
export type { Exchangeability } from "./checks/exchangeability";
export { type CompanyCheck, type CompanyChecks, checkCompanySums, type FlawCheck } from "./checks/flaws";
export { type Examination, type Form, type FormOptions, testForm } from "./checks/form";
export type { Identifiability } from "./checks/identifiability";
export { checkSwaps, type SwapCheck } from "./checks/swaps";
export { measureReaders } from "./company/readers";
export { type RefinedItems, type Refinement, refineItems } from "./company/refine-items";
export { type CompanyOptions, sumCompany } from "./company/sum-company";
export {
  type CompanySums,
  type ContextSums,
  type CovariateSums,
  type InstrumentSums,
  mergeCompanySums,
  type ReaderSpread,
  type ReturningReaders,
} from "./company/sums";
export { tasteVariances } from "./company/tastes";
export { createLog, type LogColumns } from "./create-log";
export type { Log } from "./log";
export {
  ALL_SAMPLE_ROWS,
  type FeedSample,
  FeedSampler,
  SAMPLE_ROWS,
} from "./sample/feed-sampler";
export type { DetailedLog } from "./sample/feed-store";
export { selectFeeds } from "./sample/select-feeds";
export { findMoreCrawlers, type Survey, Surveyor, surveyLog } from "./sample/survey";
export type { Model, SimulationOptions } from "./simulate/parameters";
export { type SimulatedBatch, simulate, simulateBatches, type Truth } from "./simulate/simulate";
export { CellCensus } from "./tally/cell-census";
export { MAX_CELLS } from "./tally/cell-index";
export { KeyIndex } from "./tally/key-index";
export { mergeTallies } from "./tally/merge-tallies";
export { suppressSmallCells } from "./tally/suppress-small-cells";
export type { Cells, FeedProfiles, FormCounts, Tally } from "./tally/tally";
export { TallyBuilder, tallyLog } from "./tally/tally-builder";
export { span, sum } from "./tally/totals";
export { type Column, gatherColumn, withRoom } from "./typed-arrays";
