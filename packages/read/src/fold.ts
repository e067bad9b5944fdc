import type { CountGroup } from "@feedaudit/digest";
import type { Tally } from "@feedaudit/logs";
import type { IdPart } from "./rows/item-texts";
import type { ItemNames } from "./rows/part-items";
import type { Batch } from "./rows/rows";
import type { Needs, Source } from "./source";

/** How to reduce a log's batches to a state for each group. */
export interface Fold<State> {
  /** The roles to read. */
  columns: Needs;
  /** Whether `add` heeds a batch's `counts`, as a `TallyBuilder` does. Otherwise totals come as a row for each impression. */
  takesCounts?: boolean;
  /** Whether `add` keeps no part of a batch. Its memory is then used again, which is faster. */
  borrows?: boolean;
  /** How many cells a tally in the state holds. With it, a log that has too many is refused early. */
  cellsIn?(state: State): number;
  /** A group's empty state. It is called afresh if the read must start over, so keep everything in the state. */
  start(key: string | null): State;
  /** Takes whole feeds, in no particular order. The batch is the caller's to keep, unless it `borrows`. */
  add(state: State, batch: Batch): void;
}

/** A state for each value of `by`, sorted by key, or one with a null key. */
export interface Folded<State> {
  source: Source;
  groups: ({ key: string | null; state: State } & ItemNames)[];
  /** What the numbers in `viewpoints` stand for. */
  viewpointLabels?: string[];
  /** The same for `queries`. */
  queryTexts?: ReadonlyMap<number, string>;
}

/** The counts of each group, sorted by key, and where they came from. */
export interface Counts {
  source: Source;
  groups: CountGroup[];
}

/** A tally for each value of `by`, sorted by key, or one with a null key. */
export interface Tallied {
  source: Source;
  groups: { key: string | null; tally: Tally; itemTexts?: IdPart[] }[];
}

/** The roles that a tally is made of. Spread them into a fold's `columns` to fill a `TallyBuilder` in the same pass. */
export const AUDIT_NEEDS: Needs = {
  feed: "optional",
  item: "required",
  rank: "required",
  click: "required",
  displayed: "optional",
};
