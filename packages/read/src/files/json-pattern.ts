import type { Field, Shape } from "./table";

/** A string, a number or a word, or else an object or a list with nothing in it. */
const FLAT = String.raw`"(?:[^"\\]|\\.)*"|[-+.\w]+|\{\s*\}|\[\s*\]`;
/** A key that has only been null comes as one of these types, which no value has, and may yet hold a list. */
const NULL_TYPES = ["SQLNULL", "INTEGER"];

/** A key with its colon, as most programs write it. */
function keyPattern(name: string): string {
  return `${JSON.stringify(name).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}\\s*:`;
}

/**
 * A regular expression for the valid JSON that adds nothing to a shape: no new key at any depth, and no new nesting.
 * Matching it is several times faster than having DuckDB work out a shape again.
 */
export function patternOf(shape: Shape): string {
  if ("kind" in shape) return NULL_TYPES.includes(shape.type) ? "null" : `(?:${FLAT})`;
  if ("list" in shape) return String.raw`(?:null|\[\s*(?:${patternOf(shape.list)}[\s,]*)*\])`;
  const members = shape.fields.map(
    (field) => String.raw`${keyPattern(field.name)}\s*${patternOf(field.shape)}`,
  );
  return String.raw`(?:null|\{\s*(?:(?:${members.join("|")})[\s,]*)*\})`;
}

function keysOf(shape: Shape): string[] {
  if ("kind" in shape) return [];
  return "list" in shape
    ? keysOf(shape.list)
    : shape.fields.flatMap((field) => [field.name, ...keysOf(field.shape)]);
}

/** Makes a test of whether some JSON has every key of these fields. */
export function hasAllKeys(fields: Field[]): (json: string) => boolean {
  const keys = keysOf({ fields }).map((name) => new RegExp(keyPattern(name)));
  return (json) => keys.every((key) => key.test(json));
}
