import { type Assumption, type Refusal, refuse } from "@feedaudit/contract";
import { type CheckedCounts, groupByItem, type ItemCells } from "../fit/item-cells";
import { type FeedLengths, feedsReaching } from "../fit/reach";
import { DEFAULT_LEVEL } from "../statistics/intervals";
import { assume } from "./assumptions";
import type { FitOptions } from "./fit-input";
import {
  type FitRefusal,
  fitLogOls,
  fitPowerLaw,
  type PowerLaw,
  type Severity,
  widenPowerLaw,
} from "./severity";

/** The fits of one outcome, clicks or displays, behind the gate on feed length. */
export interface OutcomeFit {
  severity: Severity | FitRefusal | Refusal<"length-ambiguous">;
  /** The likelihood fit that curves start from, whatever the method of `severity`. */
  powerLaw: PowerLaw | FitRefusal;
  /** Both meanings of feed length, when they disagree. */
  conflictingFits?: { served: PowerLaw; scrolled: PowerLaw };
}

const MAX_DISAGREEMENT = 0.1;
const LOG_OLS_MIN_IMPRESSIONS = 5;

function twoPlaces({ estimate }: Severity): string {
  return estimate.toFixed(2).replace("-0.00", "0.00");
}

function lengthAmbiguous(served: Severity, scrolled: Severity): Refusal<"length-ambiguous"> {
  return refuse(
    "length-ambiguous",
    `Feeds differ in length: severity is ${twoPlaces(served)} if the platform set them, and ${twoPlaces(scrolled)} if the log stops where the reader stopped. Say which with \`length: "served"\` or \`length: "scrolled"\`.`,
  );
}

function lengthAssumptions(
  { feedLengths }: CheckedCounts,
  cells: ItemCells,
  { length }: FitOptions,
): Assumption[] {
  if (length === "scrolled") return assume("length-scrolled");
  return assume(!feedLengths && "lengths-unknown", cells.feedLengths && "length-served");
}

/** Puts assumptions before a severity's own, and marks it if a gate was forced. */
export function withCaveats(severity: Severity, assumptions: Assumption[], forced: boolean): Severity {
  return { ...severity, assumptions: [...assumptions, ...severity.assumptions], ...(forced && { forced }) };
}

/**
 * `reach` is asked for only when lengths may be scroll depths. `lengthsVary` says that they do vary, in
 * counts that hold none. `widening` is a factor on the interval.
 */
export function fitOutcome(
  counts: CheckedCounts,
  options: FitOptions & {
    lengthsVary?: boolean;
    widening?: number;
    fixedItems?: boolean;
  },
  reach: () => Float64Array,
): OutcomeFit {
  const { method, length, randomised, minImpressions, force = false, level = DEFAULT_LEVEL } = options;
  const { widening = 1 } = options;
  const itemEffects = !randomised;
  const cells = groupByItem(counts, { itemEffects, minImpressions: minImpressions ?? 1 });
  cells.fixedItems = options.fixedItems;
  const declaredReach = length === "scrolled" ? reach() : undefined;
  const fitted = fitPowerLaw(cells, declaredReach, level);
  const powerLaw = fitted.status === "ok" && widening > 1 ? widenPowerLaw(fitted, widening) : fitted;

  let conflictingFits: OutcomeFit["conflictingFits"];
  if (powerLaw.status === "ok" && length === undefined && (cells.feedLengths || options.lengthsVary)) {
    const scrolled = fitPowerLaw(cells, reach(), level);
    if (
      scrolled.status === "ok" &&
      Math.abs(scrolled.severity.estimate - powerLaw.severity.estimate) > MAX_DISAGREEMENT
    ) {
      conflictingFits = { served: powerLaw, scrolled };
      if (!force)
        return { severity: lengthAmbiguous(powerLaw.severity, scrolled.severity), powerLaw, conflictingFits };
    }
  }

  let severity = powerLaw.status === "ok" ? powerLaw.severity : powerLaw;
  if (method === "log-ols") {
    const dense = groupByItem(counts, {
      itemEffects,
      minImpressions: minImpressions ?? LOG_OLS_MIN_IMPRESSIONS,
    });
    severity = fitLogOls(dense, declaredReach, level);
  }
  if (severity.status === "ok")
    severity = withCaveats(
      severity,
      lengthAssumptions(counts, cells, options),
      conflictingFits !== undefined,
    );
  return { severity, powerLaw, conflictingFits };
}

/** The `reach` argument of `fitOutcome`, computed at most once. */
export function lazyReach(counts: CheckedCounts, feedLengths?: FeedLengths): () => Float64Array {
  let reach: Float64Array | undefined;
  return () => {
    reach ??= feedsReaching(counts, feedLengths);
    return reach;
  };
}
