import { warm } from "../typed-arrays";

/** A slot holds the key's two words and its number plus one, so a look-up touches one cache line. */
const SLOT = 3;

/** A table with this many words outgrows the processor's cache, so its slots are fetched ahead for a few keys at a time. */
const LARGE_TABLE = 2 ** 20;
const KEYS_AHEAD = 512;

/** Fibonacci hashing: consecutive ids rarely collide, and a table keeps its order as it grows. */
function homeOf(low: number, high: number, shift: number): number {
  const mixed = Math.imul(high ^ (high >>> 16), 0x85ebca6b);
  return Math.imul(SLOT, Math.imul(low ^ mixed, 0x9e3779b1) >>> shift);
}

/** Numbers 64-bit keys 0, 1, 2… in order of first sight. A `Map` is several times slower and stops at 16.7M keys. */
export class KeyIndex {
  private slots = new Int32Array(SLOT * 256);
  /** Leaves as many top bits of a hash as number the slots. */
  private shift = 24;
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
    // Three slots in five at most are full.
    if (5 * this.count > this.slots.length) this.grow();
    return this.count - 1;
  }

  /** `indexOf` for many keys, given as their low and high words in turn. It fills `into` if given that. */
  indexAll(words: Int32Array, into: Uint32Array = new Uint32Array(words.length >> 1)): Uint32Array {
    const numbers = new Int32Array(into.buffer, into.byteOffset, into.length);
    const step = this.slots.length < LARGE_TABLE ? numbers.length : KEYS_AHEAD;
    warm(this.slots, numbers.length);
    for (let start = 0; start < numbers.length; start += step) {
      const end = Math.min(start + step, numbers.length);
      if (step === KEYS_AHEAD) this.fetchAhead(words, numbers, start, end);
      else this.findAtHome(words, numbers, start, end);
      for (let key = start; key < end; key++)
        if (numbers[key] < 0) numbers[key] = this.indexOf(words[2 * key], words[2 * key + 1]);
    }
    return into;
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

  /** Numbers the keys that are in their home slots, and gives the others -1. It has no branch to mispredict. */
  private findAtHome(words: Int32Array, numbers: Int32Array, start: number, end: number): void {
    const { slots, shift } = this;
    for (let key = start; key < end; key++) {
      const low = words[2 * key];
      const high = words[2 * key + 1];
      const at = homeOf(low, high, shift);
      const differs = (slots[at] ^ low) | (slots[at + 1] ^ high);
      numbers[key] = (slots[at + 2] - 1) | ((differs | ((0 - differs) | 0)) >> 31);
    }
  }

  /** Reads each key's home slot, in a loop so short that many reads overlap. It leaves every number negative. */
  private fetchAhead(words: Int32Array, numbers: Int32Array, start: number, end: number): void {
    const { slots, shift } = this;
    for (let key = start; key < end; key++) numbers[key] = homeOf(words[2 * key], words[2 * key + 1], shift);
    for (let key = start; key < end; key++) numbers[key] = ~slots[numbers[key] + 2];
  }

  /** The slot that holds a key, or the empty one where it belongs. */
  private slotOf(low: number, high: number): number {
    const { slots } = this;
    let at = homeOf(low, high, this.shift);
    while ((slots[at] !== low || slots[at + 1] !== high) && slots[at + 2] !== 0) {
      at = at + SLOT === slots.length ? 0 : at + SLOT;
    }
    return at;
  }

  private store(at: number, low: number, high: number, stored: number): void {
    this.slots[at] = low;
    this.slots[at + 1] = high;
    this.slots[at + 2] = stored;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    this.shift--;
    for (let at = 0; at < old.length; at += SLOT) {
      if (old[at + 2] !== 0) this.store(this.slotOf(old[at], old[at + 1]), old[at], old[at + 1], old[at + 2]);
    }
  }
}
