import { LimitError } from "@feedaudit/contract";
import { KeyIndex, withRoom } from "@feedaudit/logs";
import { asOption } from "../columns/find-column";
import type { Chunk } from "../duckdb/chunk";
import type { ReadOptions } from "../read-options";
import type { ItemKeyer } from "./item-keyer";
import { ItemTexts, partColumns } from "./item-texts";
import { type ItemNames, PartItems } from "./part-items";
import { QueryNumbers } from "./query-numbers";
import type { Batch } from "./rows";
import { type Spelling, ViewpointLabels } from "./viewpoint-labels";

const MAX_GROUPS = 1000;

/** Numbers a key column's values by first sight, and calls `meet` with the row of each new one. */
function numberKeys(chunk: Chunk, name: string, index: KeyIndex, meet: (row: number) => void): Uint32Array {
  let next = index.size;
  const numbers = index.indexAll(chunk.words(name));
  for (let row = 0; next < index.size; row++) {
    if (numbers[row] !== next) continue;
    meet(row);
    next++;
  }
  return numbers;
}

function hashKeys(words: Int32Array, into: Uint32Array): void {
  for (let row = 0; row < into.length; row++)
    into[row] = words[2 * row] ^ Math.imul(words[2 * row + 1], 0x85ebca6b);
}

/** Counts a row under its spelling, and gives its viewpoint. */
function counted(spelling: Spelling): number {
  spelling.rows++;
  return spelling.viewpoint;
}

/** Turns the keys of groups, items and viewpoints into numbers from 0, and keeps the texts that results show. */
export class Numbering {
  readonly groupKeys: string[] = [];
  readonly labels: ViewpointLabels;
  readonly queries = new QueryNumbers();
  private readonly groupIndex = new KeyIndex();
  private readonly itemIndex = new KeyIndex();
  /** Filled only when the query has the items' texts. */
  private readonly itemTexts = new ItemTexts();
  private readonly groupItems: PartItems[] = [];
  private chunkItems = new Uint32Array(0);
  private readonly labelIndex = new KeyIndex();
  /** By a label's number in `labelIndex` or in a file of labels. */
  private readonly spellings: Spelling[] = [];

  /** With a `keyer`, items' texts go to it and are not kept. */
  constructor(
    private readonly options: ReadOptions & { hashesItems?: boolean },
    private readonly keyer?: ItemKeyer,
  ) {
    this.labels = new ViewpointLabels(options);
  }

  get viewpointLabels(): string[] {
    return this.labels.labels();
  }

  groups(chunk: Chunk): Uint32Array {
    return numberKeys(chunk, "group", this.groupIndex, (row) => {
      if (this.groupKeys.push(chunk.texts("groupText")(row)) <= MAX_GROUPS) return;
      throw new LimitError(
        `${asOption("by", this.options.by)} has more than 1,000 values. Split by a coarser column.`,
      );
    });
  }

  /** Numbers within the whole log. They last until the next call. */
  items(chunk: Chunk): Uint32Array {
    const words = chunk.words("item");
    this.chunkItems = withRoom(this.chunkItems, chunk.size);
    const items = this.chunkItems.subarray(0, chunk.size);
    if (this.options.hashesItems) hashKeys(words, items);
    else this.itemIndex.indexAll(words, items);
    const parts: string[] = [];
    while (chunk.has(`itemText${parts.length}`)) parts.push(`itemText${parts.length}`);
    if (this.keyer)
      this.keyer.addAll(
        items,
        parts.map((name) => chunk.textBytes(name)),
      );
    else if (parts.length > 0) {
      const columns = partColumns(chunk, parts);
      for (let row = 0; row < items.length; row++) this.itemTexts.add(items[row], row, columns);
    }
    return items;
  }

  /** A group's batch with the group's own item numbers. */
  inGroup(group: number, batch: Batch): Batch {
    if (this.groupKeys.length === 0 || this.options.hashesItems) return batch;
    this.groupItems[group] ??= new PartItems();
    return { ...batch, items: this.groupItems[group].renumber(batch.items) };
  }

  /** The names of a group's items. */
  namesIn(group: number, withTexts = false): ItemNames {
    const { parts } = this.itemTexts;
    const names = {
      ...(withTexts && parts.length > 0 && { itemTexts: parts }),
      ...(this.keyer && { itemKeys: this.keyer.keys() }),
    };
    return this.groupItems[group]?.namesFrom(names) ?? names;
  }

  /** From the log's own column. */
  viewpoints(chunk: Chunk): Uint32Array {
    const numbers = numberKeys(chunk, "viewpoint", this.labelIndex, (row) =>
      this.spellings.push(this.labels.admit(chunk.texts("viewpointText")(row))),
    );
    for (let row = 0; row < numbers.length; row++) numbers[row] = counted(this.spellings[numbers[row]]);
    return numbers;
  }

  /** From numbers into a file's `labels`, of which only those that the log served become viewpoints. */
  joinedViewpoints(numbers: Float64Array, labels: readonly string[]): Uint32Array {
    const viewpoints = new Uint32Array(numbers.length);
    for (let row = 0; row < numbers.length; row++) {
      this.spellings[numbers[row]] ??= this.labels.admit(labels[numbers[row]]);
      viewpoints[row] = counted(this.spellings[numbers[row]]);
    }
    return viewpoints;
  }
}
