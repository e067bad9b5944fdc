import { fitAppealPrior } from "../fit/appeal-prior";
import type { ItemCells } from "../fit/item-cells";
import { numberLevels, totalsBy } from "../fit/levels";
import { dot, factorise, type Matrix, solve, zeroMatrix } from "../statistics/algebra";
import type { Debiasing, InstrumentSums } from "./instrument";
import { measureOverdispersion } from "./overdispersion";

/** Each rank down to this one has its own rate of undeserved clicks. Deeper ranks share them in bands. */
const OWN_LEVELS = 8;
const CLUSTERS = 61;
/** Undeserved clicks are taken to have died out at the depth where this share of all clicks is left. */
const DEEP_SHARE = 0.15;
const ITERATIONS = 20;

/** Every item's cells, clicked or not, with their impressions scaled for feed length and scroll depth. */
export interface TrustCounts {
  cells: ItemCells;
  served: Float64Array;
  /** Set where each cell is one row, and its impressions are only a weight. */
  isRows: boolean;
  /** The plain free curve, indexed by rank. It only weights the cells, and is 0 at ranks to leave out. */
  exposure: Float64Array;
}

/** An instrument's sums, by cluster and then rank. */
type RankSums = Record<"sums" | "squares" | "rows", Float64Array>;

/** An item that is nearly always clicked cannot gain higher up, which would pass for trust in the others. */
function isSaturated({ offsets, impressions, clicks }: ItemCells, item: number): boolean {
  for (let cell = offsets[item]; cell < offsets[item + 1]; cell++)
    if (impressions[cell] >= 20 && clicks[cell] >= 0.95 * impressions[cell]) return true;
  return false;
}

/** Weights that average over the deepest levels. */
function deepWeights(levelClicks: Float64Array): Float64Array {
  const wanted = DEEP_SHARE * levelClicks.reduce((sum, clicks) => sum + clicks, 0);
  const weights = new Float64Array(levelClicks.length);
  for (let level = weights.length - 1, left = wanted; level >= 0; left -= levelClicks[level--])
    weights[level] = Math.max(0, Math.min(left, levelClicks[level])) / wanted;
  return weights;
}

/**
 * Readers who trust top results click `α(rank) × appeal + β(rank)` (Vardasbi, Oosterhuis and de Rijke, CIKM 2020), so
 * clicks fall faster with rank for a poor item than for a good one. The instrument is log rank, less as much of a
 * function of rank over appeal as cancels any β. What is left measures α alone.
 */
export class TrustModel {
  readonly instrument: InstrumentSums;
  private readonly levels: Uint16Array;
  private readonly levelCount: number;
  private readonly clicks: Float64Array;
  private readonly looks: Float64Array;
  private readonly places: Float64Array;
  private readonly priorLooks: Float64Array;
  private readonly priorClicks: number;
  /** The factored matrix of a regression on rank levels, within item, that weights each look by 1 / appeal. */
  private readonly regression: Matrix;
  private readonly deep: Float64Array;
  private readonly logRanks: Float64Array;
  /** By level, the function of rank that cancels undeserved clicks. */
  private readonly cancelling: Float64Array;
  private clicksOnLevels: Matrix | undefined;
  /** One item's share of its looks at each level that it touches. */
  private readonly shares: Float64Array;
  private readonly touched: Uint16Array;
  private touchedCount = 0;

  constructor(private readonly counts: TrustCounts) {
    const { cells, served, exposure } = counts;
    const { ranks, itemClicks } = cells;
    ({ numbers: this.levels, count: this.levelCount } = numberLevels(totalsBy(ranks, served), OWN_LEVELS));
    this.deep = deepWeights(
      totalsBy(
        this.levels,
        totalsBy(ranks, cells.clicks).map((clicks, rank) => (exposure[rank] > 0 ? clicks : 0)),
      ),
    );
    this.shares = new Float64Array(this.levelCount);
    this.touched = new Uint16Array(this.levelCount);
    const logRanks = exposure.map((_, rank) => Math.log(Math.max(1, rank)));
    [this.clicks, this.looks, this.places] = [0, 1, 2].map(() => new Float64Array(itemClicks.length));
    for (let item = 0; item < itemClicks.length; item++) this.describeItem(item, logRanks);
    const { means, shape } = fitAppealPrior({ clicks: this.clicks, looks: this.looks, places: this.places });
    this.priorClicks = Math.max(2, shape);
    this.priorLooks = means.map((mean) => this.priorClicks / mean);

    const { matrix, target } = this.normalEquations(logRanks);
    // Item effects absorb a constant, and any level that no item links to the rest.
    const ridge = target.map((_, level) => 1e-9 * matrix[level][level] + 1e-9);
    this.regression = factorise(matrix, ridge);
    this.logRanks = logRanks;
    this.cancelling = solve(this.regression, target);
    this.instrument = this.sumInstrument(0);
  }

