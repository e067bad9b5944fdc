import { type Assumption, type Estimate, InputError, type Refusal } from "@feedaudit/contract";
import type { Prior } from "./appeal/prior";
import type { Id } from "./input/ids";
import type { Level } from "./judge/level";
import type { ModelName, TermName, Terms } from "./readers/terms";

/** How one model did on feeds that its appeals had not seen. */
export interface ModelScore {
  name: ModelName;
  unequalReaders: boolean;
  /** For each row. Higher is better. */
  logLikelihood: number;
  /** This model's log-likelihood for each row, less that of the chosen model. */
  difference: Estimate;
}

/** How readers behave under the chosen model. A field is absent where that model has no such term. */
export interface Behaviour {
  /** The slope of log looks on log rank, among readers who are still reading and have not clicked. */
  fallWithRank: Estimate;
  /** The chance of clicking the top row although it does not appeal. */
  trust?: Estimate;
  /** The chance of leaving after the first click, the second, and so on, for as many as the log shows often. */
  stopAfterClick?: Estimate[];
  /** The most clicks that a reader makes, where nearly all stop there. */
  budget?: number;
  /** The chance of leaving after any row, clicked or not. */
  giveUp?: Estimate;
  /** Looks at the third row below a click, over looks at the row just below one, at the same rank. */
  looksAwayFromClick?: Estimate;
  /** The standard deviation of the log of readers' keenness. */
  keennessSpread?: Estimate;
  /** The share of the feeds without a click that the log lacks, where it holds some and clearly not all. */
  droppedFeeds?: Estimate;
}

/** The mean look at one rank, as served. */
export interface RankLooks {
  rank: number;
  looks: number;
  /** The chance of a click from trust alone. */
  offset: number;
  /** The standard error of the log of `looks`, and that of `offset`. */
  logError: number;
  offsetError: number;
}

/** A fitted model. It is plain data, and survives JSON. */
export interface ClickModel {
  name: ModelName;
  unequalReaders: boolean;
  /** Whether the log was taken to hold only feeds with a click. */
  onlyClickedFeeds: boolean;
  size: { feeds: number; rows: number; clicks: number; lastRank: number };
  behaviour: Behaviour;
  looksByRank: RankLooks[];
  /** The models that were fitted, best first. One that a score test showed could not be chosen is left out. */
  comparison: ModelScore[];
  /** Set where the log cannot tell position from appeal. The model then predicts the served order, and no more. */
  refusal?: Refusal<"not-identifiable" | "too-little-data">;
  assumptions: Assumption[];
  converged: boolean;
  /** What the other functions of this package compute with. Its shape may change in any release. */
  fitted: {
    terms: Terms;
    names: TermName[];
    covariance: number[][];
    /** The terms of the other models that the log cannot rule out. */
    rivals: Terms[];
    prior: Prior;
    /** Where feeds without a click are missing, how far all appeals may be out together. */
    level?: Level;
    items: Id[];
    appeals: number[];
  };
}

export function checkModel(model: ClickModel): ClickModel {
  if (Array.isArray(model?.fitted?.appeals)) return model;
  throw new InputError({ argument: "model", value: model, expected: "a result of fitClickModel" });
}
