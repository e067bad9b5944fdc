import type { ConcaveTerms } from "../../measures/separable";
import { concaveEnvelope, TangentTerms } from "../bounds/concave-envelope";
import type { Steps } from "../budget";
import type { Incumbent } from "../incumbent";
import { precedes, type Quest, type Tree } from "../tree";
import { CompletionTables } from "./completion-tables";
import { FluidBound } from "./fluid-bound";
import { priceSlots } from "./price-slots";
import { ShareOrder } from "./share-order";
import { orderSlots, type SlotOrder } from "./slot-order";

const ROOT_BISECTIONS = 30;
const FLUID_STEPS_PER_VIEWPOINT = 8;

/** Prepares the bounds of a `SlotTree` on a grid of about `resolution` cells, tightening the incumbent's as it goes. */
export function* buildSlotTree(incumbent: Incumbent, resolution: number): Steps<Tree> {
  const { measure, tieTolerance } = incumbent.problem;
  const order = orderSlots(incumbent);
  let fluid: FluidBound | undefined;
  let terms: ConcaveTerms;
  if (measure.kind === "separable") terms = measure;
  else {
    const envelope = concaveEnvelope(measure);
    fluid = new FluidBound(incumbent, order, envelope.measure);
    yield* settleRoot(incumbent, fluid);
    terms = new TangentTerms(envelope.measure, envelope.curvature, fluid.rootShares);
  }
  const pricing = yield* priceSlots(incumbent, order, terms, resolution);
  const tables = yield* CompletionTables.build(pricing, incumbent.value - 2 * tieTolerance);
  return new SlotTree(incumbent, order, tables, fluid);
}

/** Bisects for the lowest value that the fluid bound rules out, which leaves the root's pouring at its best. */
function* settleRoot(incumbent: Incumbent, fluid: FluidBound): Steps {
  let low = incumbent.value - 1e-9 * incumbent.scale;
  let high = incumbent.goal === "engagement" ? incumbent.scale : 2;
  for (let round = 0; round < ROOT_BISECTIONS; round++) {
    const middle = (low + high) / 2;
    fluid.work = 0;
    if (fluid.rulesOut(0, middle, 100 * incumbent.problem.viewpoints)) {
      high = middle;
      incumbent.tighten(middle);
    } else low = middle;
    yield fluid.work;
  }
}

/** The tree for a rank-aware floor: each level gives one slot, heaviest first, to a viewpoint. */
class SlotTree implements Tree {
  readonly levels: number;
  work = 0;
  /** Open slots hold viewpoint 0, which makes this the first feed, lexicographically, of the branch. */
  private readonly partial: Int32Array;
  private readonly shares: Float64Array;
  /** By level: the chosen viewpoint's share before the choice, and the most that the branch can earn with no floor. */
  private readonly sharesBefore: Float64Array;
  private readonly ceilings: Float64Array;
  private readonly bounds: Float64Array[];
  private readonly losses: Float64Array;
  private readonly shareOrder: ShareOrder | undefined;
  private readonly inRankOrder: boolean;

  constructor(
    incumbent: Incumbent,
    private readonly order: SlotOrder,
    private readonly tables: CompletionTables,
    private readonly fluid: FluidBound | undefined,
  ) {
    const { viewpoints, slots, measure, unconstrained } = incumbent.problem;
    this.levels = order.slots.length;
    this.partial = new Int32Array(slots);
    this.shares = new Float64Array(viewpoints);
    this.sharesBefore = new Float64Array(this.levels);
    this.ceilings = new Float64Array(this.levels + 1);
    this.ceilings[0] = incumbent.goal === "engagement" ? unconstrained : Number.POSITIVE_INFINITY;
    this.bounds = Array.from(order.slots, () => new Float64Array(viewpoints));
    this.losses = order.gains.map((gain) => order.gains[incumbent.byRelevance[0]] - gain);
    this.shareOrder = measure.symmetric ? new ShareOrder(incumbent, order) : undefined;
    this.inRankOrder = order.slots.every((slot, level) => level === 0 || slot > order.slots[level - 1]);
  }

  branch(level: number, choices: Int32Array, { cutoff, firstTied }: Quest): number {
    const { slots, weights } = this.order;
    const bounds = this.bounds[level];
    this.tables.boundChoices(level, bounds);
    this.work += 0.5 + bounds.length / 6;
    // Equal slots can exchange viewpoints, so only the ascending arrangement is tried: it is the first.
    const follows = level > 0 && weights[level] === weights[level - 1] && slots[level] > slots[level - 1];
    // Skipping twins keeps the first feed in the order of the levels, which settles ties only if that is rank order.
    const twins = firstTied === undefined || this.inRankOrder ? this.shareOrder : undefined;
    let count = 0;
    for (
      let viewpoint = follows ? this.partial[slots[level - 1]] : 0;
      viewpoint < bounds.length;
      viewpoint++
    ) {
      if (bounds[viewpoint] < cutoff || twins?.repeatsTwin(viewpoint, this.shares)) continue;
      let place = count++;
      for (
        ;
        firstTied === undefined && place > 0 && bounds[choices[place - 1]] < bounds[viewpoint];
        place--
      ) {
        choices[place] = choices[place - 1];
      }
      choices[place] = viewpoint;
    }
    return count;
  }

  enter(level: number, viewpoint: number, { cutoff, firstTied }: Quest): boolean {
    const { order, shares, ceilings, fluid } = this;
    this.partial[order.slots[level]] = viewpoint;
    this.sharesBefore[level] = shares[viewpoint];
    shares[viewpoint] += order.weights[level];
    ceilings[level + 1] = ceilings[level] - order.weights[level] * this.losses[viewpoint];
    this.tables.assign(level, viewpoint);
    this.work += 0.5;
    if (this.bounds[level][viewpoint] < cutoff || ceilings[level + 1] < cutoff) return false;
    if (firstTied !== undefined && !precedes(this.partial, firstTied)) return false;
    if (this.shareOrder?.canBeRestored(shares, order.remaining[level + 1]) === false) return false;
    if (fluid === undefined || level + 1 === this.levels) return true;
    fluid.work = 0;
    fluid.assign(level, viewpoint);
    const ruledOut = fluid.rulesOut(level + 1, cutoff, FLUID_STEPS_PER_VIEWPOINT * shares.length);
    this.work += fluid.work + shares.length / 4;
    return !ruledOut;
  }

  leave(level: number, viewpoint: number): void {
    this.partial[this.order.slots[level]] = 0;
    this.shares[viewpoint] = this.sharesBefore[level];
    this.tables.release(level, viewpoint);
  }

  feed(): Int32Array {
    this.work += 2 + this.levels / 4;
    return this.partial;
  }
}
