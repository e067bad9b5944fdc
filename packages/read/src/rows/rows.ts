import { type Column, gatherColumn, type Log } from "@feedaudit/logs";
import type { RoleFields } from "../columns/roles";

/** Whole feeds, with the columns that were asked for. `items` and `clicks` are 0, and `ranks` 1, when not. */
export interface Batch extends Log, Omit<RoleFields, keyof Log> {
  /** The columns of `alsoRead`. */
  [field: `also${number}`]: Float64Array | Uint32Array;
  /** With a target log, the slots that it fills in the row's feed or query, or NaN where it does not mention it. */
  targetSlots?: Float64Array;
  /** With `queryTexts`, numbers from 1 that are the same in every group. */
  queries?: Uint32Array;
  /** Numbers into the read's `viewpointLabels`. */
  viewpoints?: Uint32Array;
  /** With `severalViewpoints`, where an item may have them: row `r` has `viewpoints` from entry `r` of this up to the next. */
  viewpointOffsets?: Uint32Array;
  /** When asked for, a hash of each feed's id, an entry per feed. Feeds that have no id go by their place in the files. */
  feedHashes?: Uint32Array;
  /** In `writeRows`, the place of each row among those to be written. */
  rowNumbers?: Uint32Array;
}

/** Decoded rows, an entry each in every array, before they are cut into feeds and groups. */
export interface Rows extends Omit<Batch, "feedOffsets" | "feedHashes" | "viewpointOffsets"> {
  rowFeedHashes?: Uint32Array;
  feedKeys?: BigInt64Array;
  groups?: Uint32Array;
}

/** The same fields, with every column replaced by what `change` makes of it. */
export function eachColumn<Columns extends object>(
  columns: Columns,
  change: (values: Column) => Column,
): Columns {
  const changed: Record<string, Column> = {};
  for (const name in columns) changed[name] = change(columns[name] as Column);
  return changed as Columns;
}

/** The rows at these indexes, in that order. */
export function gather<Columns extends object>(columns: Columns, indexes: Uint32Array): Columns {
  return eachColumn(columns, (values) => gatherColumn(values, indexes));
}
