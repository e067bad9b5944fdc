import { checkNumber, NON_NEGATIVE, type NumberRule } from "../arguments";
import { relativeGap, type StopReason } from "../feeds/outcome";

/** How far a search has come. Engagement and gap are null until a feed meets the floor. */
export interface SearchProgress {
  seconds: number;
  floor: number;
  engagement: number | null;
  upperBound: number;
  gap: number | null;
}

/** When to stop short of a proof. Whichever limit comes first applies. */
export interface SearchLimits {
  /** In seconds; 10 by default. `Infinity` removes it. */
  timeLimit?: number;
  /** In steps of search, which do not depend on the machine: a run that ends on this limit is repeatable. */
  workLimit?: number;
  /** Stop once the certified gap is at most this: 0.005 is half a percent. */
  gap?: number;
  /** Aborting stops the search, which then returns what it has. */
  signal?: AbortSignal;
  /** Called about 20 times a second. */
  onProgress?: (progress: SearchProgress) => void;
}

export const LIMIT_OPTIONS = ["timeLimit", "workLimit", "gap", "signal", "onProgress"];

/** A computation that pauses often, yielding the work it has done since its last pause. */
export type Steps<Result = void> = Generator<number, Result, void>;

const LIMIT: NumberRule = { expected: "a number, 0 or more", accepts: (value) => value >= 0 };
const MILLISECONDS_BETWEEN_BREAKS = 50;

/** Runs steps until they end or a limit is reached. It is the only part of the search that reads the clock. */
export class Budget {
  private readonly gap: number | undefined;
  private readonly timeLimit: number;
  private readonly workLimit: number;
  private readonly started = performance.now();
  private lastBreak = this.started;
  private work = 0;

  constructor(
    private readonly limits: SearchLimits,
    private readonly parent?: Budget,
  ) {
    const { timeLimit = 10, workLimit = Infinity, gap } = limits;
    this.timeLimit = checkNumber("timeLimit", timeLimit, LIMIT);
    this.workLimit = checkNumber("workLimit", workLimit, LIMIT);
    this.gap = gap === undefined ? undefined : checkNumber("gap", gap, NON_NEGATIVE);
  }

  /** A budget of one in `parts` of the time and work that are left. What it does not use stays here. */
  portion(parts: number): Budget {
    const timeLimit = Math.max(0, this.timeLimit - this.seconds()) / parts;
    const workLimit = Math.max(0, this.workLimit - this.work) / parts;
    return new Budget({ ...this.limits, timeLimit, workLimit }, this);
  }

  /** Whether a value is as close to its bound as the caller asked for. */
  accepts({ value, upperBound }: { value: number; upperBound: number }): boolean {
    return this.gap !== undefined && relativeGap(value, upperBound) <= this.gap;
  }

  /** Null when the steps ran to their end. */
  async run(steps: Steps, progress: () => Omit<SearchProgress, "seconds">): Promise<StopReason | null> {
    const root = this.parent ?? this;
    for (;;) {
      if (performance.now() - root.lastBreak >= MILLISECONDS_BETWEEN_BREAKS) {
        this.limits.onProgress?.({ seconds: root.seconds(), ...progress() });
        // Timers and signal handlers run only once the event loop gets a turn.
        await new Promise((resume) => setTimeout(resume));
        root.lastBreak = performance.now();
      }
      if (this.limits.signal?.aborted) return "signal";
      if (this.work >= this.workLimit) return "work-limit";
      if (this.seconds() >= this.timeLimit) return "time-limit";
      const step = steps.next();
      if (step.done) return null;
      this.work += step.value;
      if (this.parent) this.parent.work += step.value;
    }
  }

  private seconds(): number {
    return (performance.now() - this.started) / 1000;
  }
}

/** Runs steps until they end or have done the `allowed` work, and returns the work done. */
export function* within(allowed: number, steps: Steps): Steps<number> {
  let spent = 0;
  for (const work of steps) {
    yield work;
    spent += work;
    if (spent >= allowed) break;
  }
  return spent;
}
