import { withRoom } from "@feedaudit/logs";

/** Feeds are often numbered from 0. Such ids need only a bit each. */
const SMALL_IDS = 2 ** 28;
/** Other ids are listed in buckets, each small enough to be searched within the processor's cache. */
const BUCKET_BITS = 8;
/** They are searched each time that there are this many times more. */
const GROWTH = 8;

function hashOf(low: number, high: number): number {
  return Math.imul(low ^ Math.imul(high ^ (high >>> 16), 0x85ebca6b), 0x9e3779b1);
}

/** Whether the first `size` words hold no id twice. `slots` is zeroed, and its length a power of two. */
function areDistinct(words: Int32Array, size: number, slots: Int32Array): boolean {
  const mask = slots.length - 1;
  const shift = Math.clz32(mask);
  for (let at = 0; at < size; at += 2) {
    let slot = (hashOf(words[at], words[at + 1]) << BUCKET_BITS) >>> shift;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask)
      if (words[slots[slot] - 2] === words[at] && words[slots[slot] - 1] === words[at + 1]) return false;
    slots[slot] = at + 2;
  }
  return true;
}

/** The ids of the feeds that were passed on. */
export class SeenFeeds {
  /** How many ids it holds that take more than a bit each. */
  otherCount = 0;
  private bits = new Uint8Array(0);
  private readonly buckets: Int32Array[] = new Array(2 ** BUCKET_BITS).fill(new Int32Array(0));
  private readonly sizes = new Int32Array(2 ** BUCKET_BITS);
  private nextSearch = 0;

  /** Adds the id on the first row of each feed. False if some id has come twice, which may show only later. */
  addAll(words: Int32Array, feedOffsets: Uint32Array): boolean {
    for (let feed = 0; feed < feedOffsets.length - 1; feed++) {
      const low = words[2 * feedOffsets[feed]];
      const high = words[2 * feedOffsets[feed] + 1];
      if (high !== 0 || low < 0 || low >= SMALL_IDS) this.list(low, high);
      else if (!this.mark(low)) return false;
    }
    return this.otherCount <= this.nextSearch || this.areAllDistinct();
  }

  areAllDistinct(): boolean {
    const { buckets, sizes } = this;
    this.nextSearch = GROWTH * this.otherCount;
    const slots = new Int32Array(2 ** (33 - Math.clz32(Math.max(...sizes))));
    return buckets.every((words, bucket) => areDistinct(words, sizes[bucket], slots.fill(0)));
  }

  private mark(id: number): boolean {
    if (id >> 3 >= this.bits.length) this.bits = withRoom(this.bits, (id >> 3) + 1);
    const before = this.bits[id >> 3];
    this.bits[id >> 3] = before | (1 << (id & 7));
    return this.bits[id >> 3] !== before;
  }

  private list(low: number, high: number): void {
    const { buckets, sizes } = this;
    const bucket = hashOf(low, high) >>> (32 - BUCKET_BITS);
    const size = sizes[bucket];
    if (size === buckets[bucket].length) buckets[bucket] = withRoom(buckets[bucket], 2 * size + 16);
    buckets[bucket][size] = low;
    buckets[bucket][size + 1] = high;
    sizes[bucket] = size + 2;
    this.otherCount++;
  }
}
