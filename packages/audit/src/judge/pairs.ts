/** Distinct texts, and a place among them for each of some things. */
interface Texts {
  texts: string[];
  numbers: ArrayLike<number>;
}

/** The things to judge: items, or (query, item) pairs, numbered from 0. */
export interface Pairs {
  /** Each pair's place in `items` and in `queries`. */
  itemOf: Uint32Array;
  queryOf: Uint32Array;
  items: string[];
  /** One empty text where the log has no queries. */
  queries: string[];
  hasQueries: boolean;
  /** The pair behind each of the reader's item numbers, where score buckets gave a pair several. */
  ofItem?: Uint32Array;
}

/** Numbers the distinct keys of so many things, and gives the first thing that has each. */
function distinct(count: number, keyOf: (at: number) => string): { numbers: Uint32Array; firsts: number[] } {
  const known = new Map<string, number>();
  const firsts: number[] = [];
  const numbers = new Uint32Array(count).map((_, at) => {
    const key = keyOf(at);
    if (!known.has(key)) known.set(key, firsts.push(at) - 1);
    return known.get(key) as number;
  });
  return { numbers, firsts };
}

/** A query of several columns is written as a JSON array, so that no two become one. */
function queriesOf(parts: Texts[], count: number): Texts {
  if (parts.length < 2) return parts[0] ?? { texts: [""], numbers: new Uint32Array(count) };
  const textOf = (at: number): string =>
    JSON.stringify(parts.map(({ texts, numbers }) => texts[numbers[at]]));
  const { numbers, firsts } = distinct(count, textOf);
  return { texts: firsts.map(textOf), numbers };
}

/** From the parts of the items' ids. `isQuery` has an entry for each column, and a part past those is a score bucket. */
export function pairsOf(parts: Texts[], isQuery: readonly boolean[]): Pairs {
  const own = parts[isQuery.indexOf(false)];
  const count = own.numbers.length;
  const query = queriesOf(
    parts.filter((_, part) => isQuery[part]),
    count,
  );
  const [itemOf, queryOf] = [new Uint32Array(own.numbers), new Uint32Array(query.numbers)];
  const pairs = { itemOf, queryOf, items: own.texts, queries: query.texts, hasQueries: isQuery.length > 1 };
  if (parts.length === isQuery.length) return pairs;
  const { numbers, firsts } = distinct(count, (at) => `${queryOf[at]} ${itemOf[at]}`);
  return { ...pairs, itemOf: pick(itemOf, firsts), queryOf: pick(queryOf, firsts), ofItem: numbers };
}

/** The entries of `values` at these places. */
export function pick(values: Uint32Array, places: ArrayLike<number>): Uint32Array {
  const picked = new Uint32Array(places.length);
  for (let at = 0; at < picked.length; at++) picked[at] = values[places[at]];
  return picked;
}

/** The pair of each of the reader's item numbers. */
export function pairNumbers({ ofItem }: Pairs, items: Uint32Array): Uint32Array {
  return ofItem ? pick(ofItem, items) : items;
}

export function itemText({ items, itemOf }: Pairs, pair: number): string {
  return items[itemOf[pair]];
}
