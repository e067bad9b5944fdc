import { checkOptionNames, InputError, type Interval, type Refusal } from "@feedaudit/contract";
import { checkNumber, LEVEL, NON_NEGATIVE, wholeNumber } from "../arguments";
import { ATTENTION_OPTIONS, attentionCurve } from "../feeds/attention";
import {
  createMeasure,
  MEASURE_OPTIONS,
  type Measure,
  type MeasureName,
  measureName,
} from "../measures/measure";
import { type CurveError, curveError } from "./curve-error";
import { addToCluster, FeedMeans, type FeedValues, type Scale } from "./feed-means";
import { FeedMix } from "./feed-mix";
import { FloorCount } from "./floor-count";
import { intervalsAt } from "./margin";
import { ReaderMixes } from "./reader-mixes";
import {
  type ExposureRefusal,
  noExposure,
  nothingExposed,
  nothingServed,
  rankWithoutExposure,
  singleViewpoint,
} from "./refusals";
import {
  EXACT_EXPOSURE,
  INDEPENDENT_FEEDS,
  INDEPENDENT_READERS,
  type ServedDiversityOptions,
  type ServedDiversityResult,
  SHARED_EXPOSURE,
} from "./result";
import { checkBatch, checkLabelCount, type ServedFeeds } from "./served-feeds";
import { shuffledRanks } from "./shuffle";
import { type Spread, SpreadTally } from "./spread";
import { addShares, sumsUpTo, ViewpointShares } from "./viewpoint-shares";

/** Measures the feeds of a log, a batch at a time, in memory that does not grow with the log. */
export class ServedDiversity {
  private readonly name: MeasureName;
  // `structuredClone` skips # fields. These hold functions, which it could not copy and a merge does not need.
  /** Absent for entropy, which is kept in nats until the number of viewpoints is known. */
  readonly #measure: Measure | undefined;
  readonly #curve: (rank: number) => number;
  readonly #curveError: CurveError;
  readonly #mix: FeedMix;
  private readonly displayed: SpreadTally;
  private readonly exposed: SpreadTally;
  private readonly means = new FeedMeans();
  private readonly shares = new ViewpointShares();
  private readonly readers = new ReaderMixes();
  private deepestRank = 0;
  private exposureRefusal: ExposureRefusal | undefined;
  private feeds = 0;
  private labels = 0;

  constructor(private readonly options: ServedDiversityOptions = {}) {
    checkOptionNames(options, [
      "viewpoints",
      "floor",
      "uncertainty",
      "detailed",
      ...MEASURE_OPTIONS,
      ...ATTENTION_OPTIONS,
    ]);
    const { viewpoints, floor = 0 } = options;
    this.name = measureName(options);
    const inNats = this.name === "entropy";
    if (viewpoints !== undefined || !inNats) {
      const labels = checkNumber("viewpoints", viewpoints, wholeNumber(0));
      checkLabelCount(labels);
      if (!inNats && labels > 1) this.#measure = createMeasure(options, labels);
    }
    const curve = attentionCurve(options);
    if (curve === null) this.exposureRefusal = noExposure();
    this.#curve = curve ?? ((): number => 0);
    this.#curveError = curveError(options);
    this.#mix = new FeedMix(this.#curve, viewpoints);
    checkNumber("floor", floor, NON_NEGATIVE);
    [this.displayed, this.exposed] = [0, 1].map(() => new SpreadTally(new FloorCount(floor, inNats)));
  }

