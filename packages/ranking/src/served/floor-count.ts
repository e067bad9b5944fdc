import { addAll, sum, withRoom } from "../algebra/vectors";
import { FLOOR_TOLERANCE, meetsFloor } from "../measures/floor";
import { MAX_LABELS } from "./served-feeds";

/**
 * Counts exactly the feeds under a floor. An entropy `H` in nats is under it when `H / log k` is, and `k` may
 * be known only after the last feed. So each feed is filed under the smallest `k` that would fail it.
 */
export class FloorCount {
  private byFirstFailing: Float64Array = new Float64Array(1);

  constructor(
    private readonly floor: number,
    private readonly inNats: boolean,
  ) {}

  add(value: number): void {
    if (!this.inNats) {
      if (!meetsFloor(value, this.floor)) this.byFirstFailing[0]++;
    } else if (this.floor > FLOOR_TOLERANCE) {
      const firstFailing = Math.floor(Math.exp(value / (this.floor - FLOOR_TOLERANCE))) + 1;
      if (firstFailing > MAX_LABELS) return;
      this.byFirstFailing = withRoom(this.byFirstFailing, firstFailing + 1);
      this.byFirstFailing[firstFailing]++;
    }
  }

  merge(other: FloorCount): void {
    this.byFirstFailing = addAll(this.byFirstFailing, other.byFirstFailing);
  }

  feedsBelow(viewpoints: number): number {
    return sum(this.byFirstFailing.subarray(0, viewpoints + 1));
  }
}
