import { KeyIndex } from "@feedaudit/logs";
import type { Chunk } from "../duckdb/chunk";

/** One column of the items' ids: its distinct texts, alike in every format, and each item's place among them. */
export interface IdPart {
  texts: string[];
  numbers: number[];
}

/** A log's item ids. A query or a document is in many pairs, and is decoded only for the first. */
export class ItemTexts {
  readonly parts: IdPart[] = [];
  private readonly indexes: KeyIndex[] = [];

  /** Takes the row's id, unless its item is known. Items come in the order of their numbers. */
  add(item: number, row: number, columns: PartColumn[]): void {
    if (item < (this.parts[0]?.numbers.length ?? 0)) return;
    for (let at = 0; at < columns.length; at++) {
      this.parts[at] ??= { texts: [], numbers: [] };
      this.indexes[at] ??= new KeyIndex();
      const { keys, textAt } = columns[at];
      const { texts, numbers } = this.parts[at];
      const number = keys ? this.indexes[at].indexOf(keys[2 * row], keys[2 * row + 1]) : item;
      if (number === texts.length) texts.push(textAt(row));
      numbers.push(number);
    }
  }
}

/** An id of one column has no keys apart from its item's. */
export interface PartColumn {
  keys?: Int32Array;
  textAt(row: number): string;
}

export function partColumns(chunk: Chunk, names: string[]): PartColumn[] {
  return names.map((name) => ({
    keys: names.length > 1 ? chunk.words(`${name}Key`) : undefined,
    textAt: chunk.texts(name),
  }));
}
