import type { Interval } from "@feedaudit/logs";

/** 70180 is "70,180". `Intl` would cost more to start than a small command takes. */
export function count(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 feed", "7,018 feeds". */
export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** A fixed number of decimals, and never "-0.00". */
export function fixed(value: number, decimals: number = 2): string {
  if (!Number.isFinite(value)) return value > 0 ? "infinity" : value < 0 ? "-infinity" : "n/a";
  return value.toFixed(decimals).replace(/^-(?=[0.]+$)/, "");
}

/** For values of unknown scale, such as a reward per impression. */
export function significant(value: number, digits: number = 4): string {
  if (!Number.isFinite(value)) return fixed(value);
  return Math.abs(value) >= 10 ** digits ? count(value) : value === 0 ? "0" : value.toPrecision(digits);
}

export function percent(share: number, decimals: number = 1): string {
  return Number.isFinite(share) ? `${fixed(100 * share, decimals)}%` : fixed(share);
}

/** "z = -84.2, p < 0.001". */
export function zTest({ z, p }: { z: number; p: number }): string {
  return `z = ${z > 0 ? "+" : ""}${fixed(z, 1)}, ${pValue(p)}`;
}

export function pValue(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${fixed(p, p < 0.1 ? 3 : 2)}`;
}

/** "1.29 to 1.36". */
export function range({ low, high }: Interval, write: (value: number) => string = fixed): string {
  return `${write(low)} to ${write(high)}`;
}

/** "95% interval". */
export function intervalName({ level }: Interval): string {
  return `${Number((100 * level).toPrecision(9))}% interval`;
}

/** "1.33 (95% interval 1.29 to 1.36)". */
export function estimated(
  { estimate, interval }: { estimate: number; interval: Interval },
  write: (value: number) => string = fixed,
): string {
  return `${write(estimate)} (${intervalName(interval)} ${range(interval, write)})`;
}

/** Spells out control and direction characters, so that text from a log cannot drive a terminal or reorder a line. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
