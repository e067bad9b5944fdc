import { InputError } from "@feedaudit/contract";
import { checkLength, PROBABILITY, readColumn, readRanks } from "../input/columns";
import { checkDistinct, inPlace } from "../input/feeds";
import { type LoggedRows, readTarget, type TargetRows } from "../policy/logged-rows";
import type { WeightedRows } from "../policy/sums";
import { sumOf } from "../statistics/algebra";

/** An entry for each slot of each feed. Give `feeds` or `feedOffsets`. */
export interface SlateRows extends Omit<LoggedRows, "counts"> {
  ranks: ArrayLike<number>;
  /** For `cascadeDoublyRobust`: the reward that a model expects from this slot down, given this item and those above. */
  predictions: ArrayLike<number>;
  /** For the same: that prediction averaged over the target's choices for this slot, given the items above. */
  targetValues: ArrayLike<number>;
  /** For `interpol`: where the target puts the row's item, or NaN if it would not show it. */
  targetRanks: ArrayLike<number>;
  /** For the same: the logging policy's chance of putting the row's item at rank 1, 2 and so on. */
  rankChances: ArrayLike<ArrayLike<number>>;
}

/** Turns the ratios of one feed's slots, from the top down, into their weights. */
export type Combine = (ratios: number[]) => number[];

export const productAbove: Combine = (ratios) => {
  let product = 1;
  return ratios.map((ratio) => (product *= ratio));
};

export const productOfAll: Combine = (ratios) =>
  ratios.fill(ratios.reduce((product, ratio) => product * ratio, 1));

export const sumOfAll: Combine = (ratios) => ratios.fill(ratios.reduce((sum, ratio) => sum + ratio - 1, 1));

/** Beyond this, squares of weights would overflow. */
const MAX_WEIGHT = 1e100;

/** Each feed's rows from the top down. */
function* slotsOf({ offsets, rows }: WeightedRows, ranks: Uint16Array): Generator<number[]> {
  if (!offsets)
    throw new InputError({ argument: "feeds", value: undefined, expected: "a feed id for each row" });
  checkDistinct("ranks", inPlace(ranks, { rows }), { offsets, rows });
  for (let feed = 1; feed < offsets.length; feed++) {
    const slots: number[] = [];
    for (let place = offsets[feed - 1]; place < offsets[feed]; place++)
      slots.push(rows ? rows[place] : place);
    yield slots.sort((first, second) => ranks[first] - ranks[second]);
  }
}

/** Weights from the ratio of target to logging propensity in each slot. */
export function weighSlots(
  logged: WeightedRows,
  batch: SlateRows,
  combine: Combine,
  modelled: boolean,
): TargetRows {
  const rows = readTarget(logged, batch, modelled);
  const { weights } = rows;
  const targetValues = rows.targetValues?.slice();
  for (const slots of slotsOf(rows, readRanks("ranks", batch.ranks, weights.length))) {
    const combined = combine(slots.map((row) => weights[row]));
    for (const [slot, row] of slots.entries()) {
      if (!(combined[slot] <= MAX_WEIGHT)) {
        const expected = `chances that keep a feed's weight under ${MAX_WEIGHT}`;
        const value = batch.loggingPropensities[row];
        throw new InputError({ argument: "loggingPropensities", index: row, value, expected });
      }
      weights[row] = combined[slot];
      // The model's value of a slot is given the items above, so it takes their weight.
      if (targetValues && slot > 0) targetValues[row] *= combined[slot - 1];
    }
  }
  return { ...rows, targetValues };
}

/**
 * A row counts if it was served within `window` ranks of its target rank. Its weight is the ratio of the two ranks'
 * exposures, over the chance of being served that near.
 */
export function weighWindows(
  rows: WeightedRows,
  batch: SlateRows,
  window: number,
  exposures: readonly number[],
): TargetRows {
  const entries = rows.rewards.length;
  const ranks = readRanks("ranks", batch.ranks, entries);
  checkLength("targetRanks", batch.targetRanks, entries);
  checkLength("rankChances", batch.rankChances, entries);
  const weights = new Float64Array(entries);
  const support = { unsupported: 0, explores: false, departs: false };
  const exposureAt = (argument: string, index: number, value: number): number => {
    if (typeof value === "number" && exposures[value - 1] !== undefined) return exposures[value - 1];
    const expected = `a rank from 1 to ${exposures.length}, as far as \`exposures\` go`;
    throw new InputError({ argument, index, value, expected });
  };
  for (const slots of slotsOf(rows, ranks)) {
    for (const row of slots) {
      const target = batch.targetRanks[row];
      const chances = readColumn("rankChances", batch.rankChances[row], PROBABILITY);
      if (!(chances[ranks[row] - 1] > 0)) {
        const [value, expected] = [chances[ranks[row] - 1], "a chance above 0 at the rank that was served"];
        throw new InputError({ argument: "rankChances", index: row, value, expected });
      }
      if (Number.isNaN(target)) continue;
      const gain = exposureAt("targetRanks", row, target) / exposureAt("ranks", row, ranks[row]);
      const near = sumOf(chances.subarray(Math.max(0, target - 1 - window), target + window));
      if (near === 0) support.unsupported++;
      else if (Math.abs(target - ranks[row]) <= window) weights[row] = gain / near;
    }
  }
  return { ...rows, weights, support };
}
