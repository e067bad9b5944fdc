/** The rows whose weight is at least `low` and below `high`. */
export interface WeightBand {
  low: number;
  high: number;
  rows: number;
}

const EXPONENTS = 2048;
const EXPONENT_BIAS = 1023;

/** A histogram of the positive weights, in bands that double. */
export class WeightSpread {
  private readonly rows = new Float64Array(EXPONENTS);

  add(weights: Float64Array, counts: Float64Array | undefined): void {
    // A double's exponent is its band, and reading it is several times faster than a logarithm.
    const bits = new DataView(new ArrayBuffer(8));
    for (let row = 0; row < weights.length; row++) {
      bits.setFloat64(0, weights[row]);
      this.rows[(bits.getUint16(0) >> 4) % EXPONENTS] += counts ? counts[row] : 1;
    }
  }

  merge(other: WeightSpread): void {
    other.rows.forEach((rows, exponent) => {
      this.rows[exponent] += rows;
    });
  }

  /** From the first band with a row to the last, for weights multiplied by `scale`. */
  bands(scale: number): WeightBand[] {
    const first = this.rows.findIndex((rows, exponent) => rows > 0 && exponent > 0);
    const end = this.rows.findLastIndex((rows) => rows > 0) + 1;
    return Array.from(this.rows.subarray(first, end), (rows, band) => {
      const low = scale * 2 ** (first + band - EXPONENT_BIAS);
      return { low, high: 2 * low, rows };
    });
  }
}
