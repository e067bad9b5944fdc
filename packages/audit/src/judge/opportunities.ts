import type { Judgments } from "@feedaudit/clickmodels";
import type { JudgedList } from "./judged-list";
import { itemText } from "./pairs";
import type { Misplaced, Opportunities, QueryGain } from "./result";

const LISTED = 20;
/** A result that usually has this rank or a better one is on top. In a short feed, only its upper half is. */
const TOP_RANK = 3;

/** Counts what it is offered that would gain a click, and keeps those with the most clicks to gain. */
class Largest<Entry extends { clicksToGain: number }> {
  count = 0;
  readonly entries: Entry[] = [];

  offer(clicksToGain: number, entry: () => Entry): void {
    if (!(clicksToGain >= 1)) return;
    this.count++;
    const { entries } = this;
    // Equal gains keep their order, whatever their last digits.
    if (
      entries.length === LISTED &&
      Math.fround(clicksToGain) <= Math.fround(entries[LISTED - 1].clicksToGain)
    )
      return;
    entries.push(entry());
    entries
      .sort((left, right) => Math.fround(right.clicksToGain) - Math.fround(left.clicksToGain))
      .splice(LISTED);
  }
}

/** The results on top of a query, or those below. */
interface Side {
  impressions: number;
  looks: number;
  expectedClicks: number;
}

function lastTopRank({ impressions, usualRanks }: Judgments, results: Uint32Array): number {
  let [ranks, total] = [0, 0];
  for (const at of results) {
    ranks += impressions[at] * usualRanks[at];
    total += impressions[at];
  }
  return Math.min(TOP_RANK, ranks / total) + 1e-6;
}

/** `results` come best first, so they take the query's amounts of looks from the largest down. */
function gainOfOrder({ looks, relevance }: Judgments, results: Uint32Array): number {
  const amounts = new Float64Array(results.length);
  for (let place = 0; place < amounts.length; place++) amounts[place] = looks[results[place]];
  amounts.sort().reverse();
  return results.reduce((gain, at, place) => gain + (amounts[place] - looks[at]) * relevance[at], 0);
}

/** A result is misplaced only if its whole interval lies past the mean of the other side. */
export function findOpportunities({ judgments, pairs, order, pairAt, queries }: JudgedList): Opportunities {
  const { relevance, low, high, level, sharedDoubt, impressions, clicks, looks, usualRanks } = judgments;
  const [buried, poorOnTop] = [new Largest<Misplaced>(), new Largest<Misplaced>()];
  const gains = new Largest<QueryGain>();
  for (const { query, start, end } of queries) {
    const results = order.subarray(start, end);
    const edge = lastTopRank(judgments, results);
    const [top, below] = [0, 1].map((): Side => ({ impressions: 0, looks: 0, expectedClicks: 0 }));
    for (const at of results) {
      const side = usualRanks[at] <= edge ? top : below;
      side.impressions += impressions[at];
      side.looks += looks[at];
      side.expectedClicks += looks[at] * relevance[at];
    }
    for (const at of results) {
      const isOnTop = usualRanks[at] <= edge;
      const rivals = isOnTop ? below : top;
      const rivalRelevance = rivals.expectedClicks / rivals.looks;
      const isPoor = high[at] < Math.min(1, rivalRelevance * sharedDoubt.high);
      if (!(isOnTop ? isPoor : low[at] > rivalRelevance * sharedDoubt.low)) continue;
      const moreLooks = (impressions[at] * rivals.looks) / rivals.impressions - looks[at];
      const clicksToGain = moreLooks * (relevance[at] - rivalRelevance);
      (isOnTop ? poorOnTop : buried).offer(clicksToGain, () => ({
        ...(pairs.hasQueries && { query }),
        item: itemText(pairs, pairAt[at]),
        relevance: relevance[at],
        interval: { low: low[at], high: high[at], level },
        usualRank: usualRanks[at],
        impressions: impressions[at],
        rivalRelevance,
        clicksToGain,
      }));
    }
    if (!pairs.hasQueries) continue;
    const clicksToGain = gainOfOrder(judgments, results);
    gains.offer(clicksToGain, () => ({
      query,
      results: results.length,
      clicks: results.reduce((sum, at) => sum + clicks[at], 0),
      clicksToGain,
    }));
  }
  return {
    buried: { count: buried.count, largest: buried.entries },
    poorOnTop: { count: poorOnTop.count, largest: poorOnTop.entries },
    queryGains: gains.entries,
  };
}
