import type { SimulationParameters } from "./parameters";
import { powerLaw } from "./platform";
import type { Random } from "./random";

export interface Rows {
  items: Uint32Array;
  clicks: Uint8Array;
  examined: Uint8Array;
}

/** Reads one feed, writing what was examined and clicked, and returns how many of its rows are logged. */
export type Reader = (rows: Rows, start: number, length: number) => number;

/** How the model's readers go through a feed. */
export function createReader(
  parameters: SimulationParameters,
  qualities: Float64Array,
  random: Random,
): Reader {
  const { model, slots, severity, continuation, budget, appetite, trust, scrolled } = parameters;
  const attention = powerLaw(slots, severity);
  const drawKeenness = (): number =>
    appetite === 0 ? 1 : Math.exp(appetite * random.normal() - appetite ** 2 / 2);
  const appeal = (item: number, slot: number, keenness: number): number => {
    const quality = keenness * qualities[item];
    return trust === 0 || quality >= 1 ? quality : quality + ((1 - quality) * trust) / (slot + 1);
  };

  if (model === "cascade") {
    return ({ items, clicks, examined }, start, length) => {
      const keenness = drawKeenness();
      clicks.fill(0, start, start + length);
      examined.fill(0, start, start + length);
      let depth = 0;
      for (let goesOn = true; goesOn && depth < length; depth++) {
        const clicked = random.uniform() < appeal(items[start + depth], depth, keenness);
        examined[start + depth] = 1;
        clicks[start + depth] = Number(clicked);
        goesOn = !clicked && random.uniform() < continuation;
      }
      return scrolled ? depth : length;
    };
  }

  return ({ items, clicks, examined }, start, length) => {
    const keenness = drawKeenness();
    // One draw for the whole feed makes examination a depth, with the same chance at each rank as before.
    const patience = scrolled ? random.uniform() : 0;
    let spent = 0;
    for (let slot = 0; slot < length; slot++) {
      if (patience >= attention[slot] && scrolled) return slot;
      const seen = scrolled ? 1 : attention[slot];
      // Sharing one draw puts every click on an examined row, unless the item's appeal exceeds 1.
      const draw = random.uniform();
      const clicked =
        Number(draw < seen * appeal(items[start + slot], slot, keenness)) & Number(spent < budget);
      examined[start + slot] = Number(draw < seen);
      clicks[start + slot] = clicked;
      spent += clicked;
    }
    return length;
  };
}
