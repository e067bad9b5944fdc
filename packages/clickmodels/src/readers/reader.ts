import { tableByRank } from "../algebra";
import { curveTerms, type Terms } from "./terms";

/** Rows further than this below a click count as this far. */
const FARTHEST = 6;

/** No chance is 0 or 1, so that one odd click cannot make a log impossible. */
export const LEAST_CHANCE = 1e-9;
export const MOST_CHANCE = 0.999;

/** Four-point Gauss–Hermite quadrature, for the log of keenness. */
const NODES = [-2.334414218, -0.741963784, 0.741963784, 2.334414218];
const NODE_SHARES = [0.045875854768, 0.454124145232, 0.454124145232, 0.045875854768];

/** The general model, with its terms worked out into tables. This is the one place that says what they mean. */
export class Reader {
  /** The kinds of reader: how keen each is, with a mean of 1, and its share of the feeds. */
  readonly keenness: Float64Array;
  readonly shares: Float64Array;
  /** The chance of going on after any row. */
  readonly patience: number;
  readonly dropped: number;
  /** Distances and counts of clicks beyond these all act alike. */
  readonly distances: number;
  readonly counts: number;
  /** By rank: the chance of clicking a row that does not appeal. */
  readonly trust: Float64Array;
  private readonly firstLook: Float64Array;
  private readonly laterLook: Float64Array;
  private readonly stayByRank: Float64Array;
  private readonly byDistance: Float64Array;
  private readonly stayByCount: Float64Array;
  private readonly satisfaction: number;

  /** The terms were fitted on ranks up to `fittedRank`, and the tables run to `lastRank`. */
  constructor(terms: Terms, fittedRank: number, lastRank: number = fittedRank) {
    const keenness =
      terms.keenness > 0 ? NODES.map((node) => Math.exp(node * Math.sqrt(terms.keenness))) : [1];
    this.shares = new Float64Array(terms.keenness > 0 ? NODE_SHARES : [1]);
    const mean = keenness.reduce((sum, each, kind) => sum + each * this.shares[kind], 0);
    this.keenness = new Float64Array(keenness.map((each) => each / mean));
    this.patience = 1 - terms.giveUp;
    this.dropped = terms.dropped;
    this.satisfaction = terms.satisfaction;

    const curve = curveTerms(fittedRank);
    const fall = (rank: number): number =>
      curve.reduce((sum, { name, from }) => sum + terms[name] * Math.max(0, Math.log(rank / from)), 0);
    // Past the fitted ranks the curve goes on at its mean slope, since its last stretch is the least certain.
    const meanSlope = Math.max(0, fittedRank > 1 ? fall(fittedRank) / Math.log(fittedRank) : terms.slope);
    this.firstLook = tableByRank(lastRank, (rank) =>
      rank <= fittedRank
        ? Math.exp(-fall(rank))
        : Math.exp(-fall(fittedRank)) * (rank / fittedRank) ** -meanSlope,
    );
    this.laterLook = tableByRank(lastRank, (rank) => this.firstLook[rank] ** terms.rankAfterClick);
    this.trust = tableByRank(lastRank, (rank) => terms.trust * rank ** -terms.trustFall);
    this.stayByRank = tableByRank(
      lastRank,
      (rank) => 1 - terms.stopFarDown - (terms.stopAtTop - terms.stopFarDown) / rank,
    );

    this.distances = terms.nextToClick === 0 && terms.distanceFall === 0 ? 1 : FARTHEST;
    this.byDistance = new Float64Array(this.distances + 1).map(
      (_, distance) =>
        Math.exp(terms.afterClick + (distance === 1 ? terms.nextToClick : 0)) *
        distance ** -terms.distanceFall,
    );
    const spent = [0, terms.spent1, terms.spent2, terms.spent3, terms.spent4, terms.spent5];
    this.stayByCount = new Float64Array(spent.map((chance) => 1 - chance));
    this.counts = Math.max(1, spent.findLastIndex((chance) => chance !== terms.spent5) + 1);
  }

  /** The chance that someone still reading looks at a row, `distance` rows below their last click, or 0 with none. */
  look(rank: number, distance: number): number {
    return distance === 0 ? this.firstLook[rank] : this.laterLook[rank] * this.byDistance[distance];
  }

  /** The chance that the log holds a feed, which has this chance of a click. */
  kept(anyClick: number): number {
    return anyClick + (1 - anyClick) * (1 - this.dropped);
  }

  /** The chance of going on after the `count`-th click. It is linear in `appeal`. */
  stay(rank: number, count: number, appeal: number): number {
    return this.patience * this.stayByRank[rank] * this.stayByCount[count] * (1 - this.satisfaction * appeal);
  }
}

/**
 * What a reader of this keenness multiplies an appeal by: their keenness for a small appeal, and less for a large one,
 * so that the product stays a chance.
 */
export function lift(appeal: number, keenness: number): number {
  return keenness / Math.sqrt(1 + appeal * appeal * (keenness * keenness - 1));
}

/** The chance of a click by someone still reading, for whom the row has this appeal. */
export function clickChance(look: number, trust: number, appeal: number): number {
  return Math.min(look * (trust + (1 - trust) * appeal), MOST_CHANCE);
}
