/** Orders text by UTF-16 code unit, which is the same in every locale. */
export function compareText(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}

/** The values that share a key, in order of first sight. Node 20 has no `Map.groupBy`. */
export function groupBy<Value>(values: readonly Value[], keyOf: (value: Value) => string | null): Value[][] {
  const groups = new Map<string | null, Value[]>();
  for (const value of values) {
    const group = groups.get(keyOf(value));
    if (group) group.push(value);
    else groups.set(keyOf(value), [value]);
  }
  return [...groups.values()];
}

export function dot(left: ArrayLike<number>, right: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < left.length; index++) total += left[index] * right[index];
  return total;
}
