import { sum } from "../algebra/vectors";
import { FLOOR_TOLERANCE } from "../feeds/problem";
import { meetsFloor } from "../feeds/score";
import { MAX_LABELS } from "./feed-mix";

/**
 * Counts exactly the feeds under a floor. An entropy `H` in nats is under it when `H / log k` is, and `k` may
 * be known only after the last feed. So each feed is filed under the smallest `k` that would fail it.
 */
export class FloorCount {
  private readonly byFirstFailing: Float64Array;

  constructor(
    private readonly floor: number,
    private readonly inNats: boolean,
  ) {
    this.byFirstFailing = new Float64Array(inNats ? MAX_LABELS + 1 : 1);
  }

  add(value: number): void {
    if (!this.inNats) {
      if (!meetsFloor(value, this.floor)) this.byFirstFailing[0]++;
    } else if (this.floor > FLOOR_TOLERANCE) {
      const firstFailing = Math.floor(Math.exp(value / (this.floor - FLOOR_TOLERANCE))) + 1;
      if (firstFailing <= MAX_LABELS) this.byFirstFailing[firstFailing]++;
    }
  }

  merge(other: FloorCount): void {
    for (let index = 0; index < this.byFirstFailing.length; index++)
      this.byFirstFailing[index] += other.byFirstFailing[index];
  }

  feedsBelow(viewpoints: number): number {
    return sum(this.byFirstFailing.subarray(0, viewpoints + 1));
  }
}
