import { InvalidArgumentError } from "commander";

type Parser<Value> = (text: string) => Value;

function numberThat(expected: string, holds: (value: number) => boolean): Parser<number> {
  return (text) => {
    // Number("") is 0.
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (Number.isFinite(value) && holds(value)) return value;
    throw new InvalidArgumentError(`Expected ${expected}, not ${JSON.stringify(text)}.`);
  };
}

export const anyNumber: Parser<number> = numberThat("a number such as 0.5", () => true);
export const positiveNumber: Parser<number> = numberThat("a number above 0", (value) => value > 0);
const nonNegative = numberThat("a number from 0 up", (value) => value >= 0);
export const positiveWhole: Parser<number> = numberThat(
  "a whole number of at least 1",
  (value) => Number.isInteger(value) && value >= 1,
);

/** A tab is hard to type in a shell. */
export function character(text: string): string {
  return text === "\\t" ? "\t" : text;
}

export function names(text: string): string[] {
  return text.split(",").map((name) => name.trim());
}

export function numbers(text: string): number[] {
  return names(text).map(anyNumber);
}

/** Text that starts as a list of numbers is one. Any other names a file. */
export function numbersOrPath(text: string): number[] | string {
  return Number.isNaN(Number(names(text)[0])) ? text : names(text).map(nonNegative);
}
