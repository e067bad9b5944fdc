import { zeros } from "../algebra";
import { EVIDENCE, type Evidence, rowWeight } from "../appeal/evidence";
import { FEATURES } from "../appeal/features";
import {
  flatPrior,
  leansOf,
  type Prior,
  priorLooks,
  priorMeans,
  shrink,
  stepPrior,
  updateSpread,
} from "../appeal/prior";
import type { Id } from "../input/ids";
import { type Followed, follow, followed } from "../readers/follow";
import { Reader } from "../readers/reader";
import { type Terms, termsOff } from "../readers/terms";
import type { TrainingLog } from "./training-log";

/** Where a fit stands. Without `appeals`, each row has the prior's. */
export interface Standpoint {
  terms: Terms;
  prior: Prior;
  appeals?: Float64Array;
}

/** Appeals kept in step with the terms and the prior as a fit moves them. */
export class FitState {
  readonly followed: Followed;
  /** For each row: its item's appeal from the other feeds alone, so that every feed is a held-out one. */
  readonly appeals: Float64Array;
  /** For each row: what it counts for in its item's evidence, and its click less the fitted chance. */
  readonly weights: Float64Array;
  readonly residuals: Float64Array;
  /** For each item: its sums, how far it leans on the prior, and the prior's mean. */
  readonly evidence: Evidence;
  leans: Float64Array = new Float64Array(0);
  means: Float64Array = new Float64Array(0);

  terms: Terms = termsOff();
  prior: Prior = flatPrior(0.1, FEATURES);

  constructor(readonly log: TrainingLog) {
    const rows = log.ranks.length;
    this.followed = followed(rows);
    this.appeals = new Float64Array(rows);
    this.weights = new Float64Array(rows);
    this.residuals = new Float64Array(rows);
    this.evidence = zeros(EVIDENCE, log.lastRank + log.repeated.length);
  }

  /** Takes up a standpoint, unless it is there already. */
  start({ terms, prior, appeals }: Standpoint): this {
    if (terms === this.terms && prior === this.prior) return this;
    const { items, features } = this.log;
    this.terms = terms;
    this.prior = prior;
    this.means = priorMeans(prior.coefficients, features);
    if (appeals) this.appeals.set(appeals);
    else for (let place = 0; place < items.length; place++) this.appeals[place] = this.means[items[place]];
    this.follow();
    this.gather();
    this.holdOut();
    this.follow();
    return this;
  }

  /** Each row's chance under these terms and the present appeals. */
  follow(
    terms: Terms = this.terms,
    into: Followed = this.followed,
    offsets: Uint32Array = this.log.offsets,
  ): Followed {
    const { ranks, clicks, lastRank } = this.log;
    return follow(new Reader(terms, lastRank), { offsets, ranks, clicks }, this.appeals, into);
  }

  /** Moves to new terms and a new prior, and estimates the appeals again. A long move also refits the prior. */
  moveTo(terms: Terms, coefficients: number[], isLong: boolean): void {
    const { evidence, log } = this;
    const { features } = log;
    const before = this.means;
    this.terms = terms;
    this.means = priorMeans(coefficients, features);
    this.rescale(before);
    this.follow();
    this.gather();
    // The prior trades against the terms along a curve, which a straight step overshoots.
    for (let round = 0; isLong && round < 3; round++) {
      const step = stepPrior({ coefficients, spread: this.prior.spread }, features, this.means, evidence);
      coefficients = step.coefficients;
      this.means = priorMeans(coefficients, features);
      if (step.gain < 20) break;
    }
    this.prior = { coefficients, spread: updateSpread(this.prior.spread, features, this.means, evidence) };
    this.holdOut();
    this.follow();
  }

  /** Moves each appeal as its prior moved, since together they make up for a change in the terms. */
  private rescale(before: Float64Array): void {
    const { appeals, means } = this;
    const { items } = this.log;
    for (let place = 0; place < items.length; place++)
      appeals[place] = Math.min(0.99, (appeals[place] * means[items[place]]) / before[items[place]]);
  }

