import type { Judgments } from "@feedaudit/clickmodels";
import { itemText, type Pairs, pick } from "./pairs";

/** A group's judgments, by query and then best first, so that no order of the log's rows changes them. */
export interface JudgedList {
  judgments: Judgments;
  pairs: Pairs;
  /** Places in the columns of `judgments`. */
  order: Uint32Array;
  /** The pair at each of those places. */
  pairAt: Uint32Array;
  /** Each query, and its stretch of `order`. */
  queries: { query: string; start: number; end: number }[];
}

function compareTexts(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

export function listJudgments(judgments: Judgments, pairs: Pairs): JudgedList {
  const pairAt = new Uint32Array(judgments.items as number[]);
  const queryAt = pick(pairs.queryOf, pairAt);
  const next = new Uint32Array(pairs.queries.length);
  for (const query of queryAt) next[query]++;
  let filled = 0;
  const queries = [...pairs.queries.keys()]
    .filter((query) => next[query] > 0)
    .sort((left, right) => compareTexts(pairs.queries[left], pairs.queries[right]))
    .map((query) => {
      const start = filled;
      filled += next[query];
      next[query] = start;
      return { query: pairs.queries[query], start, end: filled };
    });
  const order = new Uint32Array(pairAt.length);
  for (let at = 0; at < order.length; at++) order[next[queryAt[at]]++] = at;
  // Compared at the precision that is written, since the last digits of a double depend on the order of the rows.
  const relevance = new Float32Array(judgments.relevance);
  const bestFirst = (left: number, right: number): number =>
    relevance[right] - relevance[left] ||
    compareTexts(itemText(pairs, pairAt[left]), itemText(pairs, pairAt[right]));
  for (const { start, end } of queries) order.subarray(start, end).sort(bestFirst);
  return { judgments, pairs, order, pairAt, queries };
}

/** The query and the item of each judgment, in order. */
export function idsOf({ pairs, order, pairAt, queries }: JudgedList): { query: string[]; item: string[] } {
  const ids = { query: new Array<string>(order.length), item: new Array<string>(order.length) };
  for (const { query, start, end } of queries) ids.query.fill(query, start, end);
  for (let at = 0; at < order.length; at++) ids.item[at] = itemText(pairs, pairAt[order[at]]);
  return ids;
}
