import type { SimulationParameters } from "./parameters";
import { powerLaw } from "./power-law";
import { type Random, unitLognormal } from "./random";
import type { Rows } from "./rows";
import type { Visit } from "./visits";

/** Reads one feed, writing what was examined and clicked, and returns how many of its rows are logged. */
export type Reader = (rows: Rows, start: number, length: number, visit: Visit) => number;

/** How the model's readers go through a feed. Crawlers fetch every row, and click without regard to item or rank. */
export function createReader(
  parameters: SimulationParameters,
  qualities: Float64Array,
  random: Random,
): Reader {
  const { crawlers, crawlerClicks = 1 } = parameters;
  const person = createPerson(parameters, qualities, random);
  if (!crawlers) return person;
  return (rows, start, length, visit) => {
    if (!visit.isCrawler) return person(rows, start, length, visit);
    rows.examined.fill(1, start, start + length);
    for (let row = start; row < start + length; row++)
      rows.clicks[row] = Number(random.uniform() < crawlerClicks);
    return length;
  };
}

function createPerson(parameters: SimulationParameters, qualities: Float64Array, random: Random): Reader {
  const {
    model,
    slots,
    severity,
    severitySpread = 0,
    continuation,
    budget,
    appetite,
    trust,
    scrolled,
  } = parameters;
  const { stop = model === "cascade" ? 1 : 0 } = parameters;
  const attention = powerLaw(slots, severity);
  const drawTrait = (trait: "keenness" | "severity", { reader }: Visit): number =>
    reader === 0 ? random.normal() : random.lastingNormal(trait, reader);
  const drawKeenness = (visit: Visit): number =>
    appetite === 0 ? 1 : unitLognormal(appetite, drawTrait("keenness", visit));
  const drawAttention = (visit: Visit): Float64Array =>
    powerLaw(slots, Math.max(0, severity + severitySpread * drawTrait("severity", visit)));
  // Above 1, a row would be clicked more often than it is looked at, and clicks would not fall by the stated severity.
  const appeal = (quality: number, slot: number): number =>
    quality >= 1 ? 1 : trust === 0 ? quality : quality + ((1 - quality) * trust) / (slot + 1);
  const leavesAfterClick = (): boolean => stop === 1 || (stop > 0 && random.uniform() < stop);

  if (model === "choice") {
    return (rows, start, length, visit) => {
      const { items, appeals } = rows;
      const looks = severitySpread ? drawAttention(visit) : attention;
      let [total, chosen] = [0, 0];
      // Each row displaces the choice so far with its share of the weight so far.
      for (let slot = 0; slot < length; slot++) {
        const weight = looks[slot] * (appeals ? appeals[start + slot] : qualities[items[start + slot]]);
        total += weight;
        if (random.uniform() * total < weight) chosen = slot;
      }
      rows.examined.fill(1, start, start + length);
      rows.clicks.fill(0, start, start + length);
      rows.clicks[start + chosen] = 1;
      return length;
    };
  }

  if (model === "cascade") {
    return (rows, start, length, visit) => {
      const { items, appeals, clicks, examined } = rows;
      const keenness = drawKeenness(visit);
      clicks.fill(0, start, start + length);
      examined.fill(0, start, start + length);
      let depth = 0;
      for (let goesOn = true; goesOn && depth < length; depth++) {
        const quality = appeals ? appeals[start + depth] : qualities[items[start + depth]];
        const clicked = random.uniform() < appeal(keenness * quality, depth);
        examined[start + depth] = 1;
        clicks[start + depth] = Number(clicked);
        goesOn = !(clicked && leavesAfterClick()) && random.uniform() < continuation;
      }
      return scrolled ? depth : length;
    };
  }

  const readToEnd: Reader = (rows, start, length, visit) => {
    const { items, appeals, clicks, examined } = rows;
    const keenness = drawKeenness(visit);
    const looks = severitySpread ? drawAttention(visit) : attention;
    // One draw for the whole feed makes examination a depth, with the same chance at each rank as before.
    const patience = scrolled ? random.uniform() : 0;
    let spent = 0;
    for (let slot = 0; slot < length; slot++) {
      if (patience >= looks[slot] && scrolled) return slot;
      const seen = scrolled ? 1 : looks[slot];
      const quality = appeals ? appeals[start + slot] : qualities[items[start + slot]];
      // Sharing one draw puts every click on an examined row.
      const draw = random.uniform();
      const clicked = Number(draw < seen * appeal(keenness * quality, slot)) & Number(spent < budget);
      examined[start + slot] = Number(draw < seen);
      clicks[start + slot] = clicked;
      spent += clicked;
    }
    return length;
  };
  if (stop === 0) return readToEnd;
  return (rows, start, length, visit) => {
    const logged = readToEnd(rows, start, length, visit);
    for (let row = start; row < start + logged; row++) {
      if (!(rows.clicks[row] && leavesAfterClick())) continue;
      rows.clicks.fill(0, row + 1, start + logged);
      rows.examined.fill(0, row + 1, start + logged);
      return scrolled ? row + 1 - start : logged;
    }
    return logged;
  };
}
