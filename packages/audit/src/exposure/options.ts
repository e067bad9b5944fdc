import { type Conflict, numberThat, oneOf, type Rules, SWITCH, text } from "../option-rules";

/** How a log is checked. */
export interface GateOptions {
  /** Leaves out each (item, rank) with fewer impressions. */
  minImpressions?: number;
  /** The significance level of the checks. 0.05 by default. */
  alpha?: number;
  /** Whether the platform or the reader's scrolling ended each feed. `served` for a published dataset. */
  length?: "served" | "scrolled";
  /** Computes what a check ruled out, and marks it `forced`. */
  force?: boolean;
}

/** How a log is checked, and its position bias estimated. */
export interface BiasOptions extends GateOptions {
  /** `likelihood` by default. */
  method?: "likelihood" | "log-ols";
  /** Declares that the order was random, so that items need not be compared with themselves. */
  randomised?: boolean;
}

/** How a job on files gets the log's exposure. */
export interface ExposureOptions extends BiasOptions {
  /** The column of the ranker's score, to compare an item only at like scores. It costs a first pass. */
  score?: string;
  /** The column of each row's rank before a random swap. Exposure then comes from the swaps alone. */
  plannedRank?: string;
}

export const GATE_RULES: Rules<GateOptions> = {
  minImpressions: numberThat(
    "a whole number of at least 1",
    (value) => Number.isInteger(value) && value >= 1,
  ),
  alpha: numberThat("a number between 0 and 1", (value) => value > 0 && value < 1),
  length: oneOf("served", "scrolled"),
  force: SWITCH,
};

export const BIAS_RULES: Rules<BiasOptions> = {
  ...GATE_RULES,
  method: oneOf("likelihood", "log-ols"),
  randomised: SWITCH,
};

export const EXPOSURE_RULES: Rules<ExposureOptions> = {
  ...BIAS_RULES,
  score: text("a column's name"),
  plannedRank: text("a column's name"),
};

export const EXPOSURE_OPTIONS = Object.keys(EXPOSURE_RULES) as (keyof ExposureOptions)[];

export const EXPOSURE_CONFLICTS: Conflict<ExposureOptions>[] = [
  { these: ["score"], those: ["randomised"], why: "a random order follows no score" },
  {
    these: ["score", "randomised"],
    those: ["plannedRank"],
    why: "a swap experiment assumes nothing about the ranker",
  },
];

/** A forced or published figure is meant to show the log as it is. */
export function keepsLogWhole({ force, method }: BiasOptions): boolean {
  return force === true || method === "log-ols";
}
