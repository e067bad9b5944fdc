import { type Assumption, type Estimate, type Refusal, refuse } from "@feedaudit/contract";
import { createDesign, type Design, powerLawModel } from "../fit/design";
import type { ItemCells } from "../fit/item-cells";
import { slopeOverClicks } from "../fit/levels";
import type { Fit } from "../fit/newton";
import { fitSlope, type SlopeVariance, slopeOf, slopeVariance } from "../fit/slope";
import { intervalAround } from "../statistics/intervals";
import { assume } from "./assumptions";
import { regressLogRates } from "./log-ols";

/** `likelihood` is Poisson maximum likelihood on every cell; `log-ols` is the published regression. */
export type SeverityMethod = "likelihood" | "log-ols";

/** The exponent η in `exposure = rank^−η`: 0 is no position bias, and 1 halves exposure at rank 2. */
export interface Severity extends Estimate {
  status: "ok";
  method: SeverityMethod;
  itemsUsed: number;
  assumptions: Assumption[];
  /** Computed although a gate ruled it out. */
  forced?: true;
}

/** Why counts give no severity. */
export type FitRefusal = Refusal<"no-rank-variation" | "too-little-data">;

/** Why an audit gives no severity or exposure, or no reading of the log. */
export type BiasRefusal = Refusal<
  | FitRefusal["reason"]
  | "order-not-established"
  | "filtered-on-clicks"
  | "cascade-or-budget"
  | "length-ambiguous"
  | "counts-missing"
  | "crawlers"
  | "rank-confounded"
  | "trusting-readers"
  | "swaps-not-random"
>;

/** A power law fitted to one outcome, under one meaning of feed length. */
export interface PowerLaw {
  status: "ok";
  severity: Severity;
  fit: Fit;
  variance: SlopeVariance;
  /** Why the fit is too uncertain for a curve to act on, if it is. */
  tooUncertain?: FitRefusal;
}

/** With fewer clicks, or a larger standard error, a severity is too uncertain to act on. */
const MIN_CLICKS = 10;
const MIN_EFFECTIVE_CLICKS = 3;
const MAX_STANDARD_ERROR = 1;
/** Beyond this the slope is infinite or undetermined, and not even `force` gives a number. */
const INFINITE_STANDARD_ERROR = 30;

const TOLERANCE = 1e-7;

export const NO_RANK_VARIATION = refuse(
  "no-rank-variation",
  "No clicked item was served at two different ranks, so position cannot be told from appeal. Serve some items at several ranks, for instance by swapping neighbours in a share of feeds.",
);

function tooLittle(seen: string): FitRefusal {
  return refuse(
    "too-little-data",
    `${seen} A longer log, or one where items change rank more, would answer.`,
  );
}

function checkEvidence(cells: ItemCells): FitRefusal | undefined {
  const { neverMoves, clicksUsed, itemClicks, itemImpressions } = cells;
  if (neverMoves) return NO_RANK_VARIATION;
  if (clicksUsed === 0) return tooLittle("No click bears on position bias.");
  if (itemClicks.some((clicks, item) => clicks < itemImpressions[item])) return undefined;
  return refuse(
    "too-little-data",
    "Every impression that bears on position bias was clicked, so ranks cannot be told apart. Include the rows that were shown and not clicked.",
  );
}

function checkPrecision(clicksUsed: number, variance: SlopeVariance): FitRefusal | undefined {
  if (clicksUsed < MIN_CLICKS) {
    return tooLittle(
      `A curve needs ${MIN_CLICKS} clicks that bear on position bias, and this log has ${clicksUsed}.`,
    );
  }
  if (Math.sqrt(variance.model) > MAX_STANDARD_ERROR) {
    return tooLittle(
      `The clicks fix severity only to within about ${variance.margin.toFixed(1)}, which rules nothing out.`,
    );
  }
  if (variance.effectiveClicks >= MIN_EFFECTIVE_CLICKS) return undefined;
  return tooLittle(
    "Severity rests on two or three clicks, because items are so rarely clicked away from their usual rank.",
  );
}

/** The slope of log click rate on log rank, ignoring items: a first guess that saves a step or two. */
function pooledSlope({ rankClicks, rankImpressions, reach }: Design): number {
  const logRate = (rank: number): number =>
    Math.log((rankClicks[rank] / rankImpressions[rank]) * (reach?.[rank] ?? 1));
  return Math.min(2, Math.max(0, -slopeOverClicks(rankClicks, Math.log, logRate)));
}

export function fitPowerLaw(
  cells: ItemCells,
  reach: Float64Array | undefined,
  level: number,
): PowerLaw | FitRefusal {
  const lacking = checkEvidence(cells);
  if (lacking) return lacking;
  const design = createDesign(cells, reach);
  const fit = fitSlope(design, powerLawModel(design), pooledSlope(design), TOLERANCE);
  const variance = slopeVariance(fit, level);
  if (!fit.converged || !(Math.sqrt(variance.model) < INFINITE_STANDARD_ERROR)) {
    return tooLittle(
      "No finite severity fits: clicks all fall at one end of their items' ranks, or rank changes only with feed length.",
    );
  }
  const estimate = slopeOf(fit);
  const severity: Severity = {
    status: "ok",
    method: "likelihood",
    estimate,
    standardError: variance.standardError,
    interval: intervalAround(estimate, variance.margin, level),
    itemsUsed: cells.itemsUsed,
    assumptions: [],
  };
  return { status: "ok", severity, fit, variance, tooUncertain: checkPrecision(cells.clicksUsed, variance) };
}

/** The same fit, with its interval and those of any curve from it this many times as wide. */
export function widenPowerLaw(powerLaw: PowerLaw, factor: number): PowerLaw {
  const { severity, variance } = powerLaw;
  const [standardError, margin] = [factor * variance.standardError, factor * variance.margin];
  return {
    ...powerLaw,
    severity: {
      ...severity,
      standardError,
      interval: intervalAround(severity.estimate, margin, severity.interval.level),
    },
    variance: {
      ...variance,
      standardError,
      margin,
      dispersion: { ...variance.dispersion, widening: factor },
    },
  };
}

export function fitLogOls(
  cells: ItemCells,
  reach: Float64Array | undefined,
  level: number,
): Severity | FitRefusal {
  const lacking = checkEvidence(cells);
  if (lacking) return lacking;
  const regression = regressLogRates(cells, reach, level);
  if (!regression)
    return tooLittle("Too few items have clicks at two or more ranks for the log-ols regression.");
  return { status: "ok", method: "log-ols", ...regression, assumptions: assume("log-ols-dense") };
}
