import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { FLOOR_TOLERANCE } from "../measures/floor";
import { type Transfers, trackTransfers } from "../measures/transfers";
import { type Leader, Scored, TIE } from "./leader";
import { MoveValues } from "./move-values";
import type { TermsAround } from "./relaxation";
import { excessOf, type Shortlist } from "./shortlist";

/** Steps without a better feed before the search starts again from a shaken leader. */
const PATIENCE = 12;
/** For about this many steps, a place may not go back to the viewpoint that left it. */
const TENURE = 5;
/** Diversity above the floor is worth this share of its price below. */
const SURPLUS_WORTH = 0.5;
/** The price of a broken rule rises by this factor at each step that breaks it, and falls at the others. */
const PRICE_STEP = 1.2;
/** The first price of the floor, over the multiplier that gave the lowest bound. */
const FIRST_PRICE = 1.3;
const HEAVY_PLACES = 8;

/**
 * Tabu search. Each step makes the best move, even a bad one, among those that give a place to another viewpoint or
 * swap two places. The rules have prices, so it weaves across the floor and sees many feeds that only just meet it.
 * Unlike `anneal`, it knows that a move shifts a viewpoint's other candidates, and it needs few steps.
 */
export class Tabu {
  private readonly list: Shortlist;
  private readonly current: Scored;
  private readonly neighbour: Scored;
  private readonly moves: MoveValues;
  private readonly random = xoroshiro128plus(0x9e3779b9);
  private readonly barredUntil: Int32Array;
  private readonly slopes: Float64Array;
  private readonly anchor: Float64Array;
  private transfers!: Transfers;
  private floorPrice = 0;
  private excessPrice = 1;
  private step = 0;
  private lastGain = 0;
  private readonly chosen = { worth: -Infinity, place: 0, viewpoint: 0, lower: 0 };

  constructor(
    private readonly leader: Leader,
    private readonly around: TermsAround,
    private readonly multiplier: number,
  ) {
    const { list } = leader;
    this.list = list;
    this.current = new Scored(list);
    this.neighbour = new Scored(list);
    this.moves = new MoveValues(list);
    this.barredUntil = new Int32Array(list.places * list.viewpoints);
    this.slopes = new Float64Array(list.viewpoints);
    this.anchor = new Float64Array(list.viewpoints);
  }

  run(start: Int32Array, steps: number): void {
    this.restart(start);
    for (this.step = 0; this.step < steps; this.step++) {
      this.choose();
      const isStuck = this.chosen.worth === -Infinity;
      if (!isStuck) this.advance();
      if (isStuck || this.step - this.lastGain >= PATIENCE) this.shake();
    }
  }

  private restart(layout: Int32Array): void {
    this.current.layout.set(layout);
    this.transfers = trackTransfers(this.list.measure, this.current.score().shares.slice());
    this.lastGain = this.step;
    if (this.leader.complies || this.step === 0) this.floorPrice = FIRST_PRICE * this.multiplier;
  }

  private choose(): void {
    const { moves, barredUntil, step, slopes, anchor, current, leader, chosen, floorPrice } = this;
    const { places, viewpoints, weights, floor, hasLimits } = this.list;
    const { layout, shares, diversity } = current;
    moves.load(layout);
    for (let each = 0; each < viewpoints; each++)
      anchor[each] = shares[each] || weights[places - 1] / Math.E || TIE;
    const terms = this.around(anchor);
    for (let each = 0; each < viewpoints; each++) slopes[each] = terms.slope(each, anchor[each]);
    chosen.worth = -Infinity;
    const slack = diversity - floor + FLOOR_TOLERANCE;
    const record = leader.complies ? leader.value - current.value + TIE : -Infinity;
    for (let place = 0; place < places; place++) {
      const from = layout[place];
      const leaving = moves.leaving(from, place);
      // The other viewpoint comes first from its queue, then from each lower place.
      for (let other = -viewpoints; other < places - place - 1; other++) {
        const lower = other < 0 ? -1 : place + 1 + other;
        const to = other < 0 ? other + viewpoints : layout[lower];
        const amount = other < 0 ? weights[place] : weights[place] - weights[lower];
        if (to === from || amount === 0) continue;
        const gain = other < 0 ? leaving + moves.taking(to, place) : moves.swapping(from, place, to, lower);
        // The tangent flatters a move, so most are dismissed without a logarithm.
        const hoped = slack + amount * (slopes[to] - slopes[from]);
        if (!(gain > record && hoped >= 0) && gain + priced(hoped, floorPrice) <= chosen.worth) continue;
        const left = slack + this.transfers.change(from, to, amount);
        const excess = hasLimits ? this.excessAfter(from, to, amount) : 0;
        if (gain > record && left >= 0 && excess <= FLOOR_TOLERANCE) this.offerMove(place, to, lower);
        const worth = gain + priced(left, floorPrice) - this.excessPrice * excess;
        if (worth <= chosen.worth || barredUntil[place * viewpoints + to] > step) continue;
        if (lower >= 0 && barredUntil[lower * viewpoints + from] > step) continue;
        chosen.worth = worth;
        chosen.place = place;
        chosen.viewpoint = to;
        chosen.lower = lower;
      }
    }
  }

