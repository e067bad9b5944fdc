import { CORRECTION, ROWS, type Sums, WEIGHT, type WeightedRows } from "./sums";

/** Sums over the rows of one bin, where w is the weight before it is divided. */
class Bin {
  rows = 0;
  rewards = 0;
  rewardSquares = 0;
  weights = 0;
  weightSquares = 0;
  weighted = 0;
  weightedSquares = 0;
}

/**
 * Clips weights that are known only up to a whole divisor, which comes after the last row. A row is clipped
 * when `floor(w / cap)` reaches the divisor, so bins on that number clip exactly, whatever the divisor is.
 */
export class LateClipping {
  private readonly bins = new Map<number, Bin>();

  /** No divisor will be above `maxDivisor`, so one bin holds all the rows from there on. */
  constructor(
    private readonly cap: number,
    private readonly maxDivisor: number,
  ) {}

  add({ rewards, counts }: WeightedRows, weights: Float64Array): void {
    const lightest = this.binAt(0);
    for (let row = 0; row < rewards.length; row++) {
      const weight = weights[row];
      const reward = rewards[row];
      const count = counts ? counts[row] : 1;
      const bin =
        weight < this.cap
          ? lightest
          : this.binAt(Math.min(this.maxDivisor, Math.floor(weight / this.cap)) | 0);
      bin.rows += count;
      bin.weights += count * weight;
      bin.weightSquares += count * weight * weight;
      if (reward === 0) continue;
      bin.rewards += count * reward;
      bin.rewardSquares += count * reward * reward;
      bin.weighted += count * weight * reward;
      bin.weightedSquares += count * weight * reward * weight * reward;
    }
  }

  merge(other: LateClipping): void {
    for (const [key, from] of other.bins) {
      const into = this.binAt(key);
      for (const name of Object.keys(from) as (keyof Bin)[]) into[name] += from[name];
    }
  }

  /**
   * The sums that `unclipped` would hold with its weights clipped. Bins forget feeds, so the spread between
   * feeds is that between rows, times the same ratio as for the unclipped weights.
   */
  clip(unclipped: Sums, divisor: number): Sums {
    const [before, after] = [this.totalsAt(Infinity, divisor), this.totalsAt(divisor, divisor)];
    const { totals, products } = unclipped;
    const spreadOfRows = ({ correction, squares }: typeof after): number =>
      squares - correction ** 2 / totals[ROWS];
    const [mean, clippedMean] = [before.correction / totals[ROWS], after.correction / totals[ROWS]];
    const rowSquares = products[ROWS][ROWS];
    const spreadOfFeeds =
      products[CORRECTION][CORRECTION] - 2 * mean * products[ROWS][CORRECTION] + mean ** 2 * rowSquares;
    const designEffect =
      spreadOfRows(before) > 1e-12 * before.squares ? spreadOfFeeds / spreadOfRows(before) : 1;

    const clipped = structuredClone(unclipped);
    clipped.totals[CORRECTION] = after.correction;
    clipped.totals[WEIGHT] = after.weights;
    clipped.weightSquares = after.weightSquares;
    clipped.products[ROWS][CORRECTION] = clippedMean * rowSquares;
    clipped.products[CORRECTION][CORRECTION] =
      designEffect * spreadOfRows(after) + clippedMean ** 2 * rowSquares;
    return clipped;
  }

  private totalsAt(
    firstClipped: number,
    divisor: number,
  ): Record<"correction" | "squares" | "weights" | "weightSquares", number> {
    const totals = { correction: 0, squares: 0, weights: 0, weightSquares: 0 };
    for (const [key, bin] of this.bins) {
      const clipped = key >= firstClipped;
      const scale = clipped ? this.cap : 1 / divisor;
      totals.correction += scale * (clipped ? bin.rewards : bin.weighted);
      totals.squares += scale ** 2 * (clipped ? bin.rewardSquares : bin.weightedSquares);
      totals.weights += scale * (clipped ? bin.rows : bin.weights);
      totals.weightSquares += scale ** 2 * (clipped ? bin.rows : bin.weightSquares);
    }
    return totals;
  }

  private binAt(key: number): Bin {
    let bin = this.bins.get(key);
    if (!bin) {
      bin = new Bin();
      this.bins.set(key, bin);
    }
    return bin;
  }
}
