import { InputError, MAX_RANK } from "@feedaudit/contract";
import { requireWhole } from "../arguments";
import type { Log } from "../log";
import { withRoom } from "../typed-arrays";
import { CLICKED, DISPLAYED, PLACE_SHIFT, PRECEDED } from "./coded-rows";
import { ProfileCounter } from "./profile-counter";

/** What is known of the feeds of one length. Most serve the same ranks as the one before, which is worked out once. */
interface Layout {
  /** By rank: the place plus one. */
  places: Int32Array;
  /** The rank of each row of the latest feed, and its code were it not clicked. */
  ranks: Int32Array;
  codes: Int32Array;
  rankSum: number;
  squareSum: number;
}

/** Checks rows, gives each the code under which it is counted, and counts feeds by profile. */
export class RowCoder {
  readonly profiles = new ProfileCounter();
  readonly placeRanks: number[] = [];
  readonly placeLengths: number[] = [];
  /** By feed length. Rows with no feed go by a length of 0. */
  private readonly layouts: Layout[] = [];
  /** The last layout that served each rank, which finds a repeat without sorting or clearing. */
  private lastServed: Int32Array = new Int32Array(0);
  private layoutsMade = 0;

  /** Codes the feeds from `first` up to `last`. The code of row `r` goes to `codes[r + shift]`. */
  codeFeeds(
    log: Log,
    offsets: Uint32Array,
    first: number,
    last: number,
    codes: Int32Array,
    shift: number,
  ): void {
    const { ranks, clicks } = log;
    for (let feed = first; feed < last; feed++) {
      const start = offsets[feed] | 0;
      const length = (offsets[feed + 1] - start) | 0;
      const layout = this.layouts[length] ?? this.addLayout(length);
      const { ranks: usualRanks, codes: usualCodes } = layout;
      const to = (start + shift) | 0;
      let differences = 0;
      let clicked = 0;
      for (let at = 0; at < length; at++) {
        differences |= ranks[start + at] ^ usualRanks[at];
        clicked |= clicks[start + at];
        codes[to + at] = usualCodes[at];
      }
      if (differences !== 0) this.layOut(layout, ranks, start, codes, to);
      if (clicked === 0) this.profiles.add(length, 0, layout.rankSum, layout.squareSum, 1, 0);
      else this.codeClicks(layout, clicks, start, codes, to);
    }
    codeDisplays(log, offsets[first], offsets[last], codes, shift);
  }

  /** The same for rows that have no feed. */
  codeRows(log: Log, start: number, end: number, codes: Int32Array, shift: number): void {
    const { ranks, clicks } = log;
    const layout = this.layouts[0] ?? this.addLayout(0);
    for (let row = start; row < end; row++)
      codes[row + shift] = this.codeOf(layout, ranks[row]) | (CLICKED * clicks[row]);
    codeDisplays(log, start, end, codes, shift);
  }

  private addLayout(length: number): Layout {
    const [ranks, codes] = [new Int32Array(length).fill(-1), new Int32Array(length)];
    this.layouts[length] = { places: new Int32Array(0), ranks, codes, rankSum: 0, squareSum: 0 };
    return this.layouts[length];
  }

  private codeOf(layout: Layout, rank: number): number {
    if (rank >= layout.places.length) layout.places = withRoom(layout.places, rank + 1);
    if (layout.places[rank] === 0) {
      layout.places[rank] = this.placeRanks.push(rank);
      this.placeLengths.push(layout.ranks.length);
    }
    return (layout.places[rank] - 1) << PLACE_SHIFT;
  }

  private layOut(layout: Layout, ranks: Uint16Array, start: number, codes: Int32Array, to: number): void {
    const mark = ++this.layoutsMade | 0;
    let rankSum = 0;
    let squareSum = 0;
    for (let at = 0; at < layout.ranks.length; at++) {
      const rank = ranks[start + at];
      if (rank >= this.lastServed.length) this.lastServed = withRoom(this.lastServed, rank + 1);
      if (rank === 0 || this.lastServed[rank] === mark) {
        const expected = "a rank from 1 that its feed serves only once";
        throw new InputError({ argument: "ranks", index: start + at, value: rank, expected });
      }
      this.lastServed[rank] = mark;
      layout.ranks[at] = rank;
      codes[to + at] = layout.codes[at] = this.codeOf(layout, rank);
      rankSum += rank;
      squareSum += rank * rank;
    }
    layout.rankSum = rankSum;
    layout.squareSum = squareSum;
  }

  private codeClicks(layout: Layout, clicks: Uint8Array, start: number, codes: Int32Array, to: number): void {
    const { ranks } = layout;
    let firstClick = MAX_RANK;
    let clickCount = 0;
    let clickedRankSum = 0;
    for (let at = 0; at < ranks.length; at++) {
      const click = clicks[start + at];
      if (click === 0) continue;
      if (click !== 1) requireWhole("clicks", click, 0, 1, start + at);
      codes[to + at] |= CLICKED;
      clickCount++;
      clickedRankSum += ranks[at];
      if (ranks[at] < firstClick) firstClick = ranks[at];
    }
    for (let at = 0; at < ranks.length; at++) codes[to + at] |= PRECEDED & ((firstClick - ranks[at]) >> 31);
    this.profiles.add(ranks.length, clickCount, layout.rankSum, layout.squareSum, 1, clickedRankSum);
  }
}

function codeDisplays(
  { displayed }: Log,
  start: number,
  end: number,
  codes: Int32Array,
  shift: number,
): void {
  if (displayed) for (let row = start; row < end; row++) codes[row + shift] |= DISPLAYED * displayed[row];
}
