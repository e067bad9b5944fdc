import { checkOptionNames, InputError } from "@feedaudit/contract";

/** What an option's value must be. */
export interface Rule {
  accepts(value: unknown): boolean;
  expected: string;
  required?: true;
}

/** A rule for every option of a job, so that an option cannot be added to its type and left unchecked. */
export type Rules<Options> = Record<keyof Options, Rule>;

/** For an option that is handed to a package which checks it before any row is read. */
export const HANDED_ON: Rule = { accepts: () => true, expected: "anything" };

export function handedOn<Name extends string>(names: readonly Name[]): Record<Name, Rule> {
  return Object.fromEntries(names.map((name) => [name, HANDED_ON])) as Record<Name, Rule>;
}

export const SWITCH: Rule = { accepts: (value) => typeof value === "boolean", expected: "true or false" };

export function text(expected: string): Rule {
  return { accepts: (value) => typeof value === "string" && value !== "", expected };
}

export function oneOf(...choices: readonly string[]): Rule {
  return {
    accepts: (value) => choices.includes(value as string),
    expected: choices.map((choice) => JSON.stringify(choice)).join(" or "),
  };
}

export function numberThat(expected: string, holds: (value: number) => boolean): Rule {
  return { accepts: (value) => Number.isFinite(value) && holds(value as number), expected };
}

export function listOf(expected: string, holds: (entries: unknown[]) => boolean): Rule {
  const isList = (value: unknown): boolean => Array.isArray(value) || ArrayBuffer.isView(value);
  return { accepts: (value) => isList(value) && holds(Array.from(value as unknown[])), expected };
}

/** No option of `these` may be given with one of `those`, or else without `needs`. `why` follows "since". */
export type Conflict<Options, Name = keyof Options & string> = { these: readonly Name[]; why: string } & (
  | { those: readonly Name[] }
  | { needs: Name }
);

/** Rejects options that are misspelt, malformed or at odds, so that no mistake waits for the end of a long read. */
export function checkOptions<Options extends object>(
  options: Options,
  rules: Rules<Options>,
  conflicts: readonly Conflict<Options>[] = [],
): void {
  checkOptionNames(options, Object.keys(rules));
  for (const [argument, { accepts, expected, required }] of Object.entries<Rule>(rules)) {
    const value = options[argument as keyof Options];
    if (value === undefined ? required : !accepts(value)) throw new InputError({ argument, value, expected });
  }
  const isGiven = (name: keyof Options): boolean => options[name] !== undefined && options[name] !== false;
  for (const conflict of conflicts) {
    const argument = conflict.these.find(isGiven);
    const other =
      "needs" in conflict ? !isGiven(conflict.needs) && conflict.needs : conflict.those.find(isGiven);
    if (!argument || !other) continue;
    const expected = `none ${"needs" in conflict ? "without" : "with"} \`${other}\`, since ${conflict.why}`;
    throw new InputError({ argument, value: options[argument], expected });
  }
}

/** The options that a table of rules is about. */
export function pickOptions<Picked>(options: NoInfer<Picked>, rules: Rules<Picked>): Picked {
  const names = Object.keys(rules) as (keyof Picked)[];
  return Object.fromEntries(names.map((name) => [name, options[name]])) as Picked;
}
