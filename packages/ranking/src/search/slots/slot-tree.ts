import { completionCeiling } from "../../measures/diversity-ceiling";
import type { Incumbent } from "../incumbent";
import { addChoice, precedes, type Quest, type Tree } from "../tree";
import type { CompletionTables } from "./completion-tables";
import type { FluidBound } from "./fluid-bound";
import type { ShareOrder } from "./share-order";
import type { SlotOrder } from "./slot-order";

const FLUID_STEPS_PER_VIEWPOINT = 8;
/** With few viewpoints the tables are tight, and on the last levels quicker without the fluid bound. */
const FEW_VIEWPOINTS = 5;
const LAST_LEVELS = 8;

/** The tree for a rank-aware floor: each level gives one slot, heaviest first, to a viewpoint. */
export class SlotTree implements Tree {
  readonly levels: number;
  work = 0;
  /** Open slots hold viewpoint 0, which makes this the first feed, lexicographically, of the branch. */
  private readonly partial: Int32Array;
  private readonly shares: Float64Array;
  /** By level: the chosen viewpoint's share before the choice, and the most that the branch can earn. */
  private readonly sharesBefore: Float64Array;
  private readonly ceilings: Float64Array;
  private readonly bounds: Float64Array[];
  private readonly losses: Float64Array;
  private readonly inRankOrder: boolean;
  private readonly fluidLevels: number;

  constructor(
    private readonly incumbent: Incumbent,
    private readonly order: SlotOrder,
    private readonly tables: CompletionTables,
    private readonly fluid: FluidBound | undefined,
    private readonly shareOrder: ShareOrder | undefined,
  ) {
    const { viewpoints, slots, unconstrained } = incumbent.problem;
    this.levels = order.slots.length;
    this.partial = new Int32Array(slots);
    this.shares = new Float64Array(viewpoints);
    this.sharesBefore = new Float64Array(this.levels);
    this.ceilings = new Float64Array(this.levels + 1);
    this.ceilings[0] = incumbent.goal === "engagement" ? unconstrained : Infinity;
    this.bounds = Array.from(order.slots, () => new Float64Array(viewpoints));
    this.losses = order.gains.map((gain) => order.gains[incumbent.byRelevance[0]] - gain);
    this.fluidLevels = this.levels - (viewpoints <= FEW_VIEWPOINTS ? LAST_LEVELS : 0);
    this.inRankOrder = order.slots.every((slot, level) => level === 0 || slot > order.slots[level - 1]);
  }

  branch(level: number, choices: Int32Array, quest: Quest): number {
    const { slots, weights } = this.order;
    const bounds = this.bounds[level];
    this.tables.boundChoices(level, bounds);
    this.work += 0.5 + bounds.length / 6;
    // Equal slots can exchange viewpoints, so only the ascending arrangement is tried: it is the first.
    const follows = level > 0 && weights[level] === weights[level - 1] && slots[level] > slots[level - 1];
    // Skipping twins keeps the first feed in the order of the levels, which settles ties only if that is rank
    // order.
    const twins = quest.firstTied === undefined || this.inRankOrder ? this.shareOrder : undefined;
    const first = follows ? this.partial[slots[level - 1]] : 0;
    let count = 0;
    for (let viewpoint = first; viewpoint < bounds.length; viewpoint++) {
      if (bounds[viewpoint] < quest.cutoff || twins?.repeatsTwin(viewpoint, this.shares)) continue;
      addChoice(choices, count++, viewpoint, bounds, quest);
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
    if (firstTied !== undefined && this.tiesMissFloor(level + 1, cutoff)) return false;
    if (fluid === undefined || level + 1 >= this.fluidLevels) return true;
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

  /**
   * Where the top viewpoints are equally relevant, whole branches tie and prices say nothing about the floor.
   * Such a branch is dropped once those viewpoints alone cannot lift it to the floor.
   */
  private tiesMissFloor(level: number, cutoff: number): boolean {
    const { incumbent, order, losses } = this;
    if (this.shareOrder === undefined || this.ceilings[level] > incumbent.toBeat) return false;
    const lightest = order.weights[this.levels - 1];
    const affordable = this.ceilings[level] - cutoff;
    const eligible = incumbent.byRelevance.filter((viewpoint) => losses[viewpoint] * lightest <= affordable);
    this.work += 20 + 2 * (losses.length + this.levels);
    return (
      completionCeiling(incumbent.problem, this.shares, order.weights.subarray(level), eligible) <
      incumbent.floor
    );
  }
}
