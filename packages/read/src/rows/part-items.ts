import { KeyIndex } from "@feedaudit/logs";
import type { IdPart } from "./item-texts";

/** What is known of some items besides their numbers, by number. */
export interface ItemNames {
  itemTexts?: IdPart[];
  /** Only in the pass that makes a keyed digest. */
  itemKeys?: BigUint64Array;
}

/** Numbers the items of one group or period from 0, so that it has no arrays as long as the whole log's catalogue. */
export class PartItems {
  private readonly index = new KeyIndex();

  /** Its own number for each of these items of the whole. */
  renumber(items: ArrayLike<number>): Uint32Array {
    const words = new Int32Array(2 * items.length);
    for (let row = 0; row < items.length; row++) words[2 * row] = items[row];
    return this.index.indexAll(words);
  }

  /** The names of just its items. */
  namesFrom({ itemTexts, itemKeys }: ItemNames): ItemNames {
    return {
      ...(itemTexts && { itemTexts: itemTexts.map((part) => this.textsFrom(part)) }),
      ...(itemKeys && { itemKeys: BigUint64Array.from(this.pick(itemKeys)) }),
    };
  }

  private textsFrom({ texts, numbers }: IdPart): IdPart {
    const used = new PartItems();
    const places = used.renumber(this.pick(numbers));
    return { texts: used.pick(texts), numbers: Array.from(places) };
  }

  /** From a value for each item of the whole, those of its own. */
  private pick<Value>(values: ArrayLike<Value>): Value[] {
    const words = this.index.words();
    return Array.from({ length: this.index.size }, (_, item) => values[words[2 * item]]);
  }
}
