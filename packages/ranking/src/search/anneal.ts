import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { descendingOrder } from "../algebra/vectors";
import { engagementOf, fillShares, flooredDiversity } from "../feeds/problem";
import { type Transfers, trackTransfers } from "../measures/transfers";
import type { Steps } from "./budget";
import type { Incumbent } from "./incumbent";

const MOVES_PER_STAGE = 64;
const STAGES_BETWEEN_PAUSES = 128;
/** Temperatures, as shares of the incumbent's scale per slot. */
const HOTTEST = 0.06;
const COLDEST = 3e-5;
/** How much λ changes after each stage. */
const STEERING = 0.03;
/** The weight of the squared distance from the floor. */
const PULL = 1.5;
/** A hint is worth keeping mostly intact, so annealing from one starts this much cooler. */
const HINT_COOLING = 0.03;

/** A feed that a bound suggests, which may miss the floor, and that bound's λ. */
export interface Hint {
  feed: Int32Array;
  multiplier: number;
}

/**
 * Looks for better feeds by simulated annealing on `engagement + λ diversity`, from the incumbent. A hard
 * floor would block most moves; instead λ rises while the feed is under the floor and falls while it is over,
 * so the walk keeps crossing it. Good feeds only make the proof shorter: nothing here bears on its validity.
 */
export function* anneal(incumbent: Incumbent, moves: number, hint?: Hint): Steps {
  const annealer = new Annealer(
    incumbent,
    hint ?? { feed: incumbent.feed, multiplier: incumbent.scale },
    moves,
  );
  const stages = Math.ceil(moves / MOVES_PER_STAGE);
  const hottest = (HOTTEST * (hint ? HINT_COOLING : 1) * incumbent.scale) / incumbent.problem.slots;
  for (let stage = 0; stage < stages; stage += STAGES_BETWEEN_PAUSES) {
    const end = Math.min(stages, stage + STAGES_BETWEEN_PAUSES);
    for (let next = stage; next < end; next++)
      annealer.runStage(hottest * (COLDEST / HOTTEST) ** (next / stages));
    yield (end - stage) * MOVES_PER_STAGE;
  }
  if (incumbent.problem.measure.symmetric) incumbent.offer(largestShareFirst(incumbent));
}

/** The incumbent with its viewpoints renamed so that larger shares go to more relevant ones. */
function largestShareFirst({ problem, feed, byRelevance }: Incumbent): Int32Array {
  const byShare = descendingOrder(fillShares(new Float64Array(problem.viewpoints), feed, problem.weights));
  return feed.map((viewpoint) => byRelevance[byShare.indexOf(viewpoint)]);
}

class Annealer {
  private readonly random: { next(): number };
  private readonly feed: Int32Array;
  private readonly byAttention: Int32Array;
  private readonly transfers: Transfers;
  private engagement = 0;
  /** Diversity above the floor. */
  private slack = 0;
  private multiplier = 0;

  constructor(
    private readonly incumbent: Incumbent,
    start: Hint,
    seed: number,
  ) {
    const { problem } = incumbent;
    this.random = xoroshiro128plus(seed);
    this.feed = start.feed.slice();
    this.byAttention = descendingOrder(problem.attention);
    this.transfers = trackTransfers(
      problem.measure,
      fillShares(new Float64Array(problem.viewpoints), this.feed, problem.weights),
    );
    this.engagement = engagementOf(problem, this.feed);
    this.slack = flooredDiversity(problem, this.feed) - incumbent.floor;
    this.multiplier = start.multiplier;
  }

  runStage(temperature: number): void {
    for (let move = 0; move < MOVES_PER_STAGE; move++) this.tryMove(temperature);
    const { goal, scale } = this.incumbent;
    if (goal === "diversity") return;
    const steered = this.multiplier * (this.slack < 0 ? 1 + STEERING : 1 - STEERING);
    this.multiplier = Math.min(Math.max(steered, 1e-4 * scale), 1e4 * scale);
  }

  /** Gives one slot another viewpoint, or exchanges the viewpoints of two slots. */
  private tryMove(temperature: number): void {
    const { feed, byAttention, incumbent } = this;
    const { attention, weights, viewpoints, slots } = incumbent.problem;
    const place = this.below(slots);
    const slot = byAttention[place];
    const kind = this.below(4);
    // Slots of nearly equal attention make the finest exchanges.
    const partner = byAttention[kind === 0 ? (place + 1 + this.below(3)) % slots : this.below(slots)];
    const exchanges = kind < 2;
    const from = feed[slot];
    const to = kind === 3 ? this.below(viewpoints) : feed[partner];
    if (from === to) return;
    const amount = weights[slot] - (exchanges ? weights[partner] : 0);
    const gain =
      (attention[slot] - (exchanges ? attention[partner] : 0)) *
      (incumbent.relevance[to] - incumbent.relevance[from]);
    const slack = this.slack + this.transfers.change(from, to, amount);
    const benefit = gain + this.multiplier * (this.worth(slack) - this.worth(this.slack));
    if (benefit < 0 && (benefit < -16 * temperature || this.uniform() > Math.exp(benefit / temperature)))
      return;
    this.transfers.apply(from, to, amount);
    feed[slot] = to;
    if (exchanges) feed[partner] = from;
    this.engagement += gain;
    this.slack = slack;
    const value = incumbent.goal === "engagement" ? this.engagement : slack;
    if (slack >= 0 && value > incumbent.toBeat) incumbent.offer(feed);
  }

  /** The square pulls the walk back toward the floor from either side. */
  private worth(slack: number): number {
    return this.incumbent.goal === "engagement" ? slack - PULL * slack * slack : slack;
  }

  private uniform(): number {
    return (this.random.next() >>> 0) / 2 ** 32;
  }

  private below(limit: number): number {
    return (this.uniform() * limit) | 0;
  }
}
