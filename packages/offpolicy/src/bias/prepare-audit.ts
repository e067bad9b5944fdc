import { type Assumption, checkOptionNames, InputError } from "@feedaudit/contract";
import type { CheckedCounts } from "../fit/item-cells";
import { totalsBy } from "../fit/levels";
import type { Rivals } from "../flaws/checks";
import type { ConditionedClicks } from "../flaws/condition-on-clicks";
import { type ReturningReaders, wideningForReaders } from "../flaws/returning-readers";
import { checkNumber, type Domain, readParts } from "../input/columns";
import { checkChoice } from "../input/options";
import { DEFAULT_LEVEL } from "../statistics/intervals";
import { assume } from "./assumptions";
import {
  type AuditCells,
  type ClickCounts,
  checkCounts,
  checkFitOptions,
  FIT_OPTIONS,
  type FitOptions,
} from "./fit-input";
import { lazyReach } from "./fit-outcome";
import { type Checks, gateAssumptions } from "./gates";
import { refuteRandomOrder } from "./random-order";

export interface AuditInput extends FitOptions {
  cells: AuditCells;
  checks: Checks;
  /** The level at which a power law is rejected in favour of the free curve. 0.05 by default. */
  alpha?: number;
  /** The tally's sums on each row's company. They correct for a ranker that knows more than the item id. */
  company?: Rivals;
  /** From `conditionOnClicks`, for a log that holds only clicked feeds. */
  conditioned?: ConditionedClicks;
  /** What readers who return add to the error, so that intervals allow for it. */
  readers?: ReturningReaders;
  /** The same log, or a sample of it, with items split by something that the ranker follows. Clicks are fitted on it. */
  refinedCells?: ClickCounts;
  /**
   * Declares that each item of `refinedCells` has one planned rank, which it left only by random swaps. `pooled` says
   * that they are the planned ranks themselves, and so no sample of items.
   */
  swapped?: "by-item" | "pooled";
}

/** An audit's input once checked, with what every part of the audit shares. */
export interface PreparedAudit extends AuditInput {
  alpha: number;
  counts: CheckedCounts;
  displayed: Float64Array | undefined;
  impressions: number;
  topRank: number;
  lastRank: number;
  /** Without a feed id, impressions that fall with rank are the only sign that feeds differ in length. */
  lengthsVary: boolean;
  reach: () => Float64Array;
  /** Of any estimate from this log, whether from clicks or from display. */
  assumptions: Assumption[];
}

const ALPHA: Domain = {
  min: Number.MIN_VALUE,
  max: 1 - 1e-16,
  whole: false,
  expected: "a level between 0 and 1",
};

/** Ranks that are served equally often differ by less than this many standard errors, even in a sample of rows. */
const CLEAR_FALL = 4;

function clearlyFalls(top: number, last: number): boolean {
  return top - last > CLEAR_FALL * Math.sqrt(top + last);
}

/** The `widening` option of `fitOutcome`. */
export function wideningOf(
  { readers, level = DEFAULT_LEVEL }: PreparedAudit,
  outcome: keyof ReturningReaders,
): number {
  return wideningForReaders(readers?.[outcome], level);
}

export function prepareAudit(input: AuditInput): PreparedAudit {
  checkOptionNames(input, [
    "cells",
    "checks",
    "alpha",
    "company",
    "conditioned",
    "readers",
    "refinedCells",
    "swapped",
    ...FIT_OPTIONS,
  ]);
  checkFitOptions(input);
  checkChoice("swapped", input.swapped, ["by-item", "pooled"]);
  const { cells, checks, alpha = 0.05, randomised } = input;
  if (!cells) throw new InputError({ argument: "cells", value: cells, expected: "columns of counts" });
  for (const name of ["exchangeability", "clickFilter", "form"] as const) {
    if (checks?.[name]?.status === undefined) {
      throw new InputError({
        argument: `checks.${name}`,
        value: checks?.[name],
        expected: "a verdict or a refusal",
      });
    }
  }
  const counts = checkCounts(cells);
  const byRank = totalsBy(counts.ranks, counts.impressions);
  const impressions = byRank.reduce((sum, each) => sum + each, 0);
  const leftOut = impressions < (checks.log?.impressions ?? 0);
  const topRank = byRank.findIndex((each) => each > 0);
  const lastRank = byRank.length - 1;
  const noFeeds =
    checks.exchangeability.status === "refused" && checks.exchangeability.reason === "no-feed-id";
  const reach = lazyReach(counts, checks.feedLengths);
  const refuted = randomised ? refuteRandomOrder(counts, input, reach) : undefined;
  const random = randomised && !refuted;
  return {
    ...input,
    randomised: random,
    alpha: checkNumber("alpha", alpha, ALPHA),
    counts,
    displayed: cells.displayed && readParts("displayed", cells.displayed, counts.impressions),
    impressions,
    topRank,
    lastRank,
    lengthsVary: noFeeds && clearlyFalls(byRank[topRank], byRank[lastRank]),
    reach,
    assumptions: [
      ...(refuted ? [refuted] : []),
      ...assume(
        input.swapped ? "swaps-random" : random ? "randomised" : "rank-unconfounded",
        input.conditioned && "clicked-feeds-only",
        leftOut && "cells-left-out",
      ),
      ...gateAssumptions(checks),
    ],
  };
}
