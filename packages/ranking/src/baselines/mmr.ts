import { checkOptionNames, InputError } from "@feedaudit/contract";
import { checkNumber, FRACTION } from "../arguments";
import { type Catalogue, checkCatalogue } from "../feeds/problem";
import { createMeasure, MEASURE_OPTIONS, type Measure, type MeasureOptions } from "../measures/measure";

/** How a viewpoint's similarities to the slots above are combined. */
export const REDUNDANCIES = ["max", "mean"] as const;

/** Similarity is by distance for `rao` and `gaussian`. Otherwise a viewpoint is like itself alone. */
export interface MmrOptions extends Catalogue, MeasureOptions {
  /** From 0, relevance alone, to 1, novelty alone. */
  weight: number;
  /** `max`, the default, is the classic rule. Unlike `mean`, it stops once every viewpoint has appeared. */
  redundancy?: (typeof REDUNDANCIES)[number];
}

/**
 * Maximal marginal relevance: each slot in turn takes the viewpoint with the highest
 * `(1 − weight) × relevance / top relevance − weight × redundancy`.
 */
export function mmrFeed(options: MmrOptions): number[] {
  checkOptionNames(options, ["relevance", "slots", "weight", "redundancy", ...MEASURE_OPTIONS]);
  const { relevance, slots } = checkCatalogue(options);
  const { redundancy = "max" } = options;
  if (!REDUNDANCIES.includes(redundancy)) {
    throw new InputError({ argument: "redundancy", value: redundancy, expected: REDUNDANCIES.join(" or ") });
  }
  const build = mmrBuilder(relevance, slots, createMeasure(options, relevance.length));
  return build(checkNumber("weight", options.weight, FRACTION), redundancy);
}

export function mmrBuilder(
  relevance: Float64Array,
  slots: number,
  measure: Measure,
): (weight: number, redundancy: MmrOptions["redundancy"]) => number[] {
  const viewpoints = relevance.length;
  const similarity = similarities(measure, viewpoints);
  const top = Math.max(...relevance) || 1;
  return (weight, redundancy) => {
    // By viewpoint: its greatest similarity to the slots above, or the sum of its similarities.
    const redundant = new Float64Array(viewpoints);
    return Array.from({ length: slots }, (_, slot) => {
      const penalty = redundancy === "mean" ? weight / Math.max(1, slot) : weight;
      let chosen = 0;
      let highest = -Infinity;
      for (let viewpoint = 0; viewpoint < viewpoints; viewpoint++) {
        const score = ((1 - weight) * relevance[viewpoint]) / top - penalty * redundant[viewpoint];
        if (score < highest || (score === highest && relevance[viewpoint] <= relevance[chosen])) continue;
        highest = score;
        chosen = viewpoint;
      }
      for (let viewpoint = 0; viewpoint < viewpoints; viewpoint++) {
        const latest = similarity[chosen * viewpoints + viewpoint];
        redundant[viewpoint] =
          redundancy === "mean" ? redundant[viewpoint] + latest : Math.max(redundant[viewpoint], latest);
      }
      return chosen;
    });
  };
}

/** From 0 for the two least alike viewpoints to 1 for the same one. */
function similarities(measure: Measure, viewpoints: number): Float64Array {
  if (measure.kind === "separable") {
    return new Float64Array(viewpoints ** 2).map((_, cell) => Number(cell % (viewpoints + 1) === 0));
  }
  const least = Math.min(...measure.matrix);
  return measure.matrix.map((entry) => (entry - least) / (measure.matrix[0] - least || 1));
}
