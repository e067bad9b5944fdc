import { InputError, MAX_RANK } from "@feedaudit/contract";

/** The numbers an argument accepts, and how an error words them. */
export interface Domain {
  min: number;
  max: number;
  whole: boolean;
  expected: string;
}

const LARGEST = Number.MAX_VALUE;
export const FINITE: Domain = { min: -LARGEST, max: LARGEST, whole: false, expected: "a finite number" };
export const POSITIVE: Domain = { ...FINITE, min: Number.MIN_VALUE, expected: "a finite number above 0" };
export const PROBABILITY: Domain = { min: 0, max: 1, whole: false, expected: "a probability from 0 to 1" };
export const COUNT: Domain = { min: 0, max: 2 ** 53, whole: true, expected: "a whole number, 0 or more" };
export const POSITIVE_COUNT: Domain = { ...COUNT, min: 1, expected: "a whole number, 1 or more" };
export const RANK: Domain = {
  ...POSITIVE_COUNT,
  max: MAX_RANK,
  expected: `a whole number from 1 to ${MAX_RANK}`,
};

export function inDomain(value: number, { min, max, whole }: Domain): boolean {
  return value >= min && value <= max && (!whole || Math.floor(value) === value);
}

export function checkNumber(argument: string, value: number, domain: Domain): number {
  if (typeof value === "number" && inDomain(value, domain)) return value;
  throw new InputError({ argument, value, expected: domain.expected });
}

/** The length of a column, which must be `entries` when that is given. */
export function checkLength(argument: string, values: ArrayLike<unknown>, entries?: number): number {
  if (typeof values !== "object" || typeof values?.length !== "number") {
    throw new InputError({ argument, value: values, expected: "an array or a typed array" });
  }
  if (entries === undefined || values.length === entries) return values.length;
  const index = Math.min(values.length, entries);
  const expected = `${entries} entries like the other columns, not ${values.length}`;
  throw new InputError({ argument, index, value: values[index], expected });
}

/** The columns in which true and false mean 1 and 0. */
const OUTCOMES = ["clicks", "rewards", "displayed"];

/** A column as doubles, copied only if it is not that already. One array type keeps every hot loop fast. */
export function toDoubles(
  argument: string,
  values: ArrayLike<number | boolean>,
  entries?: number,
): Float64Array {
  checkLength(argument, values, entries);
  if (values instanceof Float64Array) return values;
  if (ArrayBuffer.isView(values) && typeof values[0] === "number")
    return new Float64Array(values as ArrayLike<number>);
  const doubles = new Float64Array(values.length);
  for (let index = 0; index < doubles.length; index++) {
    const value = values[index];
    if (typeof value === "number") doubles[index] = value;
    else if (typeof value === "boolean" && OUTCOMES.includes(argument)) doubles[index] = Number(value);
    else throw new InputError({ argument, index, value, expected: "a value of type number" });
  }
  return doubles;
}

function firstOutside(column: Float64Array, min: number, max: number, whole: boolean): number {
  for (let index = 0; index < column.length; index++) {
    const value = column[index];
    if (!(value >= min && value <= max) || (whole && Math.floor(value) !== value)) return index;
  }
  return -1;
}

export function readColumn(
  argument: string,
  values: ArrayLike<number | boolean>,
  domain: Domain,
  entries?: number,
): Float64Array {
  const column = toDoubles(argument, values, entries);
  if (values instanceof Uint8Array && inDomain(0, domain) && inDomain(255, domain)) return column;
  const index = firstOutside(column, domain.min, domain.max, domain.whole);
  if (index >= 0) throw new InputError({ argument, index, value: column[index], expected: domain.expected });
  return column;
}

export function readRanks(argument: string, values: ArrayLike<number>, entries?: number): Uint16Array {
  checkLength(argument, values, entries);
  if (values instanceof Uint16Array && !values.includes(0)) return values;
  return new Uint16Array(readColumn(argument, values, RANK));
}

/** Counts that are each a part of the matching entry of `wholes`, as clicks are of impressions. */
export function readParts(
  argument: string,
  values: ArrayLike<number | boolean>,
  wholes: Float64Array,
): Float64Array {
  const parts = readColumn(argument, values, COUNT, wholes.length);
  for (let index = 0; index < parts.length; index++) {
    if (parts[index] > wholes[index]) {
      const expected = `at most ${wholes[index]}, the impressions of that entry`;
      throw new InputError({ argument, index, value: parts[index], expected });
    }
  }
  return parts;
}

const WORD: Domain = { ...COUNT, max: 2 ** 32 - 1, expected: "a whole number from 0 to 4294967295" };

export function readWords(argument: string, values: ArrayLike<number>, entries?: number): Uint32Array {
  checkLength(argument, values, entries);
  return values instanceof Uint32Array ? values : new Uint32Array(readColumn(argument, values, WORD));
}
