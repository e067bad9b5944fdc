/** The entries of a `PairSums`, in no particular order. */
export interface Pairs {
  firsts: Uint32Array;
  seconds: Uint16Array;
  sums: Float64Array;
}

const SECONDS = 2 ** 16;

/** Sums by a pair of numbers, the second below 65,536. It takes room only for the pairs that occur. */
export class PairSums {
  size = 0;
  /** Each pair's key, or 0 for none, with its sum beside it so that one read of memory brings both. */
  private slots = new Float64Array(8);
  private shift = 30;

  add(first: number, second: number, value: number): void {
    const { slots } = this;
    const key = first * SECONDS + second + 1;
    let at = 2 * (Math.imul(Math.imul(first, 0x10001) + second, 0x9e3779b1) >>> this.shift);
    while (slots[at] !== key && slots[at] !== 0) at = (at + 2) & (slots.length - 1);
    slots[at + 1] += value;
    if (slots[at] === key) return;
    slots[at] = key;
    if (++this.size * 3 > slots.length) this.grow();
  }

  /** `other` may be a structured clone. */
  merge(other: PairSums): void {
    const { slots } = other;
    // Pairs come in the order of their hashes, which would pile up in a smaller table.
    while (this.slots.length < slots.length) this.grow();
    this.addSlots(slots);
  }

  pairs(): Pairs {
    const { slots, size } = this;
    const [firsts, seconds, sums] = [new Uint32Array(size), new Uint16Array(size), new Float64Array(size)];
    for (let at = 0, pair = 0; at < slots.length; at += 2) {
      if (slots[at] === 0) continue;
      firsts[pair] = (slots[at] - 1) / SECONDS;
      seconds[pair] = slots[at] - 1;
      sums[pair++] = slots[at + 1];
    }
    return { firsts, seconds, sums };
  }

  private grow(): void {
    const { slots } = this;
    this.slots = new Float64Array(2 * slots.length);
    this.shift--;
    this.size = 0;
    this.addSlots(slots);
  }

  private addSlots(slots: Float64Array): void {
    for (let at = 0; at < slots.length; at += 2) {
      if (slots[at] === 0) continue;
      const first = Math.floor((slots[at] - 1) / SECONDS);
      this.add(first, slots[at] - 1 - first * SECONDS, slots[at + 1]);
    }
  }
}
