import { InputError } from "@feedaudit/contract";

/** Ids of feeds, items or queries. They are compared as text, so 7 is "7" and not "007". */
export type Ids = ArrayLike<number | string | bigint>;

/** An id as it is kept: a small whole number as a number, and anything else as text. */
export type Id = number | string;

/** Whole numbers below this index an array, which is many times faster than a map. */
const SMALL = 2 ** 24;
const WHOLE = /^(?:0|[1-9]\d{0,7})$/;

/** Numbers ids from 0 in the order they are first seen, across any number of batches. */
export class IdIndex {
  readonly ids: Id[] = [];
  /** One more than each small id's number, so that 0 means unseen. */
  private small = new Int32Array(1024);
  private readonly others = new Map<string, number>();

  /** Each id's number. With `known`, nothing is added and an unseen id gets −1. */
  number(argument: string, ids: Ids, known = false): Int32Array {
    const numbers = new Int32Array(ids.length);
    for (let index = 0; index < numbers.length; index++) {
      const id = ids[index];
      if (typeof id === "number" && id >>> 0 === id && id < SMALL) numbers[index] = this.ofSmall(id, known);
      else if (typeof id === "string" || typeof id === "bigint" || Number.isFinite(id))
        numbers[index] = this.ofText(String(id), known);
      else throw new InputError({ argument, index, value: id, expected: "an id, as text or a number" });
    }
    return numbers;
  }

  private ofSmall(id: number, known: boolean): number {
    if (id < this.small.length && this.small[id] > 0) return this.small[id] - 1;
    if (known) return -1;
    if (id >= this.small.length) {
      const grown = new Int32Array(Math.min(SMALL, 2 * id));
      grown.set(this.small);
      this.small = grown;
    }
    this.small[id] = this.ids.push(id);
    return this.small[id] - 1;
  }

  private ofText(text: string, known: boolean): number {
    const found = this.others.get(text);
    if (found !== undefined) return found;
    if (WHOLE.test(text) && Number(text) < SMALL) return this.ofSmall(Number(text), known);
    if (known) return -1;
    this.others.set(text, this.ids.length);
    return this.ids.push(text) - 1;
  }
}

/** Folds a whole number into a 32-bit hash. */
export function mix(hash: number, value: number): number {
  const stirred = Math.imul(hash ^ value, 0x9e3779b1);
  return Math.imul(stirred ^ (stirred >>> 15), 0x85ebca6b) + 1;
}

export function hashOf(id: Id): number {
  if (typeof id === "number") return mix(0, id);
  let hash = 1;
  for (let index = 0; index < id.length; index++) hash = mix(hash, id.charCodeAt(index));
  return hash;
}
