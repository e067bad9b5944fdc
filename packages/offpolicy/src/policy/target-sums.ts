import type { Assumption, Estimate } from "@feedaudit/contract";
import type { Verdict } from "../statistics/comparisons";
import { DEFAULT_LEVEL } from "../statistics/intervals";
import { diagnoseWeights, LOWER_BOUND, type WeightDiagnostics, weightAssumptions } from "./diagnostics";
import {
  type DifferenceEstimator,
  type Family,
  narrowestDifference,
  pairedError,
  type WeightDoubt,
  weightDoubts,
} from "./difference";
import { clippedEstimate, normalEstimate, robustEstimate } from "./estimate-from-sums";
import { LateClipping } from "./late-clipping";
import { checkOverlap, type PolicyRefusal, type TargetRows } from "./logged-rows";
import { Pairing, withoutModel } from "./pairing";
import { addSums, emptySums, ROWS, type Sums, scaleWeights, sumRows, WEIGHT } from "./sums";
import { type WeightBand, WeightSpread } from "./weight-spread";

/** A target policy against the logged one. Each estimate is an expected reward per row. */
export interface PolicyEvaluation extends WeightDiagnostics {
  status: "ok";
  naive: Estimate;
  ips: Estimate;
  snips: Estimate;
  clippedIps: Estimate;
  /** With a reward model, unless the log contradicts it. */
  doublyRobust?: Estimate;
  selfNormalisedDoublyRobust?: Estimate;
  /** Of these two, the one that gives the narrower difference. */
  estimator: DifferenceEstimator;
  /** The target's value by that estimator, minus `naive`, paired. */
  difference: Estimate;
  /** Whether the interval of the difference lies above 0 or below. Any doubt makes it `inconclusive`. */
  verdict: Verdict;
  doubts: WeightDoubt[];
  cap: number;
  weightSpread: WeightBand[];
  assumptions: Assumption[];
}

/** The model is set aside when it shifts the estimate by this many of the shift's errors, and this many of the difference's. */
const SHIFT_ERRORS = 3;
const MATERIAL_ERRORS = 0.25;

const MODEL_SET_ASIDE: Assumption = {
  code: "model-set-aside",
  message:
    "The reward model was set aside, since its value of the target is not what its predictions average under the target's weights. Either that value is wrong, or the model uses a rank or context that the choice itself determines, or the propensities are off.",
};

/** All that is kept of the rows for one target. Its weights may lack a whole divisor, up to `maxDivisor`, until the end. */
export class TargetSums {
  private readonly clipping: LateClipping;
  private readonly spread = new WeightSpread();
  private readonly withLogged = new Pairing();
  /** Of the rewards alone, of the weighted rewards, and of those with a reward model. */
  private plain = emptySums();
  private weighted = emptySums();
  private modelled = emptySums();
  /** With every reward at 0, the doubly robust estimate is what the model adds to SNIPS, which should be only noise. */
  private shift = emptySums();

  constructor(
    readonly cap: number,
    maxDivisor: number,
  ) {
    this.clipping = new LateClipping(cap, maxDivisor);
  }

  get units(): number {
    return this.weighted.units;
  }

  /** Whether there is a reward model, and the log does not contradict it. */
  get usesModel(): boolean {
    if (this.modelled.units === 0) return false;
    const { estimate, standardError } = normalEstimate(this.shift, WEIGHT, DEFAULT_LEVEL);
    const material = MATERIAL_ERRORS * pairedError(this.withLogged.sums(true), DEFAULT_LEVEL);
    return Math.abs(estimate) <= Math.max(SHIFT_ERRORS * standardError, material, 1e-12);
  }

  sums(usesModel: boolean): Sums {
    return usesModel ? this.modelled : this.weighted;
  }

  add(rows: TargetRows): void {
    const { rewards, weights, predictions, counts } = rows;
    const plain = { ...withoutModel(rows), weights: undefined };
    this.plain = addSums(this.plain, sumRows(plain));
    this.weighted = addSums(this.weighted, sumRows(withoutModel(rows)));
    if (predictions) {
      this.modelled = addSums(this.modelled, sumRows(rows));
      this.shift = addSums(this.shift, sumRows({ ...rows, rewards: new Float64Array(rewards.length) }));
    }
    // The mean reward is a doubly robust estimate too: its weights are 1, and its model's value is the prediction.
    this.withLogged.add(rows, { ...plain, targetValues: predictions });
    this.clipping.add(plain, weights);
    this.spread.add(weights, counts);
  }

  merge(other: TargetSums): void {
    for (const name of ["plain", "weighted", "modelled", "shift"] as const)
      this[name] = addSums(this[name], other[name]);
    this.withLogged.merge(other.withLogged);
    this.clipping.merge(other.clipping);
    this.spread.merge(other.spread);
  }

  finish(divisor: number, family: Family): PolicyEvaluation | PolicyRefusal {
    const { plain, cap } = this;
    const { level } = family;
    const weighted = scaleWeights(this.weighted, 1 / divisor);
    // A choice among several items departs from the log, although its undivided propensities are all 1.
    if (divisor > 1) weighted.support = { ...weighted.support, departs: true };
    const refusal = checkOverlap(weighted);
    if (refusal) return refusal;
    const { usesModel } = this;
    const setAside = this.modelled.units > 0 && !usesModel ? [MODEL_SET_ASIDE] : [];
    const modelled = scaleWeights(this.modelled, 1 / divisor);
    return {
      status: "ok",
      naive: robustEstimate(plain, ROWS, level),
      ips: robustEstimate(weighted, ROWS, level),
      snips: robustEstimate(weighted, WEIGHT, level),
      clippedIps: clippedEstimate(this.clipping.clip(weighted, divisor), weighted, level),
      ...(usesModel && {
        doublyRobust: robustEstimate(modelled, ROWS, level),
        selfNormalisedDoublyRobust: robustEstimate(modelled, WEIGHT, level),
      }),
      ...narrowestDifference(
        this.withLogged,
        { plain: [weighted, plain], modelled: usesModel ? [modelled, plain] : undefined },
        family,
      ),
      doubts: weightDoubts(weighted),
      cap,
      ...diagnoseWeights(weighted),
      weightSpread: this.spread.bands(1 / divisor),
      assumptions: [...weightAssumptions(weighted), ...setAside, LOWER_BOUND],
    };
  }
}
