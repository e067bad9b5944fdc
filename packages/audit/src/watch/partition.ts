/** `Map.groupBy`, which Node 20 lacks. */
export function partition<Entry, Key>(
  entries: readonly Entry[],
  keyOf: (entry: Entry) => Key,
): Map<Key, Entry[]> {
  const parts = new Map<Key, Entry[]>();
  for (const entry of entries) parts.get(keyOf(entry))?.push(entry) ?? parts.set(keyOf(entry), [entry]);
  return parts;
}
