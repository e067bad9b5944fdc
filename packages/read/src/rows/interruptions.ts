/** What a pass assumes about a log. Each starts at the cheapest, and never changes back. */
export interface Strategy {
  /** The rows of some feed are not adjacent. */
  sortByFeed: boolean;
  ranksFromZero: boolean;
  /** The fields of target ranks that start at 0. */
  targetRanksFromZero: readonly string[];
  /** Some rows hold nothing but delimiters. Looking for them means decoding every column. */
  skipEmptyRows: boolean;
  /** Some feed served a clicked item twice, so only the rank tells which impression had the click. */
  clicksOnRank: boolean;
  /** What is added to the rank of a click, where those count from 0 and the log's from 1, or the reverse. */
  clickRankShift: number;
  /** Some rows were delivered twice. Finding them all means decoding every column, and sorting. */
  dropCopies: boolean;
  /** Cells came so fast that there may be too many. They are `doubted` until a census has found that they fit. */
  cells?: "doubted" | "fit";
}

/** A pass met rows that its strategy cannot read. */
export class StartOver extends Error {
  constructor(readonly change: Partial<Strategy>) {
    super("start over");
  }
}

/** What is wrong with a row. Its place and text are looked up afterwards, which keeps them off the fast path. */
export type Fault =
  | { kind: "bad-value" }
  | { kind: "planned-rank-zero" }
  | { kind: "rank-twice"; feedKey: bigint; rank: number }
  | { kind: "long-feed"; feedKey: bigint }
  | { kind: "no-label"; itemKey: bigint }
  | { kind: "blank-among-zeros"; role: "click" | "reward" };

/** A pass met a row that cannot be read. */
export class FaultFound extends Error {
  constructor(readonly fault: Fault) {
    super(fault.kind);
  }
}
