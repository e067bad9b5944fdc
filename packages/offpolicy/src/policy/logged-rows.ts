import { InputError, type Refusal, refuse } from "@feedaudit/contract";
import { COUNT, FINITE, PROBABILITY, readColumn, readWords, toDoubles } from "../input/columns";
import { type Feeds, readFeeds } from "../input/feeds";
import { type Sums, type Support, WEIGHT, type WeightedRows } from "./sums";

/** How entries stand for rows. With feeds, intervals allow for dependence within each. */
export interface Layout extends Feeds {
  /** How many identical rows each entry stands for. 1 by default. */
  counts?: ArrayLike<number>;
}

export interface Rewards extends Layout {
  /** Any finite numbers: clicks, minutes, revenue. True and false count as 1 and 0. */
  rewards: ArrayLike<number | boolean>;
}

export interface LoggedRows extends Rewards {
  /** The probability with which the logging policy chose each row's action. */
  loggingPropensities: ArrayLike<number>;
  /** The probability with which the target policy would have chosen that same action. */
  targetPropensities: ArrayLike<number>;
}

export interface TargetValues extends Layout {
  /** What a reward model expects of the target policy in each row's context: Σ target propensity × prediction. */
  targetValues: ArrayLike<number>;
}

export interface ModelledRows extends LoggedRows, TargetValues {
  /** What that model predicts for each row's logged action. Fit it on other rows than these. */
  predictions: ArrayLike<number>;
}

export function readLayout(input: Layout, entries: number): Omit<WeightedRows, "rewards"> {
  const counts = input.counts === undefined ? undefined : readColumn("counts", input.counts, COUNT, entries);
  const readers = input.readers && readWords("readers", input.readers, entries);
  return { counts, readers, ...readFeeds(input, entries) };
}

export function readRewards(input: Rewards): WeightedRows {
  const rewards = readColumn("rewards", input.rewards, FINITE);
  return { rewards, ...readLayout(input, rewards.length) };
}

/** Beyond this, squares of weights would overflow. No real logging policy comes near it. */
const MIN_PROPENSITY = 1e-100;

/** Fills the weights of the rows whose propensities are ordinary, from `first` on, and returns the first that is not. */
function divide(target: Float64Array, logging: Float64Array, weights: Float64Array, first: number): number {
  let row = first;
  for (; row < weights.length; row++) {
    const chance = logging[row];
    if (!(chance >= MIN_PROPENSITY && chance <= 1 && target[row] >= 0 && target[row] <= 1)) break;
    weights[row] = target[row] / chance;
  }
  return row;
}

/** Target over logging propensity. */
function readWeights(
  { rewards, counts }: WeightedRows,
  loggingPropensities: ArrayLike<number>,
  targetPropensities: ArrayLike<number>,
): { weights: Float64Array; support: Support } {
  const logging = toDoubles("loggingPropensities", loggingPropensities, rewards.length);
  const target = toDoubles("targetPropensities", targetPropensities, rewards.length);
  const weights = new Float64Array(rewards.length);
  let unsupported = 0;
  let index = divide(target, logging, weights, 0);
  if (index < weights.length) {
    readColumn("loggingPropensities", logging, PROBABILITY);
    readColumn("targetPropensities", target, PROBABILITY);
  }
  for (; index < weights.length; index = divide(target, logging, weights, index + 1)) {
    const value = logging[index];
    if (value > 0) {
      throw new InputError({
        argument: "loggingPropensities",
        index,
        value,
        expected: `0, or ${MIN_PROPENSITY} or more`,
      });
    }
    if (target[index] > 0) unsupported += counts ? counts[index] : 1;
  }
  const isUnsure = (chance: number, row: number): boolean => chance < 1 && counts?.[row] !== 0;
  return {
    weights,
    support: { unsupported, explores: logging.some(isUnsure), departs: target.some(isUnsure) },
  };
}

/** Checked rows with one target's weights. */
export type TargetRows = WeightedRows & { weights: Float64Array };

/** Adds a target's weights to `rows`, and if `modelled`, the columns of a reward model. */
export function readTarget(rows: WeightedRows, batch: Partial<ModelledRows>, modelled: boolean): TargetRows {
  const given = batch as ModelledRows;
  const { weights, support } = readWeights(rows, given.loggingPropensities, given.targetPropensities);
  if (!modelled) return { ...rows, weights, support };
  const predictions = readColumn("predictions", given.predictions, FINITE, weights.length);
  const targetValues = readColumn("targetValues", given.targetValues, FINITE, weights.length);
  return { ...rows, weights, support, predictions, targetValues };
}

/** Why rows give no estimate. */
export type PolicyRefusal = Refusal<"no-overlap" | "too-little-data">;

export function checkOverlap({ support, units, totals }: Sums): PolicyRefusal | undefined {
  const { unsupported, explores, departs } = support;
  if (unsupported > 0) {
    return refuse(
      "no-overlap",
      `The target policy makes choices that the logging policy gave a propensity of 0 (rows: ${unsupported.toLocaleString("en")}). Log with a policy that gives every choice of the target some chance.`,
    );
  }
  if (departs && !explores) {
    return refuse(
      "no-overlap",
      "Every logging propensity is 1, so the log never tried the other choices that the target policy makes. Check the column of propensities, or log with a policy that gives those choices some chance.",
    );
  }
  if (units < 2)
    return refuse(
      "too-little-data",
      "An interval needs at least two feeds, or two rows without feeds. Give a longer log.",
    );
  if (totals[WEIGHT] > 0) return undefined;
  return refuse(
    "no-overlap",
    "The target policy would have made none of the logged choices, so the log says nothing about it. Log with a policy closer to the target.",
  );
}
