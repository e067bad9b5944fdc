import { checkOptionNames } from "@feedaudit/contract";
import { COUNTED_ROW_NAMES } from "../input/options";
import type { LevelOption } from "../statistics/intervals";
import type { LoggedRows, ModelledRows, PolicyRefusal, Rewards, TargetValues } from "./logged-rows";
import {
  type EstimatorName,
  type EstimatorOptions,
  type EstimatorRows,
  type PolicyValue,
  ValueEstimator,
} from "./value-estimator";

// Below, w is target over logging propensity, r the reward, r̂ its prediction and v̂ the target's modelled value.

function estimate<Name extends EstimatorName>(
  options: EstimatorOptions & { estimator: Name },
  input: EstimatorRows<Name> & LevelOption,
): PolicyValue | PolicyRefusal {
  checkOptionNames(input, [...COUNTED_ROW_NAMES, "level"]);
  return new ValueEstimator<Name>(options).add({ ...input, level: undefined }).finish({ level: input.level });
}

/** `mean(r)`: the value of the logging policy, which says nothing of any other. */
export function naive(input: Rewards & LevelOption): PolicyValue | PolicyRefusal {
  return estimate({ estimator: "naive" }, input);
}

/**
 * Inverse propensity scoring, `mean(w r)`. Unbiased, and noisy when weights are heavy.
 * Rewards 1 and 0 with weights 0.5 and 1.5 give 0.25.
 */
export function ips(input: LoggedRows & LevelOption): PolicyValue | PolicyRefusal {
  return estimate({ estimator: "ips" }, input);
}

/** Self-normalised IPS, `Σ w r / Σ w`. Steadier than IPS, with a bias that vanishes as the log grows. */
export function snips(input: LoggedRows & LevelOption): PolicyValue | PolicyRefusal {
  return estimate({ estimator: "snips" }, input);
}

/** `mean(min(w, cap) r)`: a lower bound on the value when rewards are not negative. */
export function clippedIps({
  cap,
  ...rows
}: LoggedRows & LevelOption & { cap: number }): PolicyValue | PolicyRefusal {
  return estimate({ estimator: "clippedIps", cap }, rows);
}

/** `mean(v̂)`: only as right as the reward model, whose error its interval cannot include. */
export function directMethod(input: TargetValues & LevelOption): PolicyValue | PolicyRefusal {
  return estimate({ estimator: "directMethod" }, input);
}

/** `mean(v̂ + w (r − r̂))`: unbiased when either the propensities or the reward model are right. */
export function doublyRobust(input: ModelledRows & LevelOption): PolicyValue | PolicyRefusal {
  return estimate({ estimator: "doublyRobust" }, input);
}

/** `mean(v̂) + Σ w (r − r̂) / Σ w`. */
export function selfNormalisedDoublyRobust(input: ModelledRows & LevelOption): PolicyValue | PolicyRefusal {
  return estimate({ estimator: "selfNormalisedDoublyRobust" }, input);
}

/** Doubly robust that trusts the model alone on rows whose weight is above `threshold`. */
export function switchDoublyRobust({
  threshold,
  ...rows
}: ModelledRows & LevelOption & { threshold: number }): PolicyValue | PolicyRefusal {
  return estimate({ estimator: "switchDoublyRobust", threshold }, rows);
}

/** Doubly robust with each weight shrunk to `λ w / (w² + λ)`, where λ is `shrinkage`. A larger λ shrinks less. */
export function shrinkageDoublyRobust({
  shrinkage,
  ...rows
}: ModelledRows & LevelOption & { shrinkage: number }): PolicyValue | PolicyRefusal {
  return estimate({ estimator: "shrinkageDoublyRobust", shrinkage }, rows);
}
