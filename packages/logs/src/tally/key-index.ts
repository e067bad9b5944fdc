/** A slot holds the key's two words and its number plus one, so a look-up touches one cache line. */
const SLOT = 3;

/** Numbers 64-bit keys 0, 1, 2… in order of first sight. A `Map` is several times slower and stops at 16.7M keys. */
export class KeyIndex {
  private slots = new Int32Array(SLOT * 256);
  private mask = 255;
  private count = 0;

  /** How many distinct keys have been seen. */
  get size(): number {
    return this.count;
  }

  /** The number of the key with these low and high 32 bits. A new key gets the next number. */
  indexOf(low: number, high: number): number {
    const at = this.slotOf(low | 0, high | 0);
    const stored = this.slots[at + 2];
    if (stored !== 0) return stored - 1;
    this.store(at, low, high, ++this.count);
    if (this.count > this.mask * 0.6) this.grow();
    return this.count - 1;
  }

  /** The number of a key that has been seen, or -1. */
  find(low: number, high: number): number {
    return this.slots[this.slotOf(low | 0, high | 0) + 2] - 1;
  }

  /** The low and high words of each key in turn, by number. */
  words(): Uint32Array {
    const { slots } = this;
    const words = new Uint32Array(2 * this.count);
    for (let at = 0; at < slots.length; at += SLOT) {
      const stored = slots[at + 2];
      if (stored === 0) continue;
      words[2 * stored - 2] = slots[at];
      words[2 * stored - 1] = slots[at + 1];
    }
    return words;
  }

  /** The keys, by number. */
  keys(): BigUint64Array {
    return new BigUint64Array(this.words().buffer);
  }

  private slotOf(low: number, high: number): number {
    const { slots, mask } = this;
    let hash = Math.imul(low, 0x9e3779b1) ^ Math.imul(high ^ (high >>> 16), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
    for (let slot = (hash ^ (hash >>> 16)) & mask; ; slot = (slot + 1) & mask) {
      const at = SLOT * slot;
      if ((slots[at] === low && slots[at + 1] === high) || slots[at + 2] === 0) return at;
    }
  }

  private store(at: number, low: number, high: number, stored: number): void {
    this.slots[at] = low;
    this.slots[at + 1] = high;
    this.slots[at + 2] = stored;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    this.mask = 2 * this.mask + 1;
    for (let at = 0; at < old.length; at += SLOT) {
      if (old[at + 2] !== 0) this.store(this.slotOf(old[at], old[at + 1]), old[at], old[at + 1], old[at + 2]);
    }
  }
}
