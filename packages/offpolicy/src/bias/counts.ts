import type { Counts } from "../fit/item-cells";
import { COUNT, checkNumber, POSITIVE_COUNT, readColumn, readParts, readRanks } from "../input/columns";
import { type Identifiers, numberIdentifiers } from "../input/identifiers";
import { checkChoice } from "../input/options";
import type { SeverityMethod } from "./severity";

/** A click log as columns, with an entry per impression or per cell of counts. */
export interface ClickCounts {
  items: Identifiers;
  /** From 1. */
  ranks: ArrayLike<number>;
  clicks: ArrayLike<number | boolean>;
  /** 1 for every entry by default. */
  impressions?: ArrayLike<number>;
  /** Rows in the entry's feed. Give them when they vary: long feeds draw fewer clicks per row. */
  feedLengths?: ArrayLike<number>;
}

export interface FitOptions {
  /** `likelihood` by default. */
  method?: SeverityMethod;
  /** Whether the platform set each feed's length, or the log stops where the reader stopped. */
  length?: "served" | "scrolled";
  /** Declares that the order was random, so that items need not be compared with themselves. */
  randomised?: boolean;
  /** Leaves out each (item, rank) with fewer impressions. 1 by default, and 5 for `log-ols`. */
  minImpressions?: number;
  /** Computes what a gate ruled out, and marks it `forced`. */
  force?: boolean;
}

export const FIT_OPTIONS = ["method", "length", "randomised", "minImpressions", "force"] as const;

export function checkFitOptions({ method, length, randomised, minImpressions, force }: FitOptions): void {
  checkChoice("method", method, ["likelihood", "log-ols"]);
  checkChoice("length", length, ["served", "scrolled"]);
  checkChoice("randomised", randomised, [true, false]);
  checkChoice("force", force, [true, false]);
  if (minImpressions !== undefined) checkNumber("minImpressions", minImpressions, POSITIVE_COUNT);
}

export function readCounts(columns: ClickCounts): Counts {
  const items = numberIdentifiers("items", columns.items);
  const entries = items.numbers.length;
  const impressions =
    columns.impressions === undefined
      ? new Float64Array(entries).fill(1)
      : readColumn("impressions", columns.impressions, COUNT, entries);
  return {
    items,
    impressions,
    ranks: readRanks("ranks", columns.ranks, entries),
    clicks: readParts("clicks", columns.clicks, impressions),
    feedLengths:
      columns.feedLengths === undefined ? undefined : readRanks("feedLengths", columns.feedLengths, entries),
  };
}
