import {
  type Assumption,
  checkOptionNames,
  type Estimate,
  InputError,
  type Refusal,
  refuse,
} from "@feedaudit/contract";
import { clamp, varianceAlong, zeroMatrix } from "../algebra";
import { appealsOf } from "../appeal/look-up";
import { checkLength } from "../input/checks";
import { COLUMNS, type Columns, lastRankOf, longestOf, readRows } from "../input/rows";
import { CRITICAL, jointCritical, LEVEL } from "../intervals";
import { type ClickModel, checkModel } from "../model";
import { Reader } from "../readers/reader";
import { discountAt, FeedValuer } from "./feed-valuer";
import { ModelError } from "./model-error";
import { readTarget, type Target } from "./targets";

/** Whether the interval lies wholly on the side of more clicks, wholly on the other, or on neither. */
export type Verdict = "better" | "worse" | "inconclusive";

export interface TargetValue {
  /** Clicks per feed. */
  target: Estimate;
  /** That less the logged clicks. */
  difference: Estimate;
  /** The share of the logged clicks that the target loses; negative for a gain. */
  cost: Estimate;
  verdict: Verdict;
  /** Ranks that the target fills with items their feed never served. The intervals allow each a click from all who look there. */
  unservedSlots: number;
  /** Discounted cumulative gain per feed, with appeal as the gain: as served, under the target, and the second less the first. */
  dcg: { logged: Estimate; target: Estimate; difference: Estimate };
  /** The standard error that the model alone adds to the cost. */
  modelError: number;
}

/** The intervals of all costs and differences, among targets and from the served order, hold together at their level. */
export interface RerankingValues {
  status: "ok";
  feeds: number;
  /** Clicks per feed, as served. */
  logged: Estimate;
  targets: TargetValue[];
  /** For each pair of targets, by index: the clicks per feed of `a` less those of `b`. The verdict is on `a`. */
  differences: (Estimate & { a: number; b: number; verdict: Verdict })[];
  assumptions: Assumption[];
}

export interface RerankedColumns extends Columns {
  /** The same number in every batch. */
  targets: Target[];
}

/** Takes a feed's index in its batch, its clicks, its value under one target, and the most that unserved items could add. */
export type FeedListener = (
  feed: number,
  target: number,
  logged: number,
  value: number,
  room: number,
) => void;

/** With fewer clicked feeds, their own spread says too little about the error. */
const ENOUGH_CLICKED_FEEDS = 30;

/** Such a log fits eager readers who stop as well as idle ones who go on, and a new order gains far less from the first. */
const ONLY_CLICKED = refuse(
  "only-clicked-feeds",
  "Some or all of the feeds without a click seem to be missing, so the log cannot show how often one click takes the place of another. Include them all. If none is missing, readers compare rows before they click, and only an online test would answer.",
);

/** Rounding alone gives no verdict on a target that changes nothing. */
const verdictOn = (low: number, high: number): Verdict =>
  low > 1e-9 ? "better" : high < -1e-9 ? "worse" : "inconclusive";

/** The most clicks that a row can get at a rank, whatever the clicks above. */
function mostLooks(reader: Reader, rank: number): number {
  let most = 0;
  for (let distance = 0; distance <= Math.min(reader.distances, rank - 1); distance++)
    most = Math.max(most, reader.look(rank, distance));
  return Math.min(1, most);
}

/**
 * What other orders of the served feeds would have earned from the readers of a model, in one pass over batches.
 * It values feed by feed, since looks depend on the rows above; `offpolicy` needs only sums by pair of ranks.
 */
export class RerankingValuer {
  private readonly model: ClickModel;
  private readonly modelError: ModelError;
  private feeds = 0;
  private clickedFeeds = 0;
  private lastServed = 0;
  /** Over feeds, of the logged clicks and each target's, and then of their DCG. `room` is what unserved items could add. */
  private room = new Float64Array(0);
  private totals = new Float64Array(0);
  private products: Float64Array[] = [];
  private unserved: number[] = [];

  constructor(input: { model: ClickModel }) {
    checkOptionNames(input, ["model"]);
    this.model = checkModel(input.model);
    this.modelError = new ModelError(this.model);
  }

