import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { upperQuantile } from "../normal";

const NORMAL_STEPS = 2 ** 16;

/** Quantiles of the normal at evenly spaced probabilities, each computed when first drawn. They reach ±4.3. */
let normalQuantiles: Float64Array | undefined;

/** The draws that the simulators need, from one seeded generator. */
export class Random {
  private readonly generator: ReturnType<typeof xoroshiro128plus>;
  private readonly quantiles: Float64Array;

  constructor(seed: number) {
    this.generator = xoroshiro128plus(seed);
    // Close seeds start in close states; a jump spreads the difference over every bit.
    this.generator.jump();
    normalQuantiles ??= new Float64Array(NORMAL_STEPS);
    this.quantiles = normalQuantiles;
  }

  /** Uniform on [0, 1). */
  uniform(): number {
    return (this.generator.next() >>> 0) / 2 ** 32;
  }

  /** Uniform on 0…limit − 1. */
  below(limit: number): number {
    return Math.floor(this.uniform() * limit);
  }

  normal(): number {
    const step = this.below(NORMAL_STEPS);
    this.quantiles[step] ||= upperQuantile((step + 0.5) / NORMAL_STEPS);
    return this.quantiles[step];
  }

  /** Draws indices in proportion to `weights`, in constant expected time, by a guide table over their running sum. */
  weighted(weights: Float64Array): () => number {
    const size = weights.length;
    let total = 0;
    const ends = weights.map((weight) => (total += weight));
    const guide = new Uint32Array(size);
    for (let bin = 0, index = 0; bin < size; bin++) {
      while (ends[index] <= (bin / size) * total) index++;
      guide[bin] = index;
    }
    return () => {
      const share = this.uniform();
      let index = guide[Math.floor(share * size)];
      while (ends[index] <= share * total) index++;
      return index;
    };
  }
}
