import type { FreeCurve } from "../bias/free-curve";
import type { PreparedAudit } from "../bias/prepare-audit";
import type { PowerLaw } from "../bias/severity";
import { groupByItem } from "../fit/item-cells";
import { largestOf } from "../fit/levels";
import type { TrustCounts } from "./trust";

/** The fits that take the position model at its word. */
export interface PlainFit {
  powerLaw: PowerLaw;
  free: FreeCurve;
}

/** A curve as its departure from a power law: log exposure is `shape[rank] − severity × log rank`. */
export type Departures = Float64Array;

export function inverseExposure(shape: Departures, severity: number): Float64Array {
  return shape.map((departure, rank) => Math.exp(severity * Math.log(Math.max(1, rank)) - departure));
}

/**
 * The free curve's shape. A flaw bends the curve as well as tilting it, so with a `tolerance`, only what lies beyond
 * that and the curve's own error is kept.
 */
export function shapeOf({ powerLaw, free }: PlainFit, lastRank: number, tolerance?: number): Departures {
  const { rankClicks } = powerLaw.fit.design;
  const departures = free.curve.map(
    ({ rank, exposure }) => Math.log(exposure) + powerLaw.severity.estimate * Math.log(rank),
  );
  const overClicks = (term: (point: number) => number): number =>
    free.curve.reduce((sum, { rank }, point) => sum + rankClicks[rank] * term(point), 0);
  const centre = overClicks((point) => departures[point]) / overClicks(() => 1);
  const shape = new Float64Array(lastRank + 1);
  free.curve.forEach(({ rank }, point) => {
    const allowed = tolerance === undefined ? 0 : tolerance + 2 * Math.sqrt(1 / rankClicks[rank]);
    const departure = departures[point] - centre;
    shape[rank] = Math.sign(departure) * Math.max(0, Math.abs(departure) - allowed);
  });
  const top = shape[free.curve[0]?.rank ?? 0];
  return shape.map((departure) => departure - top);
}

/** The cells of every item, since those that were never clicked show that few clicks are undeserved. */
export function trustCounts(audit: PreparedAudit, { powerLaw, free }: PlainFit): TrustCounts {
  const { counts, lastRank, minImpressions = 1, conditioned } = audit;
  const exposure = new Float64Array(lastRank + 1);
  for (const { rank, exposure: value } of free.curve) exposure[rank] = value;
  const { design, point } = powerLaw.fit;
  const { reach, lengthSlots } = design;
  const cells = groupByItem(counts, { itemEffects: false, minImpressions });
  const fitted = reach ? undefined : design.cells.feedLengths;
  const { feedLengths, ranks } = cells;
  const lengthFactors = new Float64Array(fitted && feedLengths ? largestOf(feedLengths) + 1 : 0);
  const usual = point.lengthFactors[design.lengthClicks.indexOf(Math.max(...design.lengthClicks))];
  fitted?.forEach((length, cell) => {
    lengthFactors[length] = point.lengthFactors[lengthSlots[cell]] / usual;
  });
  const served = reach || fitted ? cells.impressions.slice() : cells.impressions;
  if (reach) for (let cell = 0; cell < served.length; cell++) served[cell] *= reach[1] / reach[ranks[cell]];
  else if (fitted && feedLengths)
    for (let cell = 0; cell < served.length; cell++) served[cell] *= lengthFactors[feedLengths[cell]];
  return { cells, served, exposure, isRows: conditioned !== undefined };
}
