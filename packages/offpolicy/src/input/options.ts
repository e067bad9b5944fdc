import { InputError } from "../errors";

/** Rejects a value under a name that the function does not know, so that a typo never falls back to a default. */
export function checkNames<Input extends object>(input: Input, known: readonly (keyof Input)[]): void {
  if (typeof input !== "object" || input === null) {
    throw new InputError({ argument: "input", value: input, expected: "an object of named inputs" });
  }
  const unknown = (Object.keys(input) as (keyof Input)[]).find(
    (name) => input[name] !== undefined && !known.includes(name),
  );
  if (unknown !== undefined) {
    throw new InputError({
      argument: "An input name",
      value: unknown,
      expected: `one of ${known.join(", ")}`,
    });
  }
}

/** Rejects an option that is given but is none of its choices. */
export function checkChoice(argument: string, value: unknown, choices: readonly unknown[]): void {
  if (value !== undefined && !choices.includes(value)) {
    throw new InputError({
      argument,
      value,
      expected: choices.map((each) => JSON.stringify(each)).join(" or "),
    });
  }
}
