import type { Interval } from "@feedaudit/audit";
import stringWidth from "fast-string-width";

export type Write = (value: number) => string;

export interface Estimated {
  estimate: number;
  interval: Interval;
}

/** A number that a page sets in large type. */
export interface Highlight {
  label: string;
  value: string;
  note?: string;
}

/** None, one or several, so that what does not always apply can be written as `condition && entry`. */
export type Some<Entry> = Entry | false | 0 | "" | null | undefined | Some<Entry>[];

/** The entries that apply, in one flat list. */
export function those<Entry>(entries: Some<Entry>[]): Entry[] {
  return (entries as unknown[]).flat(Infinity).filter(Boolean) as Entry[];
}

export function sentences(...texts: Some<string>[]): string {
  return those(texts).join(" ");
}

/** "a, b and c", or past `most`, "a, b and 3 more". */
export function listed(names: readonly string[], most: number = Infinity, joiner: string = "and"): string {
  const shown = names.length > most ? [...names.slice(0, most), `${count(names.length - most)} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} ${joiner} ${shown.at(-1)}` : shown.join();
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function explained({ reason, message }: { reason: string; message: string }): string {
  return `${message} (${reason})`;
}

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

export const threePlaces: Write = (value) => fixed(value, 3);
export const threeDigits: Write = (value) => significant(value, 3);

/** Two decimals, or two digits of a ratio that they would round to nothing. */
export function ratio(value: number): string {
  if (value === 0) return "0";
  return value < 0.1 ? value.toPrecision(2) : value < 1000 ? fixed(value) : significant(value, 3);
}

export function percent(share: number, decimals: number = 1): string {
  return Number.isFinite(share) ? `${fixed(100 * share, decimals)}%` : fixed(share);
}

/** "z = -84.2, p < 0.001". */
export function zTest({ z, p }: { z: number; p: number }): string {
  return `z = ${signed(z)}, ${pValue(p)}`;
}

/** "+0.7", "-84.2". */
export function signed(value: number): string {
  return `${value >= 0.05 ? "+" : ""}${fixed(value, 1)}`;
}

export function pValue(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${fixed(p, p < 0.1 ? 3 : 2)}`;
}

/** "1.29 to 1.36". */
export function range({ low, high }: Pick<Interval, "low" | "high">, write: Write = fixed): string {
  return `${write(low)} to ${write(high)}`;
}

/** "95% interval". */
export function intervalName({ level }: Pick<Interval, "level">): string {
  return `${Number((100 * level).toPrecision(9))}% interval`;
}

/** "1.33 (1.29 to 1.36)". */
export function bracketed({ estimate, interval }: Estimated, write: Write = fixed): string {
  return `${write(estimate)} (${range(interval, write)})`;
}

/** "1.33 (95% interval 1.29 to 1.36)". */
export function estimated({ estimate, interval }: Estimated, write: Write = fixed): string {
  return `${write(estimate)} (${intervalName(interval)} ${range(interval, write)})`;
}

/** An estimate in large type, with its interval under it. */
export function highlight(label: string, { estimate, interval }: Estimated, write: Write = fixed): Highlight {
  return { label, value: write(estimate), note: `${intervalName(interval)} ${range(interval, write)}` };
}

/** Cuts the middle out of text that is wider than so many Latin letters, since names tend to differ at their ends. */
export function shortened(text: string, width: number): string {
  const whole = printable(text);
  if (stringWidth(whole) <= width) return whole;
  const characters = [...whole];
  for (let kept = Math.floor((width - 1) / 2); ; kept--) {
    const cut = `${characters.slice(0, kept).join("")}…${characters.slice(characters.length - kept).join("")}`;
    if (stringWidth(cut) <= width) return cut;
  }
}

/**
 * Spells out control and direction characters, and those that XML forbids, so that text from a log cannot drive a
 * terminal, reorder a line or break an SVG.
 */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Cs}\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
