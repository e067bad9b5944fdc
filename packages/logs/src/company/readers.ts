import type { FeedSample } from "../sample/feed-sampler";
import { span } from "../tally/totals";
import { groupBy } from "./groups";
import { mapSums, type ReaderSpread, type ReturningReaders, withoutNoise } from "./sums";

/** An id behind more of the feeds than this stands for everyone who was not signed in. */
export const PLACEHOLDER_SHARE = 0.5;
/** Newton's method starts at a severity of 1. It takes a fixed number of steps, so that SQL can take the same. */
const NEWTON_STEPS = 3;
const [LEAST_SEVERITY, MOST_SEVERITY] = [-2, 5];

/** Each row's pull on severity, at the severity that fits the rows. At any other, busy readers would seem to differ. */
function scoresOf({ items, ranks }: FeedSample, outcomes: Uint8Array): Float64Array {
  const logRanks = new Float64Array(span(ranks)).map((_, rank) => Math.log(rank));
  const itemCount = span(items);
  const scores = new Float64Array(ranks.length);
  for (let step = 0, severity = 1; step <= NEWTON_STEPS; step++) {
    const exposure = logRanks.map((logRank) => Math.exp(-severity * logRank));
    const [clicks, looks, moments] = Array.from({ length: 3 }, () => new Float64Array(itemCount));
    for (let row = 0; row < ranks.length; row++) {
      clicks[items[row]] += outcomes[row];
      looks[items[row]] += exposure[ranks[row]];
      moments[items[row]] += exposure[ranks[row]] * logRanks[ranks[row]];
    }
    let [pull, information] = [0, 1];
    for (let row = 0; row < ranks.length; row++) {
      const item = items[row];
      const expected = (clicks[item] * exposure[ranks[row]]) / looks[item];
      const offset = logRanks[ranks[row]] - moments[item] / looks[item];
      scores[row] = (outcomes[row] - expected) * offset;
      pull += scores[row];
      information += expected * offset * offset;
    }
    severity = Math.min(MOST_SEVERITY, Math.max(LEAST_SEVERITY, severity - pull / information));
  }
  return scores;
}

function spreadOf({ feedOffsets, share }: FeedSample, ids: Uint32Array, scores: Float64Array): ReaderSpread {
  const { ofRow: readerOf, count } = groupBy(ids, () => 0);
  const [feeds, sums, ofFeeds, ofRows] = Array.from({ length: 4 }, () => new Float64Array(count));
  let [byRow, byFeed] = [0, 0];
  for (let feed = 0; feed < ids.length; feed++) {
    let [sum, squares] = [0, 0];
    for (let row = feedOffsets[feed]; row < feedOffsets[feed + 1]; row++) {
      sum += scores[row];
      squares += scores[row] ** 2;
    }
    byRow += squares;
    byFeed += sum ** 2;
    if (ids[feed] === 0) continue;
    const reader = readerOf[feed];
    feeds[reader]++;
    sums[reader] += sum;
    ofFeeds[reader] += sum ** 2;
    ofRows[reader] += squares;
  }
  byRow = Math.max(byRow, 1e-9);
  let [pairs, concentration] = [0, 0];
  for (let reader = 0; reader < count; reader++) {
    if (feeds[reader] < 2 || feeds[reader] > PLACEHOLDER_SHARE * ids.length) continue;
    pairs += sums[reader] ** 2 - ofFeeds[reader];
    concentration += (ofRows[reader] / byRow) ** 2;
  }
  // The fit makes the scores add up to 0, which hides this share of their spread.
  const hidden = Math.min(0.5, concentration);
  // A sample keeps a pair of one reader's feeds more rarely, by its share, than it keeps a feed.
  const betweenFeeds = (pairs + hidden * byFeed) / (1 - hidden) / byRow / share;
  return mapSums({ withinFeeds: byFeed / byRow, betweenFeeds, concentration }, withoutNoise);
}

/**
 * What readers who return add to the error of severity, or nothing if no feed names its reader. Readers who differ in
 * how far they look make a thousand feeds from ten of them worth little more than ten. A feed is its top row's reader's.
 */
export function measureReaders(sample: FeedSample): ReturningReaders | undefined {
  const { feedOffsets, readers, clicks, displayed } = sample;
  const ids = readers && feedOffsets.subarray(0, -1).map((start) => readers[start]);
  if (!ids?.some((id) => id !== 0)) return undefined;
  const spread = (outcomes: Uint8Array): ReaderSpread => spreadOf(sample, ids, scoresOf(sample, outcomes));
  return { clicks: spread(clicks), ...(displayed && { displayed: spread(displayed) }) };
}