  /**
   * An item that happens to do well at the top looks both appealing and steep. This instrument allows for cells that
   * differ so. It is not the usual one because trust makes them differ too.
   */
  overdispersedInstrument(): InstrumentSums {
    const overdispersion = this.counts.isRows ? 0 : measureOverdispersion(this.counts, this.looks);
    return overdispersion > 0 ? this.sumInstrument(overdispersion) : this.instrument;
  }

  /**
   * Under this exposure, the chance at each rank of clicking an item that deserves none, given a look, as odds. The top
   * rank is taken to be always looked at, and an item that deserves a click to get it.
   */
  debias(inverseExposure: Float64Array): Required<Debiasing> {
    this.clicksOnLevels ??= this.sumClicksOnLevels();
    const { levels, clicksOnLevels, regression, deep } = this;
    let [weights, offsets] = [inverseExposure, new Float64Array(levels.length)];
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      const odds = solve(
        regression,
        Float64Array.from(clicksOnLevels, (row) => dot(row, weights)),
      );
      const floor = dot(odds, deep);
      offsets = offsets.map((_, rank) => (this.counts.exposure[rank] > 0 ? odds[levels[rank]] - floor : 0));
      weights = inverseExposure.map((inverse, rank) => inverse * (1 + offsets[rank]));
    }
    return { weights, offsets };
  }

  private inverseAppeal(item: number, clicks: number): number {
    return (this.looks[item] + this.priorLooks[item]) / (clicks + this.priorClicks);
  }

  /**
   * A click must not raise its own item's appeal, so the clicks that its row was expected to draw stand in for it. Under
   * overdispersion it also marks a lucky cell, whose other lucky clicks are left out with it.
   */
  private inverseAppealAtClick(item: number, cell: number, overdispersion: number): number {
    const { cells, served, exposure, isRows } = this.counts;
    const looks = served[cell] * exposure[cells.ranks[cell]];
    const others = (cells.itemClicks[item] - 1) * (1 - (overdispersion * looks) / this.looks[item]);
    const look = isRows ? looks : looks / cells.impressions[cell];
    return this.inverseAppeal(item, others + look / this.inverseAppeal(item, others));
  }

  private describeItem(item: number, logRanks: Float64Array): void {
    const { cells, served, exposure } = this.counts;
    const { offsets, ranks } = cells;
    if (isSaturated(cells, item)) return;
    let looks = 0;
    let moment = 0;
    for (let cell = offsets[item], end = offsets[item + 1]; cell < end; cell++) {
      const look = served[cell] * exposure[ranks[cell]];
      looks += look;
      moment += look * logRanks[ranks[cell]];
    }
    this.clicks[item] = cells.itemClicks[item];
    this.looks[item] = looks;
    this.places[item] = looks > 0 ? moment / looks : 0;
  }

  /** Makes `shares` and `touched` describe an item. False where it has no looks at several cells, and tells nothing. */
  private turnTo(item: number): boolean {
    const { cells, served, exposure } = this.counts;
    const { offsets, ranks } = cells;
    const { shares, touched, levels } = this;
    if (offsets[item + 1] - offsets[item] < 2 || this.looks[item] === 0) return false;
    for (let at = 0; at < this.touchedCount; at++) shares[touched[at]] = 0;
    const perLook = 1 / this.looks[item];
    let count = 0;
    for (let cell = offsets[item], end = offsets[item + 1]; cell < end; cell++) {
      const share = served[cell] * exposure[ranks[cell]] * perLook;
      const level = levels[ranks[cell]];
      if (!(share > 0)) continue;
      if (shares[level] === 0) touched[count++] = level;
      shares[level] += share;
    }
    this.touchedCount = count;
    return true;
  }

  private normalEquations(logRanks: Float64Array): { matrix: Matrix; target: Float64Array } {
    const [matrix, target] = [zeroMatrix(this.levelCount), new Float64Array(this.levelCount)];
    for (let item = 0; item < this.looks.length; item++)
      if (this.turnTo(item)) this.addEquations(item, logRanks, matrix, target);
    return { matrix, target };
  }

  private addEquations(item: number, logRanks: Float64Array, matrix: Matrix, target: Float64Array): void {
    const { cells, served, exposure } = this.counts;
    const { offsets, ranks } = cells;
    const { shares, touched, touchedCount, levels } = this;
    const weight = this.looks[item] * this.inverseAppeal(item, cells.itemClicks[item]);
    for (let one = 0; one < touchedCount; one++) {
      const row = matrix[touched[one]];
      const weighted = weight * shares[touched[one]];
      row[touched[one]] += weighted;
      for (let other = 0; other < touchedCount; other++)
        row[touched[other]] -= weighted * shares[touched[other]];
    }
    const place = this.places[item];
    for (let cell = offsets[item], end = offsets[item + 1]; cell < end; cell++) {
      const rank = ranks[cell];
      target[levels[rank]] += served[cell] * exposure[rank] * (logRanks[rank] - place);
    }
  }

  private addInstrument(item: number, overdispersion: number, into: RankSums): void {
    const { cells, served, exposure } = this.counts;
    const { offsets, ranks, clicks, impressions } = cells;
    const { levels, shares, touched, logRanks, cancelling } = this;
    const { sums, squares, rows } = into;
    const start = offsets[item];
    const end = offsets[item + 1];
    let centre = 0;
    let rankSum = 0;
    for (let at = 0; at < this.touchedCount; at++) centre += shares[touched[at]] * cancelling[touched[at]];
    // Clusters follow an item's counts, so that they do not depend on its number.
    for (let cell = start; cell < end; cell++) rankSum += ranks[cell] * impressions[cell];
    const first = ((rankSum % CLUSTERS) * levels.length) | 0;
    const inverseAppeal = this.inverseAppeal(item, cells.itemClicks[item]);
    const place = this.places[item];
    for (let cell = start; cell < end; cell++) {
      const rank = ranks[cell];
      const plain = logRanks[rank] - place;
      const cancelled = cancelling[levels[rank]] - centre;
      rows[first + rank] += served[cell] * exposure[rank] * (plain - cancelled * inverseAppeal);
      if (clicks[cell] === 0) continue;
      const value =
        exposure[rank] * (plain - cancelled * this.inverseAppealAtClick(item, cell, overdispersion));
      sums[first + rank] += clicks[cell] * value;
      squares[first + rank] += clicks[cell] * (1 - (clicks[cell] - 1) / impressions[cell]) * value * value;
    }
  }

  private sumInstrument(overdispersion: number): InstrumentSums {
    const { levels } = this;
    const [sums, squares, rows] = Array.from({ length: 3 }, () => new Float64Array(CLUSTERS * levels.length));
    const into = { sums, squares, rows };
    for (let item = 0; item < this.looks.length; item++)
      if (this.turnTo(item)) this.addInstrument(item, overdispersion, into);
    const used = Array.from(rows.keys()).filter((at) => rows[at] !== 0 || squares[at] !== 0);
    const pick = (column: Float64Array): number[] => used.map((at) => column[at]);
    return {
      clusters: used.map((at) => Math.floor(at / levels.length)),
      ranks: used.map((at) => at % levels.length),
      sums: pick(sums),
      squares: pick(squares),
      rows: pick(rows),
    };
  }

  /** By level and rank, what a click adds to the regression's target for each unit of its weight. */
  private sumClicksOnLevels(): Matrix {
    const { cells, exposure } = this.counts;
    const { levels, shares, touched } = this;
    const matrix = Array.from({ length: this.levelCount }, () => new Float64Array(levels.length));
    for (let item = 0; item < this.looks.length; item++) {
      if (!this.turnTo(item)) continue;
      for (let cell = cells.offsets[item]; cell < cells.offsets[item + 1]; cell++) {
        if (cells.clicks[cell] === 0) continue;
        const rank = cells.ranks[cell];
        const weight = cells.clicks[cell] * exposure[rank] * this.inverseAppealAtClick(item, cell, 0);
        matrix[levels[rank]][rank] += weight;
        for (let at = 0; at < this.touchedCount; at++)
          matrix[touched[at]][rank] -= weight * shares[touched[at]];
      }
    }
    return matrix;
  }
}
