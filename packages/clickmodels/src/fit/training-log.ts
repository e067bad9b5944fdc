import { InputError, LimitError } from "@feedaudit/contract";
import { zeros } from "../algebra";
import { addPlacings, PLACINGS } from "../appeal/evidence";
import { type Features, featuresOf } from "../appeal/features";
import { hashOf, type Id, IdIndex, mix } from "../input/ids";
import { type Columns, type Feeds, lastRankOf, readRows, toPlaces } from "../input/rows";

/** A fit holds about 300 bytes a row, and readers are well measured long before this. */
const MAX_FIT_ROWS = 2_000_000;

/**
 * A log's distinct feeds, in an order that depends only on what they hold, so that no order of input changes a digit.
 * No other feed says anything of an item that was served once, so all those at one rank are pooled as one item.
 * That makes most of a search log's rare queries into copies of a few feeds.
 */
export interface TrainingLog extends Feeds {
  /** For each row, how many times its feed occurred, with the same items, ranks and clicks. */
  copies: Float64Array;
  /** Feeds with a click come first, and these are their offsets. */
  clickedOffsets: Uint32Array;
  /** The pool for each rank comes first, and then the items of `repeated`. */
  items: Int32Array;
  repeated: Id[];
  /** The items that were served once, and the row that stands for each. */
  once: { ids: Id[]; places: number[] };
  features: Features;
  lastRank: number;
  onlyClickedFeeds: boolean;
  totals: { feeds: number; rows: number; clicks: number };
  /** How many feeds have no click, one, and so on. */
  feedsByClicks: number[];
}

/** Feeds without a click are missed only if this many have just one. Otherwise all may be clicked by luck or by length. */
const ENOUGH_SINGLE_CLICKS = 30;

/** The caller's feeds, with their items numbered. */
interface Served extends Feeds {
  items: Int32Array;
  ids: Id[];
  /** For each item. */
  impressions: Uint32Array;
}

function countEach(items: Int32Array, length: number): Uint32Array {
  const counts = new Uint32Array(length);
  for (let place = 0; place < items.length; place++) counts[items[place]]++;
  return counts;
}

function clicksOf({ offsets, clicks }: Feeds, feed: number): number {
  let count = 0;
  for (let place = offsets[feed]; place < offsets[feed + 1]; place++) count += clicks[place];
  return count;
}

/** A hash of a feed as it is fitted, and in the low bits one of the first item that it alone served. */
function keyOf({ offsets, ranks, clicks, items, ids, impressions }: Served, feed: number): number {
  let pooled = 0;
  let own = -1;
  for (let place = offsets[feed]; place < offsets[feed + 1]; place++) {
    const item = items[place];
    pooled = mix(pooled, 2 * ranks[place] + clicks[place]);
    if (impressions[item] > 1) pooled = mix(pooled, hashOf(ids[item]));
    else if (own < 0) own = hashOf(ids[item]) >>> 12;
  }
  return (pooled >>> 0) * 2 ** 20 + Math.max(0, own);
}

/** Orders two feeds by what they hold. With `pooling`, items that were served once are all alike. */
function compareFeeds(served: Served, one: number, other: number, pooling: boolean): number {
  const { offsets, ranks, clicks, items, ids, impressions } = served;
  const length = offsets[one + 1] - offsets[one];
  let difference = length - (offsets[other + 1] - offsets[other]);
  for (let slot = 0; difference === 0 && slot < length; slot++) {
    const left = offsets[one] + slot;
    const right = offsets[other] + slot;
    difference = ranks[left] - ranks[right] || clicks[left] - clicks[right];
    if (difference !== 0 || items[left] === items[right]) continue;
    if (pooling && impressions[items[left]] + impressions[items[right]] === 2) continue;
    difference = String(ids[items[left]]) < String(ids[items[right]]) ? -1 : 1;
  }
  return difference;
}

/** Gathers distinct feeds from feeds that come in order. */
class Collapsed {
  readonly starts: number[] = [0];
  readonly copies: number[] = [];
  readonly repeated: Id[] = [];
  readonly once: TrainingLog["once"] = { ids: [], places: [] };
  readonly ranks: Uint16Array;
  readonly clicks: Uint8Array;
  readonly items: Int32Array;
  private readonly numbers: Int32Array;

