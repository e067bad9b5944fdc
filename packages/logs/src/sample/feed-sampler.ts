import { mix } from "../mix";
import { withRoom } from "../typed-arrays";
import { type DetailedLog, FeedStore, type HashedFeeds } from "./feed-store";

/** Whole feeds, each with its rows from the top down. */
export interface FeedSample extends DetailedLog {
  feedOffsets: Uint32Array;
  /** The share of the log's feeds that it holds. */
  share: number;
}

/** A log with up to this many rows is kept whole. */
export const SAMPLE_ROWS = 2 ** 20;
/** The samples of all groups together hold at most this many rows. */
export const ALL_SAMPLE_ROWS = 4 * SAMPLE_ROWS;

/** Each level keeps the hashes below its ceiling: 16% fewer feeds than the one before, down to none. */
const LEVELS_PER_HALVING = 4;
const CEILINGS = Float64Array.from({ length: 32 * LEVELS_PER_HALVING + 2 }, (_, level) =>
  Math.floor(2 ** (32 - level / LEVELS_PER_HALVING)),
);

/** The last level that keeps this hash. */
function levelOf(hash: number): number {
  let level = LEVELS_PER_HALVING * Math.clz32(hash);
  while (hash < CEILINGS[level + 1]) level++;
  return level;
}

/** Keeps the feeds with the smallest hashes, as many as fit a limit, for the checks that need rows. */
export class FeedSampler {
  private readonly store = new FeedStore();
  private readonly rowsAtLevel = new Float64Array(CEILINGS.length);
  private chosen: Uint32Array = new Uint32Array(0);
  private level = 0;
  private rowsWanted = 0;
  private feedsSeen = 0;

  /** The limit may fall from one call to the next, but never rise. */
  add(log: DetailedLog, maxRows: number = SAMPLE_ROWS): void {
    const { feedOffsets } = log;
    if (!feedOffsets) return;
    const feeds = feedOffsets.length - 1;
    const hashed = (log.feedHashes ? log : { ...log, feedHashes: this.hashPlaces(feeds) }) as HashedFeeds;
    this.feedsSeen += feeds;
    this.countLevels(hashed);
    this.fitWithin(maxRows);
    this.store.append(hashed, ...this.wanted(hashed));
    // Dropping feeds means copying the rest, so it waits until half can go.
    if (this.store.rows > 2 * maxRows) this.dropUnwanted();
  }

  /** Undefined for a log with no feed id, or no rows. Nothing may be added afterwards. */
  finish(maxRows: number = SAMPLE_ROWS): FeedSample | undefined {
    const { store } = this;
    this.fitWithin(maxRows);
    if (store.rows > this.rowsWanted) this.dropUnwanted();
    if (store.rows === 0) return undefined;
    store.sortByRank();
    return { ...store.view(), share: store.feeds / this.feedsSeen };
  }

  private hashPlaces(feeds: number): Uint32Array {
    const hashes = new Uint32Array(feeds);
    for (let feed = 0; feed < feeds; feed++) hashes[feed] = mix(this.feedsSeen + feed + 1);
    return hashes;
  }

  private countLevels({ feedOffsets, feedHashes }: HashedFeeds): void {
    const ceiling = CEILINGS[this.level];
    for (let feed = 0; feed < feedHashes.length; feed++) {
      if (feedHashes[feed] >= ceiling) continue;
      const rows = feedOffsets[feed + 1] - feedOffsets[feed];
      this.rowsAtLevel[levelOf(feedHashes[feed])] += rows;
      this.rowsWanted += rows;
    }
  }

  private fitWithin(maxRows: number): void {
    while (this.rowsWanted > maxRows) this.rowsWanted -= this.rowsAtLevel[this.level++];
  }

  private wanted({ feedOffsets, feedHashes }: HashedFeeds): [feeds: Uint32Array, rows: number] {
    this.chosen = withRoom(this.chosen, feedHashes.length);
    const { chosen } = this;
    const ceiling = CEILINGS[this.level];
    let feeds = 0;
    let rows = 0;
    for (let feed = 0; feed < feedHashes.length; feed++) {
      if (feedHashes[feed] >= ceiling) continue;
      chosen[feeds++] = feed;
      rows += feedOffsets[feed + 1] - feedOffsets[feed];
    }
    return [chosen.subarray(0, feeds), rows];
  }

  private dropUnwanted(): void {
    this.store.keep(...this.wanted(this.store.view()));
  }
}
