import { FLOOR_TOLERANCE, meetsFloor } from "../measures/floor";
import { excessOf, type Shortlist } from "./shortlist";

/** Values and diversities that differ by less than this differ by rounding. */
export const TIE = 1e-13;

/** A layout and its figures. */
export class Scored {
  readonly layout: Int32Array;
  readonly shares: Float64Array;
  readonly counts: Int32Array;
  value = -Infinity;
  diversity = -Infinity;
  /** The total share by which viewpoints are outside their limits. */
  excess = Infinity;

  constructor(readonly list: Shortlist) {
    this.layout = new Int32Array(list.places);
    this.shares = new Float64Array(list.viewpoints);
    this.counts = new Int32Array(list.viewpoints);
  }

  /** Works out the figures of `layout` as it now is. */
  score(): this {
    const { list, layout, shares, counts } = this;
    const { weights, values, stride } = list;
    for (let viewpoint = 0; viewpoint < counts.length; viewpoint++) shares[viewpoint] = counts[viewpoint] = 0;
    let value = 0;
    for (let place = 0; place < layout.length; place++) {
      const viewpoint = layout[place];
      value += weights[place] * values[viewpoint * stride + counts[viewpoint]++];
      shares[viewpoint] += weights[place];
    }
    let excess = 0;
    if (list.hasLimits)
      for (let each = 0; each < shares.length; each++) excess += excessOf(list, each, shares[each]);
    this.value = value;
    this.diversity = list.diversityOf(shares);
    this.excess = excess > FLOOR_TOLERANCE ? excess : 0;
    return this;
  }

  get complies(): boolean {
    return this.excess === 0 && meetsFloor(this.diversity, this.list.floor);
  }
}

/** The best layout so far: the nearest to the limits on shares, then to the floor, then the most engaging. */
export class Leader extends Scored {
  offer(rival: Scored): boolean {
    if (!this.losesTo(rival)) return false;
    this.layout.set(rival.layout);
    this.score();
    return true;
  }

  private losesTo({ value, diversity, excess, complies }: Scored): boolean {
    if (complies !== this.complies) return complies;
    if (!complies) {
      if (Math.abs(excess - this.excess) > TIE) return excess < this.excess;
      if (Math.abs(diversity - this.diversity) > TIE) return diversity > this.diversity;
    }
    return value > this.value + TIE;
  }
}