  constructor(
    private readonly served: Served,
    private readonly pools: number,
  ) {
    this.ranks = new Uint16Array(served.ranks.length);
    this.clicks = new Uint8Array(served.ranks.length);
    this.items = new Int32Array(served.ranks.length);
    this.numbers = new Int32Array(served.ids.length);
  }

  add(feed: number, isCopy: boolean): void {
    const { offsets, ranks, clicks, items, ids, impressions } = this.served;
    const { starts, copies, numbers, once } = this;
    if (isCopy) copies[copies.length - 1]++;
    else starts.push(starts[copies.push(1) - 1] + offsets[feed + 1] - offsets[feed]);
    let place = starts[copies.length - 1];
    for (let row = offsets[feed]; row < offsets[feed + 1]; row++, place++) {
      const item = items[row];
      if (impressions[item] === 1) {
        numbers[item] = ranks[row] - 1;
        once.ids.push(ids[item]);
        once.places.push(place);
      } else numbers[item] ||= this.pools + this.repeated.push(ids[item]) - 1;
      this.items[place] = numbers[item];
      this.ranks[place] = ranks[row];
      this.clicks[place] = clicks[row];
    }
  }
}

export function readTrainingLog(columns: Columns, onlyClickedFeeds: boolean | undefined): TrainingLog {
  if (columns.ranks?.length > MAX_FIT_ROWS)
    throw new LimitError(
      "A click model is fitted on 2,000,000 rows at most. Give it a sample of whole feeds.",
    );
  const { offsets, ranks, clicks, order } = readRows(columns);
  if (ranks.length === 0)
    throw new InputError({ argument: "ranks", value: "empty", expected: "at least one row" });
  const index = new IdIndex();
  const items = toPlaces(index.number("items", columns.items), order);
  const { ids } = index;
  const served: Served = { offsets, ranks, clicks, items, ids, impressions: countEach(items, ids.length) };

  const keys = new Float64Array(offsets.length - 1);
  const [clicked, unclicked]: number[][] = [[], []];
  const feedsByClicks = [0, 0];
  for (let feed = 0; feed < keys.length; feed++) {
    if (offsets[feed + 1] === offsets[feed]) continue;
    const count = clicksOf(served, feed);
    while (feedsByClicks.length <= count) feedsByClicks.push(0);
    feedsByClicks[count]++;
    keys[feed] = keyOf(served, feed);
    (count > 0 ? clicked : unclicked).push(feed);
  }
  const lastRank = lastRankOf(served);
  const distinct = new Collapsed(served, lastRank);
  const [clickedStarts] = [clicked, unclicked].map((feeds) => {
    feeds.sort((one, other) => Math.sign(keys[one] - keys[other]) || compareFeeds(served, one, other, false));
    feeds.forEach((feed, at) => {
      distinct.add(feed, at > 0 && compareFeeds(served, feeds[at - 1], feed, true) === 0);
    });
    return distinct.starts.length;
  });

  const { starts, repeated, once } = distinct;
  const length = starts[starts.length - 1];
  const log = {
    offsets: new Uint32Array(starts),
    ranks: distinct.ranks.subarray(0, length),
    clicks: distinct.clicks.subarray(0, length),
    items: distinct.items.subarray(0, length),
    copies: new Float64Array(length),
  };
  distinct.copies.forEach((count, feed) => void log.copies.fill(count, starts[feed], starts[feed + 1]));
  const placings = zeros(PLACINGS, lastRank + repeated.length);
  addPlacings(placings, log.items, log.ranks, lastRank, log.copies);
  return {
    ...log,
    clickedOffsets: log.offsets.subarray(0, clickedStarts),
    repeated,
    once,
    features: featuresOf(placings, lastRank),
    lastRank,
    onlyClickedFeeds:
      onlyClickedFeeds ?? (unclicked.length === 0 && feedsByClicks[1] >= ENOUGH_SINGLE_CLICKS),
    totals: {
      feeds: clicked.length + unclicked.length,
      rows: ranks.length,
      clicks: feedsByClicks.reduce((sum, feeds, count) => sum + feeds * count, 0),
    },
    feedsByClicks,
  };
}
