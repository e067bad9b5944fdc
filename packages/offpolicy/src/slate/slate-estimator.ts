import { type Assumption, checkOptionNames } from "@feedaudit/contract";
import { COUNT, checkNumber, POSITIVE, readColumn } from "../input/columns";
import { checkChoice, checkSameOptions, ROW_NAMES } from "../input/options";
import { diagnoseWeights, PROPENSITIES_KNOWN, weightAssumptions } from "../policy/diagnostics";
import { spanningEstimate, unionEstimate } from "../policy/estimate-from-sums";
import { checkOverlap, type PolicyRefusal, readRewards } from "../policy/logged-rows";
import { addSums, emptySums, ROWS, sumRows } from "../policy/sums";
import type { PolicyValue } from "../policy/value-estimator";
import { checkLevel, type LevelOption } from "../statistics/intervals";
import {
  type Combine,
  productAbove,
  productOfAll,
  type SlateRows,
  sumOfAll,
  weighSlots,
  weighWindows,
} from "./slate-weights";

interface Recipe {
  columns: readonly (keyof SlateRows)[];
  /** Absent where weights come from a window of ranks. */
  combine?: Combine;
  /** What it assumes of readers, to get lighter weights than the whole feed's. */
  assumption?: Assumption;
}

const RATIOS = ["loggingPropensities", "targetPropensities"] as const;

const TOP_DOWN: Assumption = {
  code: "rewards-follow-items-above",
  message: "A slot's reward depends on its item and those above it, and on none below.",
};

const RECIPES = {
  wholeSlate: { columns: RATIOS, combine: productOfAll },
  rewardInteraction: { columns: RATIOS, combine: productAbove, assumption: TOP_DOWN },
  cascadeDoublyRobust: {
    columns: [...RATIOS, "predictions", "targetValues"],
    combine: productAbove,
    assumption: TOP_DOWN,
  },
  itemPosition: {
    columns: RATIOS,
    combine: (ratios) => ratios,
    assumption: {
      code: "slots-independent",
      message: "A slot's reward depends on its own item and rank alone.",
    },
  },
  pseudoInverse: {
    columns: RATIOS,
    combine: sumOfAll,
    assumption: {
      code: "slots-additive",
      message:
        "A feed's reward is a sum of one term for each slot's item, and the logging policy filled each slot independently of the others.",
    },
  },
  interpol: {
    columns: ["targetRanks", "rankChances"],
    assumption: {
      code: "exposure-right-nearby",
      message:
        "A slot's reward depends on its own item and rank alone, the given exposures are right between ranks within the window, and the logging policy could serve every item of the target that near its rank.",
    },
  },
} satisfies Record<string, Recipe>;

export type SlateEstimatorName = keyof typeof RECIPES;

export type SlateOptions =
  | { estimator: Exclude<SlateEstimatorName, "interpol"> }
  | {
      estimator: "interpol";
      /** How many ranks a row may lie from its target rank. 0 trusts no exposure, and the feed's length trusts all. */
      window: number;
      /** The exposure of rank 1, 2 and so on, taken as exact. */
      exposures: ArrayLike<number>;
    };

/** The columns that an estimator needs. It accepts those of the others too. */
export type SlateEstimatorRows<Name extends SlateEstimatorName> = Partial<SlateRows> &
  Pick<SlateRows, "rewards" | "ranks" | (typeof RECIPES)[Name]["columns"][number]>;

/**
 * A target's reward per slot, from the propensities of whole feeds. Every case is the mean over slots of weight × reward,
 * less a model's prediction if it has one, and they differ in which slots make up a weight. Propensities are the chance
 * of the slot's item given the items above, except in `itemPosition` and `pseudoInverse`, where they are whatever the
 * other slots hold.
 */
export class SlateEstimator<Name extends SlateEstimatorName = SlateEstimatorName> {
  private readonly settings: { estimator: SlateEstimatorName; window: number; exposures: number[] };
  private sums = emptySums();

  constructor(options: SlateOptions & { estimator: Name }) {
    checkChoice("estimator", options?.estimator ?? null, Object.keys(RECIPES));
    const given: SlateOptions = options;
    const hasWindow = given.estimator === "interpol";
    checkOptionNames(given, hasWindow ? ["estimator", "window", "exposures"] : ["estimator"]);
    this.settings = {
      estimator: given.estimator,
      window: hasWindow ? checkNumber("window", given.window, COUNT) : 0,
      exposures: hasWindow ? Array.from(readColumn("exposures", given.exposures, POSITIVE)) : [],
    };
  }

  /** Adds whole feeds. A batch that throws changes nothing. */
  add(batch: SlateEstimatorRows<Name>): this {
    checkOptionNames(batch, [...ROW_NAMES, "rankChances"]);
    const { estimator, window, exposures } = this.settings;
    const { combine, columns }: Recipe = RECIPES[estimator];
    const logged = readRewards(batch);
    const rows = combine
      ? weighSlots(logged, batch as SlateRows, combine, columns.includes("predictions"))
      : weighWindows(logged, batch as SlateRows, window, exposures);
    this.sums = addSums(this.sums, sumRows(rows));
    return this;
  }

  /** Adds what another estimator with the same options has seen. It may be a `structuredClone`. */
  merge(other: SlateEstimator<Name>): this {
    checkSameOptions(this.settings, other?.settings, "SlateEstimator");
    this.sums = addSums(this.sums, other.sums);
    return this;
  }

  /** The estimate so far. More batches may follow. */
  finish(options: LevelOption = {}): PolicyValue | PolicyRefusal {
    checkOptionNames(options, ["level"]);
    const level = checkLevel(options.level);
    const { sums } = this;
    const refusal = checkOverlap(sums);
    if (refusal) return refusal;
    const { combine, assumption }: Recipe = RECIPES[this.settings.estimator];
    // A log often lacks its heaviest feeds, which lowers the mean weight and the estimate with it, but not SNIPS.
    // Weights that hold a ratio of exposures need not average 1, so they cannot be normalised.
    const estimate = combine ? spanningEstimate(sums, level) : unionEstimate(sums, ROWS, level);
    const assumptions = [
      ...(combine ? weightAssumptions(sums) : [PROPENSITIES_KNOWN]),
      ...(assumption ? [assumption] : []),
    ];
    return { status: "ok", ...estimate, ...diagnoseWeights(sums), assumptions };
  }
}

/** `SlateEstimator` in one call. */
export function evaluateSlates<Name extends SlateEstimatorName>(
  input: SlateOptions & { estimator: Name } & SlateEstimatorRows<Name> & LevelOption,
): PolicyValue | PolicyRefusal {
  checkOptionNames(input, [...ROW_NAMES, "rankChances", "estimator", "window", "exposures", "level"]);
  const { estimator, window, exposures, level, ...rows } = input as typeof input & {
    window?: number;
    exposures?: ArrayLike<number>;
  };
  const options = { estimator, window, exposures } as SlateOptions & { estimator: Name };
  return new SlateEstimator<Name>(options).add(rows as unknown as SlateEstimatorRows<Name>).finish({ level });
}
