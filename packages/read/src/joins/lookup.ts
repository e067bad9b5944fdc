import { LimitError } from "@feedaudit/contract";
import { KeyIndex, withRoom } from "@feedaudit/logs";

/** A second file is held in memory, at about 50 bytes a key. */
const MAX_KEYS = 40_000_000;

/** Numbers from a second file by 64-bit key, with a record of which ones the log asked for. */
export class Lookup {
  /** Whether the log has asked for any number twice. */
  isReused = false;
  private readonly keys = new KeyIndex();
  private values = new Float64Array(256);
  private uses: Uint8Array | undefined;

  constructor(readonly path: string) {}

  /** Stores what `merge` makes of the number that a key already has, if it has one. */
  update(low: number, high: number, merge: (held: number | undefined) => number): void {
    const known = this.keys.size;
    const at = this.keys.indexOf(low, high);
    if (at === MAX_KEYS) {
      throw new LimitError(
        `${this.path} has more than 40,000,000 distinct rows to join. Join it to the log beforehand.`,
      );
    }
    if (at === this.values.length) this.values = withRoom(this.values, at + 1);
    this.values[at] = merge(at < known ? this.values[at] : undefined);
  }

  has(low: number, high: number): boolean {
    return this.keys.find(low, high) >= 0;
  }

  /** Every number held. Changing one changes the lookup. */
  held(): Float64Array {
    return this.values.subarray(0, this.keys.size);
  }

  /** The number for each key in `words`, or NaN where there is none. */
  find(words: Int32Array): Float64Array {
    this.uses ??= new Uint8Array(this.keys.size);
    const { keys, values, uses } = this;
    const found = new Float64Array(words.length / 2);
    for (let row = 0; row < found.length; row++) {
      const at = keys.find(words[2 * row], words[2 * row + 1]);
      found[row] = at < 0 ? Number.NaN : values[at];
      if (at >= 0 && uses[at] < 2 && ++uses[at] === 2) this.isReused = true;
    }
    return found;
  }

  /** The sum of `weigh` over the numbers held: all, those never asked for, and those asked for more than once. */
  usage(weigh: (value: number) => number): { total: number; unused: number; reused: number } {
    const sums = [0, 0, 0];
    const held = this.held();
    for (let at = 0; at < held.length; at++) sums[this.uses?.[at] ?? 0] += weigh(held[at]);
    return { total: sums[0] + sums[1] + sums[2], unused: sums[0], reused: sums[2] };
  }
}
