const BRAND = Symbol.for("feedaudit.error");

/** Each package bundles its own copy of these classes, so `instanceof` goes by brand and name and accepts any copy. */
abstract class FeedauditError extends Error {
  protected static readonly errorName: string;

  constructor(message?: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.errorName;
    Object.defineProperty(this, BRAND, { value: this.name });
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore-start lint/complexity/noThisInStatic: `this` is the class on the right of `instanceof`.
    const isCallersSubclass = !Object.hasOwn(this, "errorName");
    if (isCallersSubclass) return super[Symbol.hasInstance](value);
    return Object(value)[BRAND] === this.errorName;
    // biome-ignore-end lint/complexity/noThisInStatic: see above.
  }
}

/** Malformed input. The message names the argument, the index where there is one, and the value. */
export class InputError extends FeedauditError {
  protected static override readonly errorName = "InputError";
  declare readonly name: "InputError";
  readonly argument: string;
  readonly index: number | undefined;
  readonly value: unknown;

  constructor(fault: { argument: string; index?: number; value: unknown; expected: string }) {
    const { argument, index, value, expected } = fault;
    super(
      `${index === undefined ? argument : `${argument}[${index}]`} is ${show(value)}; expected ${expected}.`,
    );
    this.argument = argument;
    this.index = index;
    this.value = value;
  }
}

function show(value: unknown): string {
  if (value === undefined) return "missing";
  if (typeof value === "string") return JSON.stringify(value);
  if (!Array.isArray(value) && !ArrayBuffer.isView(value))
    return isRecord(value) ? "an object" : String(value);
  const entries = value as unknown[];
  // A column can hold millions of entries, so a message gives only its length.
  if (!(entries.length > 10 || Array.from(entries).some(isRecord))) return String(value);
  return `a list of ${entries.length} ${entries.length === 1 ? "entry" : "entries"}`;
}

function isRecord(value: unknown): boolean {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Well-formed input past a stated limit of size. The message names the limit and the way out. */
export class LimitError extends FeedauditError {
  protected static override readonly errorName = "LimitError";
  declare readonly name: "LimitError";
}

/** A user's file cannot be read or written. The message names the file, the place, the value and the fix. */
export class FileError extends FeedauditError {
  protected static override readonly errorName = "FileError";
  declare readonly name: "FileError";
}

/** Stored counts are damaged, come from a newer release, or cannot be merged. The message says which. */
export class DigestError extends FeedauditError {
  protected static override readonly errorName = "DigestError";
  declare readonly name: "DigestError";
}
