import type { Estimate } from "@feedaudit/audit";
import { percent } from "../format";

/** Every figure about a re-ranking is a change from the served one, so a plus is always a gain. */
export function change(share: number, decimals: number = 1): string {
  const written = percent(share, decimals);
  return Number.parseFloat(written) > 0 ? `+${written}` : written;
}

function times(
  { estimate, standardError, interval: { low, high, level } }: Estimate,
  factor: number,
): Estimate {
  const ends = [low * factor, high * factor];
  const interval = { low: Math.min(...ends), high: Math.max(...ends), level };
  return { estimate: estimate * factor, standardError: standardError * Math.abs(factor), interval };
}

export const gainOf = ({ cost }: { cost: Estimate }): Estimate => times(cost, -1);

/** A difference as a share of what was earned as served. */
export const asShare = (difference: Estimate, logged: number): Estimate =>
  times(difference, 1 / Math.abs(logged));
