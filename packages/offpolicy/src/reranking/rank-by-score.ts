/** On runs this short, insertion beats merging. */
const SHORT_RUN = 16;

/** Sorts the first `length` rows of `order` by falling key, and keeps ties as they are. It may end up in `spare`. */
function sortRows(order: Uint32Array, spare: Uint32Array, length: number, keys: Float64Array): Uint32Array {
  for (let next = 1; next < length; next++) {
    const row = order[next];
    const key = keys[row];
    let place = next;
    for (; place % SHORT_RUN > 0 && keys[order[place - 1]] < key; place--) order[place] = order[place - 1];
    order[place] = row;
  }
  let from = order;
  let to = spare;
  for (let run = SHORT_RUN; run < length; run *= 2) {
    for (let start = 0; start < length; start += 2 * run) {
      const middle = Math.min(start + run, length);
      const end = Math.min(middle + run, length);
      for (let place = start, left = start, right = middle; place < end; place++) {
        const takesLeft = right === end || (left < middle && keys[from[left]] >= keys[from[right]]);
        to[place] = from[takesLeft ? left++ : right++];
      }
    }
    [from, to] = [to, from];
  }
  return from;
}

function longestOf(offsets: Uint32Array): number {
  let longest = 0;
  for (let feed = 1; feed < offsets.length; feed++)
    longest = Math.max(longest, offsets[feed] - offsets[feed - 1]);
  return longest;
}

/** Sorts each feed into the ranks that it was served at, highest score first. Ties keep their served order. */
export function rankByScore(ranks: Uint16Array, scores: Float64Array, offsets: Uint32Array): Uint16Array {
  const [order, spare, slots] = [0, 1, 2].map(() => new Uint32Array(longestOf(offsets)));
  const targets = new Uint16Array(ranks.length);
  let heights: Float64Array | undefined;
  for (let feed = 1; feed < offsets.length; feed++) {
    const start = offsets[feed - 1];
    const length = offsets[feed] - start;
    let isSorted = true;
    for (let slot = 0; slot < length; slot++) {
      order[slot] = start + slot;
      slots[slot] = ranks[start + slot];
      if (slot > 0 && slots[slot] < slots[slot - 1]) isSorted = false;
    }
    if (!isSorted) {
      heights ??= new Float64Array(ranks).map((rank) => -rank);
      const served = sortRows(order, spare, length, heights);
      for (let slot = 0; slot < length; slot++) {
        order[slot] = served[slot];
        slots[slot] = ranks[served[slot]];
      }
    }
    const sorted = sortRows(order, spare, length, scores);
    for (let slot = 0; slot < length; slot++) targets[sorted[slot]] = slots[slot];
  }
  return targets;
}

/** The rows of each feed by falling score, one feed after another. */
export function orderByScore(scores: Float64Array, offsets: Uint32Array): Uint32Array {
  const order = new Uint32Array(scores.length);
  const [rows, spare] = [0, 1].map(() => new Uint32Array(longestOf(offsets)));
  for (let feed = 1; feed < offsets.length; feed++) {
    const start = offsets[feed - 1];
    const length = offsets[feed] - start;
    for (let slot = 0; slot < length; slot++) rows[slot] = start + slot;
    const sorted = sortRows(rows, spare, length, scores);
    for (let slot = 0; slot < length; slot++) order[start + slot] = sorted[slot];
  }
  return order;
}
