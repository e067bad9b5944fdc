import { InputError, MAX_RANK } from "@feedaudit/contract";
import { checkLength, checkWhole } from "../input/checks";
import { type Rows, toPlaces } from "../input/rows";

/** Another order of the served rows. Give one of the two columns, with an entry for each row. */
export interface Target {
  /** NaN for a row that the target would not show. */
  ranks?: ArrayLike<number>;
  /** Sorts each feed into the ranks it was served at, highest score first. Ties keep their served order. */
  scores?: ArrayLike<number>;
  /** How many slots the target fills in each row's feed, with served items or not. Otherwise gaps in its ranks tell. */
  slots?: ArrayLike<number>;
}

/** A target's feeds, in the places of the served ones. It is cut at the end of each, and rows that it does not show come last, at rank 0. */
export interface Reordered {
  ranks: Uint16Array;
  /** Which row of the served feed is at each place, counted from its top. */
  sources: Uint16Array;
  /** The slots that hold an item their feed never served: the index of each one's feed, and its rank. */
  unserved: { feeds: number[]; ranks: number[] };
}

function readKeys(argument: string, values: ArrayLike<number>, rows: Rows, isRanks: boolean): Float64Array {
  const keys = new Float64Array(checkLength(argument, values, rows.ranks.length));
  for (let index = 0; index < keys.length; index++) {
    const value = values[index];
    if (!isRanks && Number.isFinite(value)) keys[index] = -value;
    else if (isRanks && Number.isNaN(value)) keys[index] = MAX_RANK + 1;
    else if (isRanks && Number.isInteger(value) && value >= 1 && value <= MAX_RANK) keys[index] = value;
    else {
      const expected = isRanks
        ? `a whole number from 1 to ${MAX_RANK}, or NaN for not shown`
        : "a finite number";
      throw new InputError({ argument, index, value, expected });
    }
  }
  return toPlaces(keys, rows.order);
}

export function readTarget(name: string, target: Target, rows: Rows): Reordered {
  const isRanks = target?.ranks !== undefined;
  if (isRanks === (target?.scores !== undefined))
    throw new InputError({ argument: name, value: target, expected: "either ranks or scores" });
  const argument = `${name}.${isRanks ? "ranks" : "scores"}`;
  const keys = readKeys(argument, (target.ranks ?? target.scores) as ArrayLike<number>, rows, isRanks);
  const { offsets, order } = rows;
  const ranks = rows.ranks.slice();
  const sources = new Uint16Array(ranks.length);
  const unserved: Reordered["unserved"] = { feeds: [], ranks: [] };
  if (target.slots) {
    checkLength(`${name}.slots`, target.slots, ranks.length);
    checkWhole(`${name}.slots`, target.slots, 0, Number.MAX_SAFE_INTEGER);
  }
  const slots: number[] = [];
  for (let feed = 1; feed < offsets.length; feed++) {
    const [start, end] = [offsets[feed - 1], offsets[feed]];
    slots.length = end - start;
    for (let slot = 0; slot < slots.length; slot++) slots[slot] = slot;
    sources.set(
      slots.sort((one, other) => keys[start + one] - keys[start + other]),
      start,
    );
    if (!isRanks || start === end) continue;
    const depth = rows.ranks[end - 1];
    let last = 0;
    let ranked = 0;
    for (const slot of slots) {
      const rank = keys[start + slot];
      if (rank === last) {
        const [index, expected] = [
          order?.[start + slot] ?? start + slot,
          "a rank that no other row of its feed has",
        ];
        throw new InputError({ argument, index, value: rank, expected });
      }
      if (rank > MAX_RANK) break;
      last = rank;
      ranks[start + ranked++] = rank > depth ? 0 : rank;
    }
    ranks.fill(0, start + ranked, end);
    // Items that the feed never served take the highest ranks that are free. Without a count, those are the served
    // ranks that the target skips.
    let missing = (target.slots?.[order?.[start] ?? start] ?? last) - ranked;
    for (let rank = 1, filled = start, served = start; missing > 0 && rank <= depth; rank++) {
      const wasServed = rows.ranks[served] === rank;
      if (wasServed) served++;
      if (filled < end && ranks[filled] === rank) filled++;
      else if (target.slots || (wasServed && rank < last)) {
        unserved.feeds.push(feed - 1);
        unserved.ranks.push(rank);
        missing--;
      }
    }
  }
  return { ranks, sources, unserved };
}