  /** Sums each item's evidence, and leaves each row's click less its offset in `residuals`. */
  private gather(): void {
    const { items, clicks, copies } = this.log;
    const { chances, looks } = this.followed;
    const { appeals, weights, residuals, means } = this;
    const { clicks: itemClicks, looks: itemLooks, squaredLooks } = this.evidence;
    for (const sums of [itemClicks, itemLooks, squaredLooks]) sums.fill(0);
    for (let place = 0; place < items.length; place++) {
      const item = items[place];
      const offset = chances[place] - looks[place] * appeals[place];
      const weight = rowWeight(looks[place], offset, means[item]);
      const seen = weight * looks[place];
      weights[place] = weight;
      residuals[place] = clicks[place] - offset;
      itemClicks[item] += copies[place] * weight * residuals[place];
      itemLooks[item] += copies[place] * seen;
      squaredLooks[item] += copies[place] * seen * seen;
    }
  }

  private holdOut(): void {
    const { items, features } = this.log;
    const { looks } = this.followed;
    const { appeals, weights, residuals, means, evidence } = this;
    const { clicks: itemClicks, looks: itemLooks } = evidence;
    const leans = leansOf(this.prior.spread, features, means, evidence);
    this.leans = leans;
    for (let place = 0; place < items.length; place++) {
      const item = items[place];
      const mean = means[item];
      // The looks that the prior is worth, which are all but endless for a pool.
      const worth = (leans[item] * itemLooks[item] + 1e-12) / (1 - leans[item] + 1e-15);
      const otherClicks = itemClicks[item] - weights[place] * residuals[place];
      appeals[place] = shrink(mean, worth, otherClicks, itemLooks[item] - weights[place] * looks[place]);
      residuals[place] -= (looks[place] * (worth * mean + itemClicks[item])) / (worth + itemLooks[item]);
    }
  }

  /** Each feed's log-likelihood, and their total over the log. */
  heldOut(): { heldOut: Float64Array; total: number } {
    const { offsets, clicks, copies } = this.log;
    const heldOut = new Float64Array(offsets.length - 1);
    let total = 0;
    for (let feed = 0; feed < heldOut.length; feed++) {
      heldOut[feed] = logLikelihood(this.followed.chances, clicks, offsets[feed], offsets[feed + 1]);
      total += heldOut[feed] * copies[offsets[feed]];
    }
    return { heldOut, total };
  }

  /** Each item's appeal from all of its feeds. */
  itemAppeals(): { items: Id[]; appeals: number[] } {
    const { means, evidence, weights, followed, prior, log } = this;
    const appealOf = (item: number, clicks: number, looks: number, squaredLooks: number): number =>
      shrink(means[item], priorLooks(means[item], prior.spread, looks, squaredLooks), clicks, looks);
    const repeated = log.repeated.map((_, at) => {
      const item = log.lastRank + at;
      return appealOf(item, evidence.clicks[item], evidence.looks[item], evidence.squaredLooks[item]);
    });
    const once = log.once.places.map((place) => {
      const offset = followed.chances[place] - followed.looks[place] * this.appeals[place];
      const seen = weights[place] * followed.looks[place];
      return appealOf(log.items[place], weights[place] * (log.clicks[place] - offset), seen, seen * seen);
    });
    return { items: log.repeated.concat(log.once.ids), appeals: repeated.concat(once) };
  }
}

function logLikelihood(chances: Float64Array, clicks: Uint8Array, start: number, end: number): number {
  let sum = 0;
  let product = 1;
  for (let place = start; place < end; place++) {
    product *= clicks[place] === 1 ? chances[place] : 1 - chances[place];
    if (product > 1e-200 && place < end - 1) continue;
    sum += Math.log(product);
    product = 1;
  }
  return sum;
}
