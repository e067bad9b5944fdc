import { addRows, withRoom } from "../algebra/vectors";
import { scramble } from "./shuffle";

/** Where each sum is in a cluster. Those of the viewpoints follow. */
export const SUM = { feeds: 0, displayed: 1, exposed: 2, shuffled: 3, slots: 4, attention: 5 } as const;
export const SHARED_SUMS = 6;

/** A standard error, and the degrees of freedom behind it. With none, nothing is known. */
export interface SamplingError {
  error: number;
  degrees: number;
}

/** Independent readers stay independent when dealt into 256 clusters, which fixes the memory and costs 0.5% in width. */
const CLUSTER_BITS = 8;

/** Sums over independent clusters of feeds: by reader where there are several, and otherwise by feed. */
export class Clusters {
  byReader = false;
  private firstReader: number | undefined;
  /** Feeds that name no reader are their own readers. */
  private readonly ofReaders: Float64Array[] = [];
  /** Until a second reader shows, the feeds of the first are also kept apart. */
  private readonly ofFeeds: Float64Array[] = [];

  /** The sums of a feed's reader, with room for `length`. */
  ofReader(reader: number, feed: number, length: number): Float64Array {
    this.meet(reader);
    return clusterIn(this.ofReaders, reader || feed, length);
  }

  /** The feed's own sums as well, while all feeds are one named reader's. */
  ofFeed(feed: number, length: number): Float64Array | undefined {
    return this.isOneReader ? clusterIn(this.ofFeeds, feed, length) : undefined;
  }

  merge(other: Clusters): void {
    if (other.firstReader !== undefined) this.meet(other.firstReader);
    this.byReader ||= other.byReader;
    addRows(this.ofReaders, other.ofReaders);
    addRows(this.ofFeeds, other.ofFeeds);
  }

  finish(): Float64Array[] {
    return (this.isOneReader ? this.ofFeeds : this.ofReaders).filter(Boolean);
  }

  private get isOneReader(): boolean {
    return !this.byReader && Boolean(this.firstReader);
  }

  private meet(reader: number): void {
    this.firstReader ??= reader;
    if (reader !== this.firstReader) this.byReader = true;
  }
}

function clusterIn(table: Float64Array[], id: number, length: number): Float64Array {
  const index = scramble(id) >>> (32 - CLUSTER_BITS);
  if (!(table[index]?.length >= length)) table[index] = withRoom(table[index], length);
  return table[index];
}

/**
 * The error of a figure, from how far each cluster pulls it. A few large clusters tell less than many equal ones, so
 * they count as `(Σ size)² / Σ size²`. With equal sizes this is Student's interval on the clusters' means.
 */
export function clusteredError(
  clusters: readonly Float64Array[],
  pullOf: (sums: Float64Array) => number,
  sizeOf: (sums: Float64Array) => number,
): SamplingError {
  let [squaredPulls, sizes, squaredSizes] = [0, 0, 0];
  for (const sums of clusters) {
    squaredPulls += pullOf(sums) ** 2;
    sizes += sizeOf(sums);
    squaredSizes += sizeOf(sums) ** 2;
  }
  const count = sizes ** 2 / squaredSizes;
  if (!(count > 1 + 1e-9)) return { error: 0, degrees: 0 };
  return {
    error: Math.sqrt((squaredPulls * count) / (count - 1)),
    degrees: Math.max(1, Math.round(count - 1)),
  };
}
