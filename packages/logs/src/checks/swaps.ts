import { type Refusal, refuse } from "@feedaudit/contract";
import { type Groups, groupBy, replaceWithMeans, spreadOverRows, totals } from "../company/groups";
import { gammaZ } from "../normal";
import type { FeedSample } from "../sample/feed-sampler";
import { sum } from "../tally/totals";
import { criticalZ, type FlawCheck } from "./flaws";

/** Whether rows left their planned rank at random. `z` is that of the strongest sign against it. */
export interface SwapCheck extends FlawCheck {
  /** The share of feeds in which some row moved. */
  swappedShare: number;
  /** What that sign is: some items move one way, high scores do, or swapped feeds are read differently elsewhere. */
  strongest: "items" | "scores" | "feeds";
}

const MIN_SWAPPED_FEEDS = 20;

function centred(groups: Groups, values: Float64Array): Float64Array {
  return replaceWithMeans(groups, Float64Array.from(values)).map((mean, row) => values[row] - mean);
}

/** Two centred columns' sum of products over its error, taking only feeds as independent. */
function associationZ(feedOffsets: Uint32Array, first: Float64Array, second: Float64Array): number {
  let [total, squares] = [0, 0];
  for (let feed = 0; feed + 1 < feedOffsets.length; feed++) {
    let own = 0;
    for (let row = feedOffsets[feed]; row < feedOffsets[feed + 1]; row++) own += first[row] * second[row];
    total += own;
    squares += own * own;
  }
  return squares > 1e-9 ? total / Math.sqrt(squares) : 0;
}

/** Each item's moves should cancel, to within chance. */
function itemImbalanceZ(items: Groups, moves: Float64Array): number {
  const squares = moves.map((move) => move * move);
  const variances = totals(items, squares);
  const variance = 2 * (sum(variances.map((each) => each * each)) - sum(squares.map((each) => each * each)));
  const statistic = sum(totals(items, moves).map((total) => total * total));
  return variance > 1e-9 ? Math.max(0, gammaZ(statistic, sum(variances), variance)) : 0;
}

/** A swap that a rule chose is no experiment. Rows of one planned rank and feed length are compared with each other. */
export function checkSwaps(
  sample: FeedSample & { plannedRanks: Uint16Array },
  alpha: number = 0.05,
): SwapCheck | Refusal<"too-little-data"> {
  const { feedOffsets, ranks, plannedRanks, scores } = sample;
  const moves = Float64Array.from(ranks, (rank, row) => Math.sign(rank - plannedRanks[row]));
  let swappedFeeds = 0;
  const swapped = spreadOverRows(feedOffsets, new Float64Array(ranks.length), (start, end) => {
    const isSwapped = Number(moves.subarray(start, end).some((move) => move !== 0));
    swappedFeeds += isSwapped;
    return isSwapped;
  });
  if (swappedFeeds < MIN_SWAPPED_FEEDS)
    return refuse("too-little-data", "Too few feeds have a row that left its planned rank.");
  const lengths = spreadOverRows(feedOffsets, new Uint32Array(ranks.length), (start, end) => end - start);
  const planned = groupBy(lengths, (row) => plannedRanks[row]);
  const unexpected = centred(planned, moves);
  // Rows that moved are in swapped feeds by definition, so in groups of their own they add nothing.
  const placed = groupBy(planned.ofRow, (row) => moves[row]);
  const signs = {
    items: itemImbalanceZ(
      groupBy(sample.items, () => 0),
      unexpected,
    ),
    scores: scores ? associationZ(feedOffsets, unexpected, centred(planned, scores)) : 0,
    feeds: associationZ(
      feedOffsets,
      centred(placed, swapped),
      centred(placed, Float64Array.from(sample.clicks)),
    ),
  };
  const [strongest] = (["items", "scores", "feeds"] as const).toSorted(
    (a, b) => Math.abs(signs[b]) - Math.abs(signs[a]),
  );
  const z = signs[strongest];
  const swappedShare = swappedFeeds / (feedOffsets.length - 1);
  // An experiment is costly, so luck alone must throw one away more rarely than it disturbs a log.
  const verdict = Math.abs(z) > criticalZ(alpha / 5) ? "found" : "passed";
  return { status: "ok", verdict, z, swappedShare, strongest };
}
