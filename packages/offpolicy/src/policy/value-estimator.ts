import { type Assumption, checkOptionNames, type Estimate } from "@feedaudit/contract";
import { checkNumber, FINITE, POSITIVE, readColumn } from "../input/columns";
import { COUNTED_ROW_NAMES, checkChoice, checkSameOptions } from "../input/options";
import { checkLevel, type LevelOption, spanOf } from "../statistics/intervals";
import { diagnoseWeights, LOWER_BOUND, type WeightDiagnostics, weightAssumptions } from "./diagnostics";
import { clippedEstimate, normalEstimate, robustEstimate } from "./estimate-from-sums";
import {
  checkOverlap,
  type ModelledRows,
  type PolicyRefusal,
  readLayout,
  readRewards,
  readTarget,
} from "./logged-rows";
import { addSums, emptySums, ROWS, sumRows, WEIGHT, type WeightedRows } from "./sums";

const WEIGHTED = ["rewards", "loggingPropensities", "targetPropensities"] as const;
const MODELLED = [...WEIGHTED, "predictions", "targetValues"] as const;

interface Recipe {
  columns: readonly (keyof ModelledRows)[];
  selfNormalised?: true;
  /** Trades bias for variance by taming large weights, as far as the option named `setting` says. */
  taming?: { setting: "cap" | "threshold" | "shrinkage"; apply: (weight: number, setting: number) => number };
}

const RECIPES = {
  naive: { columns: ["rewards"] },
  ips: { columns: WEIGHTED },
  snips: { columns: WEIGHTED, selfNormalised: true },
  clippedIps: {
    columns: WEIGHTED,
    taming: { setting: "cap", apply: (weight, cap) => Math.min(weight, cap) },
  },
  directMethod: { columns: ["targetValues"] },
  doublyRobust: { columns: MODELLED },
  selfNormalisedDoublyRobust: { columns: MODELLED, selfNormalised: true },
  switchDoublyRobust: {
    columns: MODELLED,
    taming: { setting: "threshold", apply: (weight, threshold) => (weight <= threshold ? weight : 0) },
  },
  shrinkageDoublyRobust: {
    columns: MODELLED,
    taming: {
      setting: "shrinkage",
      apply: (weight, shrinkage) => weight / (1 + (weight * weight) / shrinkage),
    },
  },
} satisfies Record<string, Recipe>;

export type EstimatorName = keyof typeof RECIPES;

/** The columns that an estimator needs. It accepts those of the others too. */
export type EstimatorRows<Name extends EstimatorName> = Partial<ModelledRows> &
  Pick<ModelledRows, (typeof RECIPES)[Name]["columns"][number]>;

/** An estimator by the name of its one-call function, with its setting if it has one. */
export type EstimatorOptions =
  | {
      estimator: Exclude<EstimatorName, "clippedIps" | "switchDoublyRobust" | "shrinkageDoublyRobust">;
    }
  | { estimator: "clippedIps"; cap: number }
  | { estimator: "switchDoublyRobust"; threshold: number }
  | { estimator: "shrinkageDoublyRobust"; shrinkage: number };

/** A policy's expected reward per row. */
export interface PolicyValue extends Estimate, WeightDiagnostics {
  status: "ok";
  assumptions: Assumption[];
}

const MODEL_TRUSTED: Assumption = {
  code: "model-right",
  message:
    "The reward model is right. The interval covers the sampling of contexts, and none of the model's error.",
};

/** Any one estimator, over batches. Batches may come in any order, and two estimators of a kind merge. */
export class ValueEstimator<Name extends EstimatorName = EstimatorName> {
  private readonly name: EstimatorName;
  private readonly setting: number;
  private sums = emptySums();
  private tamed = emptySums();

  constructor(options: EstimatorOptions & { estimator: Name }) {
    checkChoice("estimator", options?.estimator ?? null, Object.keys(RECIPES));
    this.name = options.estimator;
    const name = this.recipe.taming?.setting;
    const named: Record<string, unknown> = options;
    checkOptionNames(named, name ? ["estimator", name] : ["estimator"]);
    this.setting = name ? checkNumber(name, named[name] as number, POSITIVE) : 0;
  }

  /** Takes the same columns as the estimator's one-call function. A batch that throws changes nothing. */
  add(batch: EstimatorRows<Name>): this {
    checkOptionNames(batch, COUNTED_ROW_NAMES);
    const rows = this.read(batch as ModelledRows);
    this.sums = addSums(this.sums, sumRows(rows));
    const { taming } = this.recipe;
    if (taming && rows.weights) {
      const { weights } = rows;
      for (let row = 0; row < weights.length; row++) weights[row] = taming.apply(weights[row], this.setting);
      this.tamed = addSums(this.tamed, sumRows(rows));
    }
    return this;
  }

  /** Adds what another estimator with the same options has seen. It may be a `structuredClone`, as a worker sends. */
  merge(other: ValueEstimator<Name>): this {
    checkSameOptions([this.name, this.setting], [other?.name, other?.setting], "ValueEstimator");
    this.sums = addSums(this.sums, other.sums);
    this.tamed = addSums(this.tamed, other.tamed);
    return this;
  }

  /** The estimate so far. More batches may follow. */
  finish(options: LevelOption = {}): PolicyValue | PolicyRefusal {
    checkOptionNames(options, ["level"]);
    const level = checkLevel(options.level);
    const { sums, recipe } = this;
    const refusal = checkOverlap(sums);
    if (refusal) return refusal;
    const assumptions = recipe.columns.includes("loggingPropensities") ? weightAssumptions(sums) : [];
    if (recipe === RECIPES.clippedIps) assumptions.push(LOWER_BOUND);
    if (recipe === RECIPES.directMethod) assumptions.push(MODEL_TRUSTED);
    return {
      status: "ok",
      ...this.estimate(level),
      ...diagnoseWeights(recipe.taming ? this.tamed : sums),
      assumptions,
    };
  }

  /** Looked up and not stored, since its functions could not be cloned. */
  private get recipe(): Recipe {
    return RECIPES[this.name];
  }

  private estimate(level: number): Estimate {
    const { sums, tamed, recipe } = this;
    if (recipe === RECIPES.directMethod) return normalEstimate(sums, ROWS, level);
    if (recipe === RECIPES.clippedIps) return clippedEstimate(tamed, sums, level);
    const unbiased = robustEstimate(sums, recipe.selfNormalised ? WEIGHT : ROWS, level);
    if (!recipe.taming) return unbiased;
    // The bias of tamed weights is unknown, so only an interval that spans the unbiased one can be trusted.
    const own = normalEstimate(tamed, ROWS, level);
    return { ...own, interval: spanOf(own.interval, unbiased.interval) };
  }

  private read(batch: ModelledRows): WeightedRows {
    const { columns } = this.recipe;
    if (!columns.includes("rewards")) {
      const rewards = readColumn("targetValues", batch.targetValues, FINITE);
      return { rewards, ...readLayout(batch, rewards.length) };
    }
    const rows = readRewards(batch);
    if (!columns.includes("loggingPropensities")) return rows;
    return readTarget(rows, batch, columns.includes("predictions"));
  }
}
