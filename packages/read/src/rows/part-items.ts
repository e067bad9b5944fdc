import { gatherColumn, KeyIndex } from "@feedaudit/logs";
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
  renumber(items: Uint32Array): Uint32Array {
    const words = new Int32Array(2 * items.length);
    for (let row = 0; row < items.length; row++) words[2 * row] = items[row];
    return this.index.indexAll(words);
  }

  /** The names of just its items. */
  namesFrom({ itemTexts, itemKeys }: ItemNames): ItemNames {
    if (!itemTexts && !itemKeys) return {};
    const items = this.inWhole();
    return {
      ...(itemTexts && { itemTexts: itemTexts.map((part) => textsOf(items, part)) }),
      ...(itemKeys && { itemKeys: keysOf(items, itemKeys) }),
    };
  }

  /** The number that each of its items has in the whole. */
  inWhole(): Uint32Array {
    const words = this.index.words();
    return new Uint32Array(this.index.size).map((_, item) => words[2 * item]);
  }
}

function textsOf(items: Uint32Array, { texts, numbers }: IdPart): IdPart {
  const used = new PartItems();
  const places = used.renumber(items.map((item) => numbers[item]));
  return { texts: Array.from(used.inWhole(), (text) => texts[text]), numbers: Array.from(places) };
}

/** Keys are only moved, so any type of their width will do. */
function keysOf(items: Uint32Array, { buffer, byteOffset, length }: BigUint64Array): BigUint64Array {
  return new BigUint64Array(gatherColumn(new Float64Array(buffer, byteOffset, length), items).buffer);
}
