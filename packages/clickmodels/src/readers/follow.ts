import type { Feeds } from "../input/rows";
import { clickChance, LEAST_CHANCE, lift, MOST_CHANCE, type Reader } from "./reader";

/** For each row, given the clicks above it. */
export interface Followed {
  /** The chance of a click. */
  chances: Float64Array;
  /** The looks that the row had: what its appeal is multiplied by in that chance. Trust makes up the rest. */
  looks: Float64Array;
}

export function followed(rows: number): Followed {
  return { chances: new Float64Array(rows), looks: new Float64Array(rows) };
}

/**
 * Follows one reader down the places `start` to `end`, updating who they may be after each row.
 * A fit spends most of its time here, so the four kinds of reader are written out, which keeps them in registers.
 */
function followFeed(
  reader: Reader,
  ranks: Uint16Array,
  clicks: Uint8Array,
  appeals: Float64Array,
  start: number,
  end: number,
  chances: Float64Array,
  looks: Float64Array,
): void {
  const { keenness, shares, patience, distances, counts } = reader;
  const areUnequal = shares.length > 1;
  // The chance that the reader is of each kind and still reading.
  let idle = shares[0];
  let calm = areUnequal ? shares[1] : 0;
  let keen = areUnequal ? shares[2] : 0;
  let avid = areUnequal ? shares[3] : 0;
  let distance = 0;
  let count = 0;
  for (let place = start; place < end; place++) {
    const rank = ranks[place];
    const appeal = appeals[place];
    const look = reader.look(rank, distance);
    const trust = reader.trust[rank];
    const idleLift = areUnequal ? lift(appeal, keenness[0]) : 1;
    const calmLift = areUnequal ? lift(appeal, keenness[1]) : 0;
    const keenLift = areUnequal ? lift(appeal, keenness[2]) : 0;
    const avidLift = areUnequal ? lift(appeal, keenness[3]) : 0;
    const idleClick = idle * clickChance(look, trust, appeal * idleLift);
    const calmClick = calm * clickChance(look, trust, appeal * calmLift);
    const keenClick = keen * clickChance(look, trust, appeal * keenLift);
    const avidClick = avid * clickChance(look, trust, appeal * avidLift);
    const chance = idleClick + calmClick + (keenClick + avidClick);
    chances[place] = chance + LEAST_CHANCE;
    looks[place] =
      (idle * idleLift + calm * calmLift + keen * keenLift + avid * avidLift) * look * (1 - trust);
    if (clicks[place] === 1) {
      if (count < counts) count++;
      distance = 1;
      const scale = reader.stay(rank, count, appeal) / (chance + 1e-300);
      idle = idleClick * scale;
      calm = calmClick * scale;
      keen = keenClick * scale;
      avid = avidClick * scale;
    } else {
      if (distance > 0 && distance < distances) distance++;
      const scale = patience / (1 - chance);
      idle = (idle - idleClick) * scale;
      calm = (calm - calmClick) * scale;
      keen = (keen - keenClick) * scale;
      avid = (avid - avidClick) * scale;
    }
  }
}

/**
 * Each row's chance of a click, and its looks, given the clicks above it.
 * Where feeds without a click were dropped, a row with no click above it is conditioned on the feed being kept.
 */
export function follow(
  reader: Reader,
  { offsets, ranks, clicks }: Feeds,
  appeals: Float64Array,
  into: Followed = followed(ranks.length),
): Followed {
  const { chances, looks } = into;
  const blank = reader.dropped > 0 ? new Uint8Array(ranks.length) : undefined;
  const unclicked = blank ? new Float64Array(ranks.length) : chances;
  for (let feed = 1; feed < offsets.length; feed++) {
    const start = offsets[feed - 1];
    const end = offsets[feed];
    if (blank) followFeed(reader, ranks, blank, appeals, start, end, unclicked, looks);
    followFeed(reader, ranks, clicks, appeals, start, end, chances, looks);
    if (!blank) continue;
    let firstClick = start;
    while (firstClick < end && clicks[firstClick] === 0) firstClick++;
    let toCome = 0;
    for (let place = end - 1; place >= start; place--) {
      toCome += (1 - toCome) * unclicked[place];
      if (place > firstClick) continue;
      const factor = Math.min(1 / reader.kept(toCome), MOST_CHANCE / chances[place]);
      chances[place] *= factor;
      looks[place] *= factor;
    }
  }
  return into;
}