  /** Adds a batch of whole feeds. */
  add(batch: ServedFeeds): void {
    checkBatch(batch);
    const { feedOffsets, readers, feedHashes } = batch;
    const [mix, measure, means] = [this.#mix, this.#measure, this.means];
    const { uncertainty, detailed } = this.options;
    mix.prepare(batch);
    this.labels = Math.max(this.labels, mix.labels);
    this.deepestRank = Math.max(this.deepestRank, mix.deepestRank);
    const [gradient, shuffledGradient] = [false, true].map((kind) => means.gradient(kind, mix.deepestRank));
    const feedsBefore = this.feeds;
    const idOf = (feed: number): number => (feedHashes ? feedHashes[feed] : feedsBefore + feed) | 0;
    const shuffled = detailed && !this.exposureRefusal && { ...batch, ranks: shuffledRanks(batch, idOf) };
    const length = sumsUpTo(detailed ? mix.labels : 0);
    const values: FeedValues = { displayed: 0, exposed: Number.NaN, shuffled: Number.NaN };
    const addTo = (sums: Float64Array | undefined, start: number, end: number): void => {
      if (sums) addToCluster(sums, values);
      if (sums && detailed) addShares(sums, batch, start, end, mix.rankAttention);
    };
    for (let feed = 0; feed < feedOffsets.length - 1; feed++) {
      const start = feedOffsets[feed];
      const end = feedOffsets[feed + 1];
      const reader = readers ? readers[start] : 0;
      mix.read(batch, start, end);
      this.feeds++;
      values.displayed = measure ? mix.diversity(measure, false) : mix.displayedEntropy;
      this.displayed.add(values.displayed, mix.displayedEntropy);
      if (mix.totalAttention > 0) {
        values.exposed = measure ? mix.diversity(measure, true) : mix.exposedEntropy;
        this.exposed.add(values.exposed, mix.exposedEntropy);
        if (uncertainty) mix.addGradient(gradient, batch, start, end, measure);
        if (shuffled) {
          mix.read(shuffled, start, end);
          values.shuffled = measure ? mix.diversity(measure, true) : mix.exposedEntropy;
          if (uncertainty) mix.addGradient(shuffledGradient, shuffled, start, end, measure);
        }
      } else this.exposureRefusal ??= this.refuseFeed(batch.ranks.subarray(start, end));
      means.add(values);
      if (!readers && !detailed) continue;
      addTo(means.clusters.ofReader(reader, idOf(feed), length), start, end);
      addTo(means.clusters.ofFeed(idOf(feed), length), start, end);
      if (detailed && reader !== 0) this.readers.add(reader, batch, start, end, mix.rankAttention);
    }
    if (detailed) this.shares.count(batch);
  }

  /** Adds the feeds that another accumulator, made with the same options, has seen. It may be a `structuredClone`. */
  merge(other: ServedDiversity): void {
    const [mine, theirs] = [this, other].map(({ options }) =>
      JSON.stringify(Object.fromEntries(Object.entries(options).sort(([a], [b]) => (a < b ? -1 : 1)))),
    );
    if (mine !== theirs) throw new InputError({ argument: "other's options", value: theirs, expected: mine });
    this.displayed.merge(other.displayed);
    this.exposed.merge(other.exposed);
    this.means.merge(other.means);
    this.shares.merge(other.shares);
    this.readers.merge(other.readers);
    this.deepestRank = Math.max(this.deepestRank, other.deepestRank);
    this.exposureRefusal ??= other.exposureRefusal;
    this.feeds += other.feeds;
    this.labels = Math.max(this.labels, other.labels);
  }

  /**
   * The result so far. Unless their count is given here or at the start, viewpoints run up to the highest one
   * seen. `level` is the confidence level of the intervals, 0.95 by default.
   */
  finish(
    options: { viewpoints?: number; level?: number } = {},
  ): ServedDiversityResult | Refusal<"too-little-data"> {
    checkOptionNames(options, ["viewpoints", "level"]);
    const level = checkNumber("level", options.level ?? 0.95, LEVEL);
    const { feeds, deepestRank, means, exposureRefusal } = this;
    const declared = this.options.viewpoints;
    const viewpoints = checkNumber(
      "viewpoints",
      options.viewpoints ?? declared ?? this.labels,
      wholeNumber(declared ?? this.labels, declared),
    );
    checkLabelCount(viewpoints);
    if (feeds === 0) return nothingServed();
    if (viewpoints < 2) return singleViewpoint();
    const scale = this.scale(viewpoints, level);
    const spread = (kind: "displayed" | "exposed"): Spread =>
      this[kind].finish(means[kind], means.finish(kind, scale), scale);
    const burial = exposureRefusal ? undefined : means.finish("burial", scale);
    return {
      status: "ok",
      measure: this.name,
      viewpoints,
      feeds,
      deepestRank,
      displayed: spread("displayed"),
      exposed: exposureRefusal ?? spread("exposed"),
      burial: burial?.mean ?? null,
      burialInterval: burial?.interval ?? null,
      ...(this.options.detailed && this.details(scale, viewpoints, level, burial?.mean)),
      ...(this.options.floor !== undefined && {
        floor: this.options.floor,
        belowFloor: {
          displayed: this.displayed.floorCount.feedsBelow(viewpoints) / feeds,
          exposed: exposureRefusal ? null : this.exposed.floorCount.feedsBelow(viewpoints) / feeds,
        },
      }),
      assumptions: [
        means.clusters.byReader ? INDEPENDENT_READERS : INDEPENDENT_FEEDS,
        ...(burial ? [this.options.uncertainty ? SHARED_EXPOSURE : EXACT_EXPOSURE] : []),
      ],
    };
  }

  /**
   * Mean exposed diversity's interval were the curve exact, and its derivative by the log attention of each rank. Logs
   * that share a curve are compared by these. It needs `uncertainty`.
   */
  exposedOnCurve(viewpoints: number): { interval: Interval; gradient: Float64Array } {
    const scale = { ...this.scale(viewpoints, 0.95), curveError: (): number => 0 };
    return {
      interval: this.means.finish("exposed", scale).interval,
      gradient: this.means.gradient(false).map((slope) => slope / this.feeds / scale.unit),
    };
  }

  private scale(viewpoints: number, level: number): Scale {
    const unit = this.#measure ? 1 : Math.log(viewpoints);
    // Off a line, Rao's measure can pass 1.
    const highest = this.name === "rao" && this.options.distances ? 2 : 1;
    return { unit, highest, curveError: this.#curveError, intervalOf: intervalsAt(level) };
  }

  private details(
    scale: Scale,
    viewpoints: number,
    level: number,
    burial?: number,
  ): Partial<ServedDiversityResult> {
    const { feeds, deepestRank, means, options } = this;
    const isExposed = burial !== undefined;
    const { mean: excess, interval: excessInterval } = means.finish("excess", scale);
    const measure = this.#measure ?? createMeasure(options, viewpoints);
    const byReader = this.readers.finish(measure, viewpoints, isExposed, options.floor);
    const basis = {
      viewpoints,
      level,
      feeds,
      deepestRank,
      clusters: means.clusters.finish(),
      curveError: scale.curveError,
    };
    return {
      ...(isExposed && { randomOrder: { burial: burial - excess, excess, excessInterval } }),
      byViewpoint: this.shares.finish({ ...basis, curve: isExposed ? this.#curve : undefined }),
      ...(byReader && { byReader }),
    };
  }

  private refuseFeed(ranks: Uint16Array): ExposureRefusal {
    const missing = ranks.filter((rank) => Number.isNaN(this.#curve(rank))).sort();
    return missing.length > 0 ? rankWithoutExposure(missing[0]) : nothingExposed();
  }
}
