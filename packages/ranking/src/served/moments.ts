import type { SamplingError } from "./clusters";

/** The running mean and variance of a value that is measured once per feed. */
export class Moments {
  count = 0;
  mean = 0;
  private squaredDeviations = 0;

  add(value: number): void {
    const offset = value - this.mean;
    this.mean += offset / ++this.count;
    this.squaredDeviations += offset * (value - this.mean);
  }

  merge(other: Moments): void {
    if (other.count === 0) return;
    const offset = other.mean - this.mean;
    const otherShare = other.count / (this.count + other.count);
    this.squaredDeviations += other.squaredDeviations + offset ** 2 * this.count * otherShare;
    this.mean += offset * otherShare;
    this.count += other.count;
  }

  get standardDeviation(): number {
    return this.count > 1 ? Math.sqrt(this.squaredDeviations / (this.count - 1)) : 0;
  }

  /** The error of the mean if feeds are independent. `Clusters` would do too, but less exactly and at a cost for each feed. */
  get samplingError(): SamplingError {
    return { error: this.standardDeviation / Math.sqrt(this.count), degrees: this.count - 1 };
  }
}
