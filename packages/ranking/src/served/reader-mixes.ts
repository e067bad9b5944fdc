import { sum } from "../algebra/vectors";
import { meetsFloor } from "../measures/floor";
import type { Measure } from "../measures/measure";
import type { ServedFeeds } from "./served-feeds";
import { scramble } from "./shuffle";

/** How one kind of diversity is spread over readers. */
interface ReaderSpread {
  mean: number;
  p10: number;
  median: number;
  p90: number;
  /** The share of readers under the floor, when one was given. */
  belowFloor?: number;
}

/** The diversity of all that each reader was served, taken together. It describes these readers, and has no interval. */
export interface ReaderDiversity {
  /** The readers measured. */
  readers: number;
  /** The chance that a reader is among them: 1, unless there were too many to keep. */
  sampled: number;
  displayed: ReaderSpread;
  exposed: ReaderSpread | null;
}

const MOST_READERS = 10_000;

/** A reader's slots and attention, by viewpoint. */
type Mix = Map<number, [slots: number, attention: number]>;

/** The mixes of readers whose hash is under a limit, which halves as they grow too many. */
export class ReaderMixes {
  private sampled = 1;
  private readonly mixes = new Map<number, Mix>();

  add(reader: number, batch: ServedFeeds, start: number, end: number, attention: Float64Array): void {
    const mix = this.mixOf(reader);
    if (!mix) return;
    const { ranks, viewpoints, viewpointOffsets } = batch;
    for (let row = start; row < end; row++) {
      const first = viewpointOffsets ? viewpointOffsets[row] : row;
      const last = viewpointOffsets ? viewpointOffsets[row + 1] : row + 1;
      const share = 1 / (last - first);
      for (let at = first; at < last; at++) addTo(mix, viewpoints[at], share, share * attention[ranks[row]]);
    }
  }

  merge(other: ReaderMixes): void {
    while (this.sampled > other.sampled) this.halve();
    for (const [reader, theirs] of other.mixes) {
      const mix = this.mixOf(reader);
      if (mix) for (const [viewpoint, totals] of theirs) addTo(mix, viewpoint, ...totals);
    }
  }

  finish(
    measure: Measure,
    viewpoints: number,
    isExposed: boolean,
    floor?: number,
  ): ReaderDiversity | undefined {
    const { sampled, mixes } = this;
    if (mixes.size === 0) return undefined;
    const shares = new Float64Array(viewpoints);
    const spread = (kind: 0 | 1): ReaderSpread => {
      const values = Float64Array.from(mixes.values(), (mix) => {
        const total = [...mix.values()].reduce((sofar, totals) => sofar + totals[kind], 0);
        for (const [viewpoint, totals] of mix) shares[viewpoint] = totals[kind] / total;
        return Math.max(0, measure.valueAmong(shares, Uint32Array.from(mix.keys()), mix.size));
      }).sort();
      const [p10, median, p90] = [0.1, 0.5, 0.9].map((share) => values[Math.ceil(share * values.length) - 1]);
      const found = { mean: sum(values) / values.length, p10, median, p90 };
      if (floor === undefined) return found;
      return {
        ...found,
        belowFloor: values.filter((value) => !meetsFloor(value, floor)).length / values.length,
      };
    };
    return { readers: mixes.size, sampled, displayed: spread(0), exposed: isExposed ? spread(1) : null };
  }

  private mixOf(reader: number): Mix | undefined {
    if (!this.isSampled(reader)) return undefined;
    if (!this.mixes.has(reader)) this.mixes.set(reader, new Map());
    while (this.mixes.size > MOST_READERS) this.halve();
    return this.mixes.get(reader);
  }

  private isSampled(reader: number): boolean {
    return reader !== 0 && scramble(reader) >>> 0 < this.sampled * 2 ** 32;
  }

  private halve(): void {
    this.sampled /= 2;
    for (const reader of this.mixes.keys()) if (!this.isSampled(reader)) this.mixes.delete(reader);
  }
}

function addTo(mix: Mix, viewpoint: number, slots: number, attention: number): void {
  const totals = mix.get(viewpoint);
  if (totals) {
    totals[0] += slots;
    totals[1] += attention;
  } else mix.set(viewpoint, [slots, attention]);
}
