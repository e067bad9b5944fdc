/** A floor holds when diversity is at most this far below it. */
export const FLOOR_TOLERANCE = 1e-9;

export function meetsFloor(diversity: number, floor: number): boolean {
  return diversity >= floor - FLOOR_TOLERANCE;
}

export function between(low: number, high: number): string {
  return `between ${roundedDown(low)} and ${Math.ceil(high * 1e6) / 1e6}`;
}

/** Rounded so that the printed value, given back as a floor, can be met. */
export function roundedDown(diversity: number): number {
  return Math.floor(diversity * 1e6 + 1e-4) / 1e6;
}
