import { InputError } from "@feedaudit/logs";

/** Refuses a misspelt option, whose default would otherwise apply unnoticed. */
export function requireKnownOptions(options: object, known: readonly string[]): void {
  const stray = Object.entries(options).find(([name, value]) => value !== undefined && !known.includes(name));
  if (stray) {
    throw new InputError({
      argument: stray[0],
      value: stray[1],
      expected: `only the options ${known.join(", ")}`,
    });
  }
}

/** The threshold below which cells are left out. */
export function requireSuppress(suppress: number): void {
  if (Number.isSafeInteger(suppress) && suppress >= 1) return;
  throw new InputError({ argument: "suppress", value: suppress, expected: "a whole number of at least 1" });
}
