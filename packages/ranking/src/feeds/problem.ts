import { InputError, LimitError } from "@feedaudit/contract";
import { sum } from "../algebra/vectors";
import { checkNumber, checkNumbers, NON_NEGATIVE, wholeNumber } from "../arguments";
import {
  asFunction,
  createMeasure,
  MEASURE_OPTIONS,
  type Measure,
  type MeasureName,
  type MeasureOptions,
  measureName,
} from "../measures/measure";
import { ATTENTION_OPTIONS, type AttentionOptions, slotAttention } from "./attention";

/** The most viewpoints, and the most slots, that a feed to be built may have. */
export const MAX_FEED_SIZE = 100;

/** The viewpoints on offer and the slots to fill. A viewpoint may fill any number of slots. */
export interface Catalogue {
  /** The engagement that each viewpoint earns per unit of attention. */
  relevance: ArrayLike<number>;
  slots: number;
}

/** Fill the slots for the most engagement while diversity stays at or above `floor`. */
export interface FeedProblem extends Catalogue, MeasureOptions, AttentionOptions {
  floor: number;
  /** Put the floor on displayed diversity, which ignores rank, instead of exposed diversity. */
  blind?: boolean;
}

export const PROBLEM_OPTIONS = [
  "relevance",
  "slots",
  "floor",
  "blind",
  ...MEASURE_OPTIONS,
  ...ATTENTION_OPTIONS,
];

/** A checked problem. A feed is an array of viewpoint numbers, one per slot. */
export interface Problem {
  viewpoints: number;
  slots: number;
  relevance: Float64Array;
  attention: Float64Array;
  /** What each slot adds to its viewpoint's share under the floor: equal when blind, else by attention. */
  weights: Float64Array;
  measure: Measure;
  measureName: MeasureName;
  diversityOf(shares: Float64Array): number;
  floor: number;
  blind: boolean;
  /** The engagement of the best feed under no floor. */
  unconstrained: number;
  /** Feeds whose engagements differ by no more than this are tied. */
  tieTolerance: number;
}

export function checkCatalogue(catalogue: Catalogue): { relevance: Float64Array; slots: number } {
  const relevance = checkNumbers("relevance", catalogue.relevance, NON_NEGATIVE);
  checkNumber("relevance.length", relevance.length, wholeNumber(2));
  const slots = checkNumber("slots", catalogue.slots, wholeNumber(1));
  if (relevance.length > MAX_FEED_SIZE || slots > MAX_FEED_SIZE) {
    throw new LimitError(
      `A feed is limited to ${MAX_FEED_SIZE} viewpoints and ${MAX_FEED_SIZE} slots, and this one has ` +
        `${relevance.length} and ${slots}. Group the viewpoints, or rank only the top of the feed.`,
    );
  }
  return { relevance, slots };
}

export function checkProblem(options: FeedProblem): Problem {
  const { relevance, slots } = checkCatalogue(options);
  const { blind = false } = options;
  if (typeof blind !== "boolean")
    throw new InputError({ argument: "blind", value: blind, expected: "true or false" });
  const viewpoints = relevance.length;
  const attention = slotAttention(options, slots);
  const measure = createMeasure(options, viewpoints);
  const unconstrained = checkNumber(
    "the best engagement",
    sum(attention) * Math.max(...relevance),
    NON_NEGATIVE,
  );
  return {
    viewpoints,
    slots,
    relevance,
    attention,
    weights: slotWeights(attention, blind),
    measure,
    measureName: measureName(options),
    diversityOf: asFunction(measure, viewpoints),
    floor: checkNumber("floor", options.floor, NON_NEGATIVE),
    blind,
    unconstrained,
    // Above an engagement of 100, rounding alone can exceed 1e-12.
    tieTolerance: Math.max(1e-12, 1e-14 * unconstrained),
  };
}

export function slotWeights(attention: Float64Array, blind: boolean): Float64Array {
  const total = sum(attention);
  return attention.map((value) => (blind ? 1 / attention.length : value / total));
}

/** `Σ attention × relevance` over the slots. */
export function engagementOf({ attention, relevance }: Problem, feed: ArrayLike<number>): number {
  let total = 0;
  for (let slot = 0; slot < feed.length; slot++) total += attention[slot] * relevance[feed[slot]];
  return total;
}

/** Writes each viewpoint's total slot weight into `shares`, and returns it. */
export function fillShares(
  shares: Float64Array,
  feed: ArrayLike<number>,
  weights: Float64Array,
): Float64Array {
  shares.fill(0);
  for (let slot = 0; slot < feed.length; slot++) shares[feed[slot]] += weights[slot];
  return shares;
}

/** The diversity that the floor applies to: displayed when the problem is blind, otherwise exposed. */
export function flooredDiversity(problem: Problem, feed: ArrayLike<number>): number {
  return problem.diversityOf(fillShares(new Float64Array(problem.viewpoints), feed, problem.weights));
}
