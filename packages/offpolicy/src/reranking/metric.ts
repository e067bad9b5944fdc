import type { ExposureTable } from "./exposure-table";
import { type Side, weighted } from "./summary";

/** What is measured: the reward itself, or discounted cumulative gain with the reward per look as each row's gain. */
export type MetricName = "reward" | "dcg";

/**
 * A row that moves from one rank to another is worth `(reward − usual[from]) × perLook[from] × gains[to]`, plus
 * `usualGains[to]`. The usual parts are absent unless readers click on trust.
 */
export interface Metric {
  name: MetricName;
  /** Exposure, or 0 where it is unknown. */
  looks: Float64Array;
  perLook: Float64Array;
  gains: Float64Array;
  trust?: { usualPerLook: Float64Array; usualGains: Float64Array; ones: Float64Array };
}

/** Under trust a row earns `offset + exposure × appeal`, so only its clicks above those of an average item move with it. */
export function usualRewards(served: Side, table: ExposureTable, offsets: Float64Array): Float64Array {
  const ones = table.map(() => 1);
  const known = table.map((exposure) => Number(exposure > 0));
  const looks = table.map((exposure) => exposure || 0);
  const deserved = weighted(served.rewards, known, ones) - weighted(served.rows, offsets, known);
  const appeal = deserved / weighted(served.rows, looks, ones);
  return offsets.map((offset, rank) => offset + appeal * looks[rank]);
}

/** `usual` is what a row earns at each rank whatever its appeal, or as an average item. */
export function metricOf(name: MetricName, table: ExposureTable, usual?: Float64Array): Metric {
  const [looks, perLook, gains] = [0, 1, 2].map(() => new Float64Array(table.length));
  for (let rank = 1; rank < table.length; rank++) {
    looks[rank] = table[rank] || 0;
    // No row moves to or from a rank without exposure. One that stays there keeps its reward, and has no known gain.
    perLook[rank] = 1 / (table[rank] || 1);
    gains[rank] = name === "reward" ? table[rank] || 1 : Number(table[rank] > 0) / Math.log2(1 + rank);
  }
  const trust = usual && {
    usualPerLook: usual.map((reward, rank) => reward * perLook[rank]),
    usualGains: name === "reward" ? usual : usual.map(() => 0),
    ones: usual.map(() => 1),
  };
  return { name, looks, perLook, gains, trust };
}

export function totalOf({ rewards, rows }: Side, { perLook, gains, trust }: Metric): number {
  const total = weighted(rewards, perLook, gains);
  if (!trust) return total;
  return total - weighted(rows, trust.usualPerLook, gains) + weighted(rows, trust.ones, trust.usualGains);
}

/** Adds `multiple` times the rate at which a side's total grows with the log of each rank's exposure. */
export function addGradient(gradient: Float64Array, side: Side, metric: Metric, multiple: number): void {
  const { name, perLook, gains, trust } = metric;
  const add = ({ from, to, sums }: Side["rows"], ofFrom: Float64Array, factor: number): void => {
    for (let at = 0; at < sums.length; at++) {
      const value = factor * sums[at] * ofFrom[from[at]] * gains[to[at]];
      gradient[from[at]] -= value;
      if (name === "reward") gradient[to[at]] += value;
    }
  };
  add(side.rewards, perLook, multiple);
  if (trust) add(side.rows, trust.usualPerLook, -multiple);
}
