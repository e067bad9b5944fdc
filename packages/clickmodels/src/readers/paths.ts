import { clickChance, lift, type Reader } from "./reader";

/**
 * Every way that a reader may go down one feed, summed before any click is known.
 * A state is a kind of reader, their clicks so far, and their distance from the last one.
 * `follow` is the case where the clicks are known, and stays apart because a fit needs it to be far quicker.
 */
export class Paths {
  /** For each row: its chance of a click, and the looks that its appeal is multiplied by in that chance. */
  readonly chances: Float64Array;
  readonly looks: Float64Array;
  /** The chance of at least one click. */
  anyClick = 0;
  /** For each row and state: the chance of reaching it, and that of a click from there. */
  private readonly reached: Float64Array;
  private readonly clicking: Float64Array;
  private readonly states: number;
  /** For each state of one kind of reader. */
  private readonly distance: Uint8Array;
  private readonly nextCount: Uint8Array;
  private readonly afterClick: Uint8Array;
  private readonly afterSkip: Uint8Array;
  private toCome: Float64Array;
  private toComeAbove: Float64Array;

  constructor(
    private readonly reader: Reader,
    longest: number,
  ) {
    const { counts, distances, shares } = reader;
    const table = (value: (count: number, distance: number) => number): Uint8Array =>
      new Uint8Array(1 + counts * distances).map((_, state) =>
        state === 0 ? value(0, 0) : value(Math.ceil(state / distances), ((state - 1) % distances) + 1),
      );
    const stateOf = (count: number, distance: number): number =>
      count === 0 ? 0 : (Math.min(count, counts) - 1) * distances + Math.min(distance, distances);
    this.distance = table((_, distance) => distance);
    this.nextCount = table((count) => Math.min(count + 1, counts));
    this.afterClick = table((count) => stateOf(count + 1, 1));
    this.afterSkip = table((count, distance) => stateOf(count, distance + 1));
    this.states = shares.length * this.distance.length;
    this.reached = new Float64Array((longest + 1) * this.states);
    this.clicking = new Float64Array(longest * this.states);
    this.toCome = new Float64Array(this.states);
    this.toComeAbove = new Float64Array(this.states);
    this.chances = new Float64Array(longest);
    this.looks = new Float64Array(longest);
  }

  /** Goes down the feed at the places `start` to `end`, and returns its expected clicks. */
  descend(ranks: Uint16Array, appeals: Float64Array, start: number, end: number): number {
    const { reader, reached, clicking, states, distance, nextCount, afterClick, afterSkip } = this;
    const { shares, keenness, patience } = reader;
    const each = distance.length;
    for (let at = 0; at < (end - start + 1) * states; at++) reached[at] = 0;
    for (let kind = 0; kind < shares.length; kind++) reached[kind * each] = shares[kind];
    let total = 0;
    this.anyClick = 0;
    for (let row = 0; row < end - start; row++) {
      const rank = ranks[start + row];
      const appeal = appeals[start + row];
      const trust = reader.trust[rank];
      let chance = 0;
      let looks = 0;
      for (let kind = 0; kind < shares.length; kind++) {
        const factor = lift(appeal, keenness[kind]);
        const here = row * states + kind * each;
        for (let state = 0; state < each; state++) {
          const share = reached[here + state];
          if (share === 0) continue;
          const look = reader.look(rank, distance[state]);
          clicking[here + state] = clickChance(look, trust, appeal * factor);
          const clicked = share * clicking[here + state];
          reached[here + states + afterClick[state]] += clicked * reader.stay(rank, nextCount[state], appeal);
          reached[here + states + afterSkip[state]] += (share - clicked) * patience;
          chance += clicked;
          looks += share * look * factor;
          if (state === 0) this.anyClick += clicked;
        }
      }
      this.chances[row] = chance;
      this.looks[row] = looks * (1 - trust);
      total += chance;
    }
    return total;
  }

  /**
   * Goes back up the feed last descended. If a click on each row earns its entry of `rewards`, the feed's value grows
   * with each row's appeal at the rate in `slopes`. This fills one of the two from the other, as `solveFor` says.
   */
  ascend(
    ranks: Uint16Array,
    appeals: Float64Array,
    start: number,
    end: number,
    rewards: Float64Array,
    slopes: Float64Array,
    solveFor: "rewards" | "slopes",
  ): void {
    const { reader, reached, clicking, states, distance, nextCount, afterClick, afterSkip } = this;
    const { shares, keenness, patience } = reader;
    const each = distance.length;
    for (let state = 0; state < states; state++) this.toCome[state] = 0;
    for (let row = end - start - 1; row >= 0; row--) {
      const { toCome, toComeAbove } = this;
      const rank = ranks[start + row];
      const appeal = appeals[start + row];
      // Appeal wins the row's own clicks, and changes what the rows below earn.
      let own = 0;
      let below = 0;
      for (let kind = 0, at = 0; kind < shares.length; kind++) {
        const factor = lift(appeal, keenness[kind]);
        const growth =
          ((1 - reader.trust[rank]) * factor * factor * factor) / (keenness[kind] * keenness[kind]);
        for (let state = 0; state < each; state++, at++) {
          const share = reached[row * states + at];
          toComeAbove[at] = 0;
          if (share === 0) continue;
          const chance = clicking[row * states + at];
          const onward = toCome[kind * each + afterClick[state]];
          const ifClicked = onward * reader.stay(rank, nextCount[state], appeal);
          const ifSkipped = patience * toCome[kind * each + afterSkip[state]];
          const slope = share * growth * reader.look(rank, distance[state]);
          own += slope;
          below += slope * (ifClicked - ifSkipped);
          below += share * chance * (onward * reader.stay(rank, nextCount[state], appeal + 1) - ifClicked);
          toComeAbove[at] = chance * ifClicked + (1 - chance) * ifSkipped;
        }
      }
      if (solveFor === "slopes") slopes[row] = rewards[row] * own + below;
      else rewards[row] = own > 0 ? (slopes[row] - below) / own : 0;
      for (let at = 0; at < states; at++) toComeAbove[at] += clicking[row * states + at] * rewards[row];
      this.toCome = toComeAbove;
      this.toComeAbove = toCome;
    }
  }
}
