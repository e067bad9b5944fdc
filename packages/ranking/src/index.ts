// Three jobs share `measures/` and `feeds/attention.ts`, and each can be read without the others:
//   served/  measures the feeds of a log. Start at `served-diversity.ts`.
//   rerank/  orders scored candidates under a floor, quickly. Start at `rerank.ts`.
//   search/  proves the best feed of viewpoints, for a problem from `feeds/`. Start at `best-feed.ts`.
//            `baselines/` has the heuristics that it is compared with.

export { type Assumption, InputError, type Interval, LimitError, type Refusal } from "@feedaudit/contract";
export { type MmrOptions, mmrFeed } from "./baselines/mmr";
export { type PopularityOptions, popularityFeed } from "./baselines/popularity";
export { type RandomOptions, randomFeed } from "./baselines/random";
export { type RoundRobinOptions, roundRobinFeed } from "./baselines/round-robin";
export {
  type BaselineName,
  type BaselineSetting,
  type TunedBaseline,
  type TuningOptions,
  tuneBaselines,
} from "./baselines/tune-baselines";
export type { AttentionOptions } from "./feeds/attention";
export { type DescribeOptions, describeFeed, type FeedSummary } from "./feeds/describe-feed";
export { type EnumerationProblem, enumerateFeeds, MAX_ENUMERATED_FEEDS } from "./feeds/enumerate-feeds";
export type { BestFeed, FloorUnreachable, SearchStopped, StopReason } from "./feeds/outcome";
export { type Catalogue, type FeedProblem, MAX_FEED_SIZE } from "./feeds/problem";
export { type DiversityOptions, diversity, effectiveViewpoints } from "./measures/diversity";
export { MEASURES, type MeasureName, type MeasureOptions } from "./measures/measure";
export type { RerankOptions, ShareLimit, Viewpoint } from "./rerank/options";
export { rerank } from "./rerank/rerank";
export type { RankedCandidates, Reranked, RerankRefusal, RerankResult } from "./rerank/result";
export { bestFeed, type SearchResult } from "./search/best-feed";
export type { SearchLimits, SearchProgress } from "./search/budget";
export { costFrontier, type Frontier, type FrontierOptions } from "./search/cost-frontier";
export {
  type PooledDiversity,
  type PooledDiversityOptions,
  pooledDiversity,
} from "./served/pooled-diversity";
export type { ReaderDiversity } from "./served/reader-mixes";
export type { ExposureRefusal } from "./served/refusals";
export type { ServedDiversityOptions, ServedDiversityResult } from "./served/result";
export { ServedDiversity } from "./served/served-diversity";
export type { ServedFeeds } from "./served/served-feeds";
export type { Spread } from "./served/spread";
export { type FloorOptions, feedsUnderFloor } from "./served/under-floor";
export type { ViewpointShare } from "./served/viewpoint-shares";
