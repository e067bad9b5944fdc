import { InputError, MAX_RANK } from "@feedaudit/contract";
import { sum } from "./algebra/vectors";

/** What a number must satisfy, and how to say so in an error. */
export interface NumberRule {
  expected: string;
  accepts(value: number): boolean;
}

export const FINITE: NumberRule = { expected: "a finite number", accepts: Number.isFinite };

export const NON_NEGATIVE: NumberRule = {
  expected: "a finite number, 0 or more",
  accepts: (value) => Number.isFinite(value) && value >= 0,
};

export const POSITIVE: NumberRule = {
  expected: "a finite number above 0",
  accepts: (value) => Number.isFinite(value) && value > 0,
};

export function numberBetween(lowest: number, highest: number, noun: string = "a number"): NumberRule {
  return {
    expected: `${noun} from ${lowest} to ${highest}`,
    accepts: (value) => value >= lowest && value <= highest,
  };
}

export const FRACTION = numberBetween(0, 1);
/** It starts at 0.5, so that a significance level such as 0.05 is not taken for one. */
export const LEVEL = numberBetween(0.5, 0.9999, "a confidence level");
export const RANK = wholeNumber(1, MAX_RANK);

export function wholeNumber(lowest: number, highest: number = Infinity): NumberRule {
  return {
    expected: `a whole number${Number.isFinite(highest) ? ` from ${lowest} to ${highest}` : `, ${lowest} or more`}`,
    accepts: (value) => Number.isInteger(value) && value >= lowest && value <= highest,
  };
}

export function checkNumber(argument: string, value: unknown, rule: NumberRule, index?: number): number {
  if (typeof value === "number" && rule.accepts(value)) return value;
  throw new InputError({ argument, index, value, expected: rule.expected });
}

/** Checks every entry of an array or typed array, and its length when one is given. Returns a copy. */
export function checkNumbers(
  argument: string,
  values: ArrayLike<number>,
  rule: NumberRule,
  length?: number,
): Float64Array {
  if (!Array.isArray(values) && !ArrayBuffer.isView(values)) {
    throw new InputError({ argument, value: values, expected: "an array of numbers" });
  }
  if (length !== undefined) checkLength(argument, values, length);
  const checked = new Float64Array(values.length);
  for (let index = 0; index < checked.length; index++)
    checked[index] = checkNumber(argument, values[index], rule, index);
  return checked;
}

export function checkLength(argument: string, values: ArrayLike<unknown>, length: number): void {
  if (values.length === length) return;
  throw new InputError({ argument: `${argument}.length`, value: values.length, expected: `${length}` });
}

/** Checks weights and scales them to sum to 1. */
export function checkShares(argument: string, weights: ArrayLike<number>, length?: number): Float64Array {
  const checked = checkNumbers(argument, weights, NON_NEGATIVE, length);
  const total = sum(checked);
  checkNumber(`the sum of ${argument}`, total, POSITIVE);
  return checked.map((weight) => weight / total);
}
