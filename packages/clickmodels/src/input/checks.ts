import { InputError } from "@feedaudit/contract";

export function checkNumber(argument: string, value: number, min: number, max: number): number {
  if (typeof value === "number" && value >= min && value <= max) return value;
  throw new InputError({ argument, value, expected: `a number from ${min} to ${max}` });
}

export function checkChoice(argument: string, value: unknown, choices: readonly unknown[]): void {
  if (value !== undefined && !choices.includes(value))
    throw new InputError({ argument, value, expected: `one of ${choices.join(", ")}` });
}

export function checkLength(argument: string, values: ArrayLike<unknown>, rows?: number): number {
  if (typeof values !== "object" || typeof values?.length !== "number")
    throw new InputError({ argument, value: values, expected: "an array or a typed array" });
  if (rows === undefined || values.length === rows) return values.length;
  const expected = `${rows} entries like the other columns, not ${values.length}`;
  throw new InputError({ argument, value: values, expected });
}

export function checkWhole(
  argument: string,
  values: ArrayLike<number | boolean>,
  min: number,
  max: number,
): void {
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (typeof value === "number" && value >= min && value <= max && Math.floor(value) === value) continue;
    if (typeof value === "boolean" && argument === "clicks") continue;
    throw new InputError({ argument, index, value, expected: `a whole number from ${min} to ${max}` });
  }
}
