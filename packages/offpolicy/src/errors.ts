/** Malformed input. The message names the argument, the index where there is one, and the value. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly argument: string;
  readonly index: number | undefined;
  readonly value: unknown;

  constructor(fault: { argument: string; index?: number; value: unknown; expected: string }) {
    const { argument, index, value, expected } = fault;
    const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
    super(`${index === undefined ? argument : `${argument}[${index}]`} is ${shown}; expected ${expected}.`);
    this.argument = argument;
    this.index = index;
    this.value = value;
  }
}

/** Well-formed input past a stated limit of size. The message names the limit and the way out. */
export class LimitError extends Error {
  override readonly name = "LimitError";
}
