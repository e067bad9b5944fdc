import { zeroMatrix } from "../statistics/algebra";
import { inBlocks } from "../statistics/blocks";
import { addToReader, emptyReaderSums, mergeReaderSums, type ReaderSums } from "../statistics/reader-sums";
import type { WeightedRows } from "./sums";

/** A unit's totals for two policies, A and B, in the order of `totals` and `products`. */
export const PAIR = { rows: 0, direct: 1, correctionA: 2, weightA: 3, correctionB: 4, weightB: 5 } as const;
const TOTALS = 6;

/** Rows are binned by the ratio of their two weights, in quarters of each doubling from 2^−32 to 2^32. */
const BINS = 256;
const FIRST_BIN = (127 - 32) * 4;
/** Σ a, Σ b, Σ a², Σ a b, Σ b², Σ a r and Σ b r, for weights a and b and reward r. */
const BIN_SIZE = 7;
const ratio = new Float32Array(1);
const ratioBits = new Int32Array(ratio.buffer);

/** The rows that one policy favours over the other, weighted by how much. */
export interface Side {
  /** The share of all choices that moves to these rows. */
  mass: number;
  meanReward: number;
  effectiveSampleSize: number;
}

/** How two policies' estimates on the same rows vary together. It stays apart from `Sums` so that one policy does not pay for two. */
export class PairedSums {
  units = -0;
  readonly totals = new Float64Array(TOTALS);
  /** Only entries on and above the diagonal are filled. */
  readonly products = zeroMatrix(TOTALS);
  readonly bins = new Float64Array(BINS * BIN_SIZE);
  byReader: ReaderSums | undefined;

  /** The two differ only in `weights` and `targetValues`. */
  add(a: WeightedRows, b: WeightedRows): void {
    if (a.readers) this.byReader ??= emptyReaderSums(TOTALS);
    inBlocks(a.offsets ? a.offsets.length - 1 : a.rewards.length, (first, last) =>
      this.addGroups(a, b, first, last),
    );
  }

  merge(other: PairedSums): void {
    this.units += other.units;
    this.byReader = mergeReaderSums(this.byReader, other.byReader);
    const theirs = [other.totals, other.bins, ...other.products];
    [this.totals, this.bins, ...this.products].forEach((sums, index) => {
      for (let at = 0; at < sums.length; at++) sums[at] += theirs[index][at];
    });
  }

  /** The rows that A favours, then those that B does. Which is which depends on the weights' totals, hence the bins. */
  sides(): [Side, Side] {
    const [scaleA, scaleB] = [1 / this.totals[PAIR.weightA], 1 / this.totals[PAIR.weightB]];
    const sums = [0, 1].map(() => ({ mass: 0, squares: 0, rewards: 0 }));
    for (let at = 0; at < this.bins.length; at += BIN_SIZE) {
      const [a, b, aa, ab, bb, ar, br] = this.bins.subarray(at, at + BIN_SIZE);
      const mass = scaleA * a - scaleB * b;
      const side = sums[mass >= 0 ? 0 : 1];
      side.mass += mass;
      side.squares += scaleA ** 2 * aa - 2 * scaleA * scaleB * ab + scaleB ** 2 * bb;
      side.rewards += scaleA * ar - scaleB * br;
    }
    return sums.map(({ mass, squares, rewards }) =>
      Math.abs(mass) > 1e-12 && squares > 0
        ? { mass: Math.abs(mass), meanReward: rewards / mass, effectiveSampleSize: mass ** 2 / squares }
        : { mass: 0, meanReward: 0, effectiveSampleSize: 1 },
    ) as [Side, Side];
  }

  private addGroups(a: WeightedRows, b: WeightedRows, first: number, last: number): void {
    const {
      rewards,
      counts,
      predictions,
      offsets,
      rows,
      readers,
      weights: weightsA,
      targetValues: valuesA,
    } = a;
    const { weights: weightsB, targetValues: valuesB } = b;
    const { totals, products, bins, byReader } = this;
    const [withRows, withDirect, withCorrectionA, withWeightA, withCorrectionB, withWeightB] = products;
    for (let group = first; group < last; group++) {
      let size = 0;
      let direct = 0;
      let correctionA = 0;
      let totalA = 0;
      let correctionB = 0;
      let totalB = 0;
      let reader = 0;
      const end = offsets ? offsets[group + 1] : group + 1;
      for (let place = offsets ? offsets[group] : group; place < end; place++) {
        const row = rows ? rows[place] : place;
        const count = counts ? counts[row] : 1;
        const reward = rewards[row];
        const residual = predictions ? reward - predictions[row] : reward;
        const weightA = weightsA ? weightsA[row] : 1;
        const weightB = weightsB ? weightsB[row] : 1;
        const massA = count * weightA;
        const massB = count * weightB;
        size += count;
        if (readers) reader = readers[row];
        if (valuesA && valuesB) direct += count * (valuesA[row] - valuesB[row]);
        correctionA += massA * residual;
        totalA += massA;
        correctionB += massB * residual;
        totalB += massB;
        ratio[0] = weightA / weightB;
        const at = BIN_SIZE * Math.max(0, Math.min(BINS - 1, (ratioBits[0] >> 21) - FIRST_BIN));
        bins[at] += massA;
        bins[at + 1] += massB;
        bins[at + 2] += massA * weightA;
        bins[at + 3] += massA * weightB;
        bins[at + 4] += massB * weightB;
        bins[at + 5] += massA * reward;
        bins[at + 6] += massB * reward;
      }
      if (size === 0) continue;
      // Without feeds, a cell is `size` identical units.
      const share = offsets || !counts ? 1 : 1 / size;
      this.units += offsets ? 1 : size;
      if (byReader)
        addToReader(
          byReader,
          reader,
          [size, direct, correctionA, totalA, correctionB, totalB],
          offsets ? 1 : size,
        );
      // Written out in the order of `PAIR`, since a loop over so few entries costs more than its arithmetic.
      totals[0] += size;
      withRows[0] += share * size * size;
      withRows[2] += share * size * correctionA;
      withRows[3] += share * size * totalA;
      withRows[4] += share * size * correctionB;
      withRows[5] += share * size * totalB;
      totals[2] += correctionA;
      withCorrectionA[2] += share * correctionA * correctionA;
      withCorrectionA[3] += share * correctionA * totalA;
      withCorrectionA[4] += share * correctionA * correctionB;
      withCorrectionA[5] += share * correctionA * totalB;
      totals[3] += totalA;
      withWeightA[3] += share * totalA * totalA;
      withWeightA[4] += share * totalA * correctionB;
      withWeightA[5] += share * totalA * totalB;
      totals[4] += correctionB;
      withCorrectionB[4] += share * correctionB * correctionB;
      withCorrectionB[5] += share * correctionB * totalB;
      totals[5] += totalB;
      withWeightB[5] += share * totalB * totalB;
      if (direct === 0) continue;
      totals[1] += direct;
      withRows[1] += share * size * direct;
      withDirect[1] += share * direct * direct;
      withDirect[2] += share * direct * correctionA;
      withDirect[3] += share * direct * totalA;
      withDirect[4] += share * direct * correctionB;
      withDirect[5] += share * direct * totalB;
    }
  }
}