  private excessAfter(from: number, to: number, amount: number): number {
    const { list } = this;
    const { shares, excess } = this.current;
    const before = excessOf(list, from, shares[from]) + excessOf(list, to, shares[to]);
    return (
      excess - before + excessOf(list, from, shares[from] - amount) + excessOf(list, to, shares[to] + amount)
    );
  }

  private offerMove(place: number, viewpoint: number, lower: number): void {
    const { layout } = this.neighbour;
    layout.set(this.current.layout);
    if (lower >= 0) layout[lower] = layout[place];
    layout[place] = viewpoint;
    if (this.leader.offer(this.neighbour.score())) this.lastGain = this.step;
  }

  private advance(): void {
    const { current, list } = this;
    const { place, viewpoint, lower } = this.chosen;
    const from = current.layout[place];
    this.give(place, viewpoint);
    if (lower >= 0) this.give(lower, from);
    if (this.leader.offer(current.score())) this.lastGain = this.step;
    this.floorPrice = repriced(this.floorPrice, current.diversity < list.floor - FLOOR_TOLERANCE);
    this.excessPrice = repriced(this.excessPrice, current.excess > 0);
    // The limits on shares come before the floor, so their price must keep ahead of its.
    if (this.leader.excess > 0) this.floorPrice = Math.min(this.floorPrice, this.multiplier);
    else if (!this.leader.complies) this.excessPrice = Math.max(this.excessPrice, this.floorPrice);
  }

  private give(place: number, viewpoint: number): void {
    const { layout } = this.current;
    const { viewpoints, weights } = this.list;
    this.barredUntil[place * viewpoints + layout[place]] = this.step + TENURE + this.draw(TENURE);
    this.transfers.apply(layout[place], viewpoint, weights[place]);
    layout[place] = viewpoint;
  }

  /** Small moves seldom change who holds the heavy places. This hands one over, or two viewpoints trade all theirs. */
  private shake(): void {
    const { places, viewpoints, queues } = this.list;
    const { layout, counts } = this.current;
    this.barredUntil.fill(0);
    this.restart(this.leader.layout);
    const place = this.draw(1 + this.draw(Math.min(places, HEAVY_PLACES)));
    const from = layout[place];
    const to = this.draw(2) ? layout[this.draw(places)] : this.draw(viewpoints);
    if (to === from) return;
    const canTrade = counts[from] <= queues[to].length && counts[to] <= queues[from].length;
    if (canTrade && this.draw(2) === 0) {
      for (let each = 0; each < places; each++)
        if (layout[each] === from || layout[each] === to) this.give(each, from + to - layout[each]);
      const kept = this.barredUntil[place * viewpoints + from];
      this.barredUntil.fill(0)[place * viewpoints + from] = kept;
    } else {
      const held = layout.indexOf(to);
      if (held >= 0) this.give(held, from);
      if (queues[to].length > 0) this.give(place, to);
    }
    this.leader.offer(this.current.score());
  }

  private draw(choices: number): number {
    return (this.random.next() >>> 8) % choices;
  }
}

function priced(slack: number, price: number): number {
  return price * (slack < 0 ? slack : SURPLUS_WORTH * slack);
}

function repriced(price: number, isBroken: boolean): number {
  return isBroken ? Math.min(1e9, price * PRICE_STEP) : Math.max(1e-9, price / PRICE_STEP);
}
