import type { Incumbent } from "../incumbent";
import type { SlotOrder } from "./slot-order";

/** Shares closer than this may be in either order. */
const SHARE_TOLERANCE = 1e-7;

/**
 * What a symmetric measure allows. Two viewpoints can then exchange all their slots without changing
 * diversity, so in a best feed the more relevant one never has the smaller share, and equally relevant ones
 * are interchangeable.
 */
export class ShareOrder {
  private readonly byRelevance: Int32Array;
  /** Whether the viewpoint at each place is so much more relevant than the next that an exchange is no tie. */
  private readonly leadsNext: Uint8Array;
  /** The previous viewpoint of the same relevance, or −1. */
  private readonly twins: Int32Array;

  constructor({ byRelevance, relevance, problem }: Incumbent, { gains }: SlotOrder) {
    this.byRelevance = byRelevance;
    this.leadsNext = Uint8Array.from(byRelevance, (viewpoint, place) =>
      Number((gains[viewpoint] - gains[byRelevance[place + 1]]) * SHARE_TOLERANCE > 2 * problem.tieTolerance),
    );
    this.twins = Int32Array.from(relevance, (value, viewpoint) =>
      relevance.subarray(0, viewpoint).lastIndexOf(value),
    );
  }

  /** Whether the open weight is enough to lift every share to the level of those that it must not be under. */
  canBeRestored(shares: Float64Array, open: number): boolean {
    const { byRelevance, leadsNext } = this;
    let largest = 0;
    let required = 0;
    let shortfall = 0;
    for (let place = byRelevance.length - 1; place >= 0; place--) {
      const share = shares[byRelevance[place]];
      if (leadsNext[place] === 1) required = largest - SHARE_TOLERANCE;
      if (share < required) shortfall += required - share;
      if (share > largest) largest = share;
    }
    return shortfall <= open;
  }

  /** Narrows ranges of shares, in place, to those that can be in order. */
  narrow(low: Float64Array, high: Float64Array): void {
    const { byRelevance, leadsNext } = this;
    let smallest = 1;
    let allowed = 1;
    for (const [place, viewpoint] of byRelevance.entries()) {
      high[viewpoint] = Math.min(high[viewpoint], allowed);
      smallest = Math.min(smallest, high[viewpoint]);
      if (leadsNext[place] === 1) allowed = smallest + SHARE_TOLERANCE;
    }
    let largest = 0;
    let required = 0;
    for (let place = byRelevance.length - 1; place >= 0; place--) {
      const viewpoint = byRelevance[place];
      if (leadsNext[place] === 1) required = largest - SHARE_TOLERANCE;
      low[viewpoint] = Math.max(low[viewpoint], required);
      largest = Math.max(largest, low[viewpoint]);
    }
  }

  /** Whether an earlier viewpoint is in the very same position, so that this one would repeat its branch. */
  repeatsTwin(viewpoint: number, shares: Float64Array): boolean {
    const twin = this.twins[viewpoint];
    return twin >= 0 && shares[twin] === shares[viewpoint];
  }
}
