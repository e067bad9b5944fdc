import { descendingOrder, sum, tailSums } from "../../algebra/vectors";
import type { Incumbent } from "../incumbent";

/** The slots that get any attention, heaviest first. The others change nothing, and get viewpoint 0. */
export interface SlotOrder {
  slots: Int32Array;
  weights: Float64Array;
  /** The weight of the slots from each place on. */
  remaining: Float64Array;
  /** Each viewpoint's engagement per unit of share. */
  gains: Float64Array;
}

export function orderSlots({ problem, relevance }: Incumbent): SlotOrder {
  const slots = descendingOrder(problem.attention).filter((slot) => problem.attention[slot] > 0);
  const weights = Float64Array.from(slots, (slot) => problem.weights[slot]);
  const total = sum(problem.attention);
  return { slots, weights, remaining: tailSums(weights), gains: relevance.map((value) => value * total) };
}
