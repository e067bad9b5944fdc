import type { Judgments } from "@feedaudit/clickmodels";
import { type FeedSample, tasteVariances } from "@feedaudit/logs";
import { type Pairs, pairNumbers } from "./pairs";

/** A little over the normal's 1.96, since the spread of tastes is itself estimated. */
const CRITICAL = 2.1;

/** By pair, the variance of its log relevance that comes from having had only some readers. */
export type Tastes = ReturnType<typeof tasteVariances>;

export function measureTastes(sample: FeedSample | undefined, pairs: Pairs): Tastes {
  return sample?.readers && tasteVariances({ ...sample, items: pairNumbers(pairs, sample.items) });
}

/** A hundred looks by one reader say little of the next reader, so this widens the intervals in place. */
export function allowForTastes({ items, relevance, low, high, priorShare }: Judgments, tastes: Tastes): void {
  for (let at = 0; tastes && at < items.length; at++) {
    const margin = CRITICAL * (1 - priorShare[at]) * Math.sqrt(tastes.get(items[at] as number) ?? 0);
    if (!(margin > 0 && relevance[at] > 0)) continue;
    const factor = (limit: number): number => Math.exp(Math.hypot(Math.log(limit / relevance[at]), margin));
    low[at] = relevance[at] / factor(low[at]);
    high[at] = Math.min(1, relevance[at] * factor(high[at]));
  }
}
