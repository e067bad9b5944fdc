import { LimitError } from "@feedaudit/contract";
import { gatherColumn, KeyIndex, withRoom } from "@feedaudit/logs";
import { asOption } from "../columns/find-column";
import type { Chunk } from "../duckdb/chunk";
import type { ReadOptions } from "../read-options";
import type { ItemKeyer } from "./item-keyer";
import { ItemTexts, type PartColumn, partColumns } from "./item-texts";
import { QueryNumbers } from "./query-numbers";
import { sortByGroup } from "./split-groups";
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
  /** By group. Filled only when the query has the items' texts. */
  readonly itemTexts: ItemTexts[] = [];
  readonly queries = new QueryNumbers();
  private readonly groupIndex = new KeyIndex();
  private readonly itemIndexes: KeyIndex[] = [];
  private chunkItems = new Uint32Array(0);
  private readonly labelIndex = new KeyIndex();
  /** By a label's number in `labelIndex` or in a file of labels. */
  private readonly spellings: Spelling[] = [];

  /** With a `keyer`, items' texts go to it and are not kept. */
  constructor(
    private readonly options: ReadOptions & { hashesItems?: boolean },
    readonly keyer?: ItemKeyer,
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

  /** Each group numbers its own items, so that none has arrays as long as the whole catalogue. The result lasts until the next call. */
  items(chunk: Chunk, groups: Uint32Array | undefined): Uint32Array {
    const { itemIndexes, itemTexts } = this;
    while (itemIndexes.length < Math.max(1, this.groupKeys.length)) {
      itemIndexes.push(new KeyIndex());
      itemTexts.push(new ItemTexts());
    }
    const words = chunk.words("item");
    this.chunkItems = withRoom(this.chunkItems, chunk.size);
    const items = this.chunkItems.subarray(0, chunk.size);
    if (this.options.hashesItems) hashKeys(words, items);
    else if (groups) this.numberInGroups(chunk.numbers("item", Float64Array), groups, items);
    else itemIndexes[0].indexAll(words, items);
    const parts: string[] = [];
    while (chunk.has(`itemText${parts.length}`)) parts.push(`itemText${parts.length}`);
    if (this.keyer)
      this.keyer.addAll(
        items,
        groups,
        parts.map((name) => chunk.textBytes(name)),
      );
    else if (parts.length > 0) this.keepTexts(items, groups, partColumns(chunk, parts));
    return items;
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

  private keepTexts(items: Uint32Array, groups: Uint32Array | undefined, columns: PartColumn[]): void {
    for (let row = 0; row < items.length; row++)
      this.itemTexts[groups ? groups[row] : 0].add(items[row], row, columns);
  }

  /** `keys` are 64 bits each, and are only moved. */
  private numberInGroups(keys: Float64Array, groups: Uint32Array, items: Uint32Array): void {
    const { order, ends } = sortByGroup(groups);
    const words = new Int32Array(gatherColumn(keys, order).buffer);
    const sorted = new Uint32Array(items.length);
    for (let group = 0, start = 0; group < ends.length; start = ends[group++]) {
      const end = ends[group];
      if (end > start)
        this.itemIndexes[group].indexAll(words.subarray(2 * start, 2 * end), sorted.subarray(start, end));
    }
    for (let at = 0; at < order.length; at++) items[order[at]] = sorted[at];
  }
}