  /** Adds whole feeds. A malformed batch adds nothing. */
  add(batch: RerankedColumns, onFeed?: FeedListener): this {
    checkOptionNames(batch, [...COLUMNS, "targets"]);
    const { model } = this;
    const rows = readRows(batch);
    const orders = checkLength("targets", batch.targets) + 1;
    const width = 2 * orders;
    if (orders === 1 || width !== (this.totals.length || width)) {
      const expected = "one or more, and as many in every batch";
      throw new InputError({ argument: "targets.length", value: orders - 1, expected });
    }
    const targets = batch.targets.map((target, at) => readTarget(`targets[${at}]`, target, rows));
    const feeds = { ranks: rows.ranks, appeals: appealsOf(model, batch.items, rows), targets };
    if (this.totals.length === 0)
      [this.totals, this.room, this.products] = [
        new Float64Array(width),
        new Float64Array(width),
        zeroMatrix(width),
      ];
    this.lastServed = Math.max(this.lastServed, lastRankOf(rows));
    const reader = new Reader(model.fitted.terms, model.size.lastRank, this.lastServed);
    const rooms = targets.map(({ unserved }, at) => {
      const byFeed = new Float64Array(rows.offsets.length);
      this.unserved[at] = (this.unserved[at] ?? 0) + unserved.ranks.length;
      unserved.ranks.forEach((rank, slot) => {
        const looks = mostLooks(reader, rank);
        byFeed[unserved.feeds[slot]] += looks;
        this.room[at + 1] += looks;
        this.room[orders + at + 1] += discountAt(rank);
      });
      return byFeed;
    });
    const valuer = new FeedValuer(reader, longestOf(rows));
    const values = new Float64Array(width);
    for (let feed = 1; feed < rows.offsets.length; feed++) {
      const start = rows.offsets[feed - 1];
      const end = rows.offsets[feed];
      if (start === end) continue;
      valuer.value(feeds, rows.clicks, start, end, values);
      for (let at = 0; onFeed && at < targets.length; at++)
        onFeed(feed - 1, at, values[0], values[at + 1], rooms[at][feed - 1]);
      this.modelError.offer(feeds, start, end);
      this.feeds++;
      if (values[0] > 0) this.clickedFeeds++;
      for (let one = 0; one < width; one++) {
        this.totals[one] += values[one];
        for (let other = 0; other < width; other++) this.products[one][other] += values[one] * values[other];
      }
    }
    return this;
  }

  private refusal(): Refusal | undefined {
    const { model, clickedFeeds } = this;
    if (model.refusal) return model.refusal;
    if (model.onlyClickedFeeds || model.behaviour.droppedFeeds) return ONLY_CLICKED;
    if (clickedFeeds >= ENOUGH_CLICKED_FEEDS) return undefined;
    const message = `${clickedFeeds} feeds have a click, and an interval needs ${ENOUGH_CLICKED_FEEDS}. A longer log would answer.`;
    return refuse("too-little-data", message);
  }

  /**
   * The values so far. Their intervals count the luck of the feeds and the error of the model. Where feeds are not
   * independent, `widening` gives the factor on that luck, for a weighted sum of the logged clicks and each target's.
   */
  finish(widening: (weights: number[]) => number = () => 1): RerankingValues | Refusal {
    const refusal = this.refusal();
    if (refusal) return refusal;
    const { feeds, totals, products, unserved, room } = this;
    const means = Array.from(totals, (total) => total / feeds);
    const orders = means.length / 2;
    const covariance = products.map((row, one) =>
      row.map((sum, other) => (sum / feeds - means[one] * means[other]) / (feeds - 1)),
    );
    const modelVariance = this.modelError.variances(this.lastServed, means.length);
    const weightsOf = (one: number, other: number, multiple: number): number[] =>
      means.map((_, at) => Number(at === one) - (at === other ? multiple : 0));
    /** One value less a multiple of another. */
    const contrast = (one: number, other: number, multiple: number, critical: number): Estimate => {
      const weights = weightsOf(one, other, multiple);
      const factor = widening(one < orders ? weights.slice(0, orders) : weights.slice(orders));
      const standardError = Math.sqrt(
        factor ** 2 * varianceAlong(covariance, weights) + means[0] ** 2 * modelVariance(weights),
      );
      const estimate = means[one] - multiple * means[other];
      const low = estimate - critical * standardError - (multiple * room[other]) / feeds;
      const high = estimate + critical * standardError + room[one] / feeds;
      return {
        estimate,
        standardError,
        interval: { low: multiple === 0 ? Math.max(0, low) : low, high, level: LEVEL },
      };
    };
    const jointly = jointCritical((orders * (orders - 1)) / 2);
    const value = (at: number): Estimate => contrast(at, 0, 0, CRITICAL);
    const targets = unserved.map((unservedSlots, index): TargetValue => {
      const at = index + 1;
      const ratio = means[at] / means[0];
      const { standardError, interval } = contrast(at, 0, ratio, jointly);
      const [low, high] = [interval.high, interval.low].map((end) =>
        clamp(1 - ratio - end / means[0], -Infinity, 1),
      );
      return {
        target: value(at),
        difference: contrast(at, 0, 1, jointly),
        cost: {
          estimate: 1 - ratio,
          standardError: standardError / means[0],
          interval: { low, high, level: LEVEL },
        },
        verdict: verdictOn(-high, -low),
        unservedSlots,
        dcg: {
          logged: value(orders),
          target: value(orders + at),
          difference: contrast(orders + at, orders, 1, jointly),
        },
        modelError: Math.sqrt(modelVariance(weightsOf(at, 0, ratio))),
      };
    });
    const differences = targets.flatMap((_, a) =>
      targets.slice(a + 1).map((_, after) => {
        const b = a + 1 + after;
        const difference = contrast(a + 1, b + 1, 1, jointly);
        return { a, b, ...difference, verdict: verdictOn(difference.interval.low, difference.interval.high) };
      }),
    );
    return {
      status: "ok",
      feeds,
      logged: value(0),
      targets,
      differences,
      assumptions: this.model.assumptions,
    };
  }
}

/** `RerankingValuer` in one call. */
export function valueRerankings(input: RerankedColumns & { model: ClickModel }): RerankingValues | Refusal {
  checkOptionNames(input, ["model", ...COLUMNS, "targets"]);
  const { model, ...batch } = input;
  return new RerankingValuer({ model }).add(batch).finish();
}
