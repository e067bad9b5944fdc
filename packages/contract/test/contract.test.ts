import fc from "fast-check";
import { expect, test } from "vitest";
import * as built from "../dist/index.js";
import * as source from "../src";

const [contract, otherCopy] = [{ ...source }, { ...built }];
const { checkOptionNames, InputError, LimitError } = contract;
const NAMES = ["InputError", "LimitError", "FileError", "DigestError"];
const make = (copy, name) =>
  new copy[name](name === "InputError" ? { argument: "a", value: 1, expected: "2" } : "message");

test.each(NAMES)("a %s from any copy is an instance of that class, and of no other", (name) => {
  expect(otherCopy[name]).not.toBe(contract[name]);
  for (const error of [make(contract, name), make(otherCopy, name)]) {
    expect(error).toBeInstanceOf(Error);
    expect(error.name).toBe(name);
    expect(error.stack.startsWith(`${name}: `)).toBe(true);
    expect(NAMES.filter((each) => error instanceof contract[each])).toEqual([name]);
  }
});

test("another library's error of the same name is not ours", () => {
  const strangers = [Object.assign(new Error(), { name: "LimitError" }), null, undefined, "LimitError"];
  expect(strangers.filter((each) => each instanceof LimitError)).toEqual([]);
});

test("a caller's subclass keeps the usual meaning of instanceof", () => {
  class QuotaError extends LimitError {}
  expect(new QuotaError() instanceof QuotaError).toBe(true);
  expect(new QuotaError() instanceof LimitError).toBe(true);
  expect(new LimitError() instanceof QuotaError).toBe(false);
});

test("options pass exactly when every name with a value is known", () => {
  const name = fc.constantFrom("a", "b", "c");
  const options = fc.dictionary(name, fc.constantFrom(undefined, null, 0, false));
  fc.assert(
    fc.property(options, fc.array(name), (given, known) => {
      const stray = Object.keys(given).find((key) => given[key] !== undefined && !known.includes(key));
      const check = () => checkOptionNames(given, known);
      if (stray) expect(check).toThrow(expect.objectContaining({ name: "InputError", argument: stray }));
      else expect(check).not.toThrow();
    }),
  );
  expect(() => checkOptionNames(undefined, [])).toThrow(InputError);
});

test("a misspelt column is not printed whole", () => {
  expect(() => checkOptionNames({ click: new Uint8Array(1000) }, ["clicks"])).toThrow(
    "click is a list of 1000 entries; expected no such option here, only clicks.",
  );
});

test.each([
  [{ a: 1 }, "an object"],
  [Object.create(null), "an object"],
  [[{ a: 1 }], "a list of 1 entry"],
  [[1, 2], "1,2"],
])("the value %j is shown as %s", (value, shown) => {
  expect(new InputError({ argument: "x", value, expected: "y" }).message).toBe(`x is ${shown}; expected y.`);
});
