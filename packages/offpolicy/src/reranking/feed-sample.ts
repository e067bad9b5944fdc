/** What is kept of a feed, before its rows. */
const PRIORITY = 0;
const IMPORTANCE = 1;
const QUERY = 2;
const READER = 3;
const LENGTH = 4;
const HEAD = 5;

/** However long the feeds, about half this many are kept. */
const FEWEST_FEEDS = 64;

/** Feed `f` has the rows from `offsets[f]` up to `offsets[f + 1]`, and stands for `weights[f]` feeds of the log. */
export interface SampledFeeds {
  offsets: Uint32Array;
  weights: Float64Array;
  queries: Uint32Array;
  readers: Uint32Array;
}

/**
 * Rows of whole feeds, each `width` numbers. All are kept until there is no room. From then on a feed's chance is in
 * proportion to its importance, and its hash decides, so the order of the log changes nothing.
 */
export class FeedSample {
  values = new Float64Array(0);
  private used = 0;
  private feeds = 0;
  private rows = 0;
  private limit = Infinity;

  constructor(private readonly width: number) {}

  /** Returns where in `values` to write the feed's rows, or -1 if it is not wanted. */
  offer(hash: number, importance: number, query: number, length: number, reader = 0): number {
    const priority = (hash + 0.5) / 2 ** 32 / importance;
    if (!(priority < this.limit) && this.limit < Infinity) return -1;
    const at = this.reserve(HEAD + length * this.width);
    const { values } = this;
    values[at + PRIORITY] = priority;
    values[at + IMPORTANCE] = importance;
    values[at + QUERY] = query;
    values[at + READER] = reader;
    values[at + LENGTH] = length;
    this.feeds++;
    this.rows += length;
    return at + HEAD;
  }

  fitWithin(capacity: number): void {
    while (this.rows > capacity && this.feeds > FEWEST_FEEDS) {
      let highest = 0;
      for (let at = 0; at < this.used; at = this.after(at))
        highest = Math.max(highest, this.values[at + PRIORITY]);
      // Limits are powers of two, so that samples of different parts of a log arrive at the same one.
      this.keepBelow(Math.min(2 ** Math.floor(Math.log2(highest)), 2 ** 1023));
    }
  }

  /** `other` may be a structured clone. */
  merge(other: FeedSample): void {
    const { used, limit } = other;
    const values = other.values.slice(0, used);
    const at = this.reserve(used);
    this.values.set(values, at);
    this.keepBelow(Math.min(this.limit, limit));
  }

  sampled(): SampledFeeds {
    const { values, feeds, limit } = this;
    const offsets = new Uint32Array(feeds + 1);
    const [weights, queries, readers] = [
      new Float64Array(feeds),
      new Uint32Array(feeds),
      new Uint32Array(feeds),
    ];
    for (let at = 0, feed = 0; feed < feeds; at = this.after(at), feed++) {
      offsets[feed + 1] = offsets[feed] + values[at + LENGTH];
      weights[feed] = Math.max(1, 1 / (limit * values[at + IMPORTANCE]) || 1);
      queries[feed] = values[at + QUERY];
      readers[feed] = values[at + READER];
    }
    return { offsets, weights, queries, readers };
  }

  /** One number of every row. */
  column(index: number): Float64Array {
    const { values, width } = this;
    const column = new Float64Array(this.rows);
    for (let at = 0, row = 0; at < this.used; ) {
      const end = this.after(at);
      for (let place = at + HEAD + index; place < end; place += width) column[row++] = values[place];
      at = end;
    }
    return column;
  }

  private after(at: number): number {
    return at + HEAD + this.values[at + LENGTH] * this.width;
  }

  private reserve(size: number): number {
    if (this.used + size > this.values.length) {
      const wider = new Float64Array(Math.max(this.used + size, 2 * this.used));
      wider.set(this.values);
      this.values = wider;
    }
    this.used += size;
    return this.used - size;
  }

  private keepBelow(limit: number): void {
    const { values, used } = this;
    this.limit = limit;
    this.used = this.feeds = this.rows = 0;
    for (let at = 0; at < used; ) {
      const end = this.after(at);
      if (values[at + PRIORITY] < limit || limit === Infinity) {
        this.feeds++;
        this.rows += values[at + LENGTH];
        for (; at < end; at++) values[this.used++] = values[at];
      }
      at = end;
    }
  }
}
