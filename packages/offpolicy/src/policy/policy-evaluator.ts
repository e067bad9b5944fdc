import { checkOptionNames } from "@feedaudit/contract";
import { COUNT, checkNumber, POSITIVE, POSITIVE_COUNT, readColumn, readParts } from "../input/columns";
import { COUNTED_ROW_NAMES, checkChoice, checkSameOptions } from "../input/options";
import { checkLevel, type LevelOption } from "../statistics/intervals";
import { type ModelledRows, type PolicyRefusal, type Rewards, readRewards, readTarget } from "./logged-rows";
import { type PolicyEvaluation, TargetSums } from "./target-sums";

export interface PolicyEvaluatorOptions<Target extends "uniform" | undefined = "uniform" | undefined> {
  /** Where clipped IPS cuts the weights. 10 by default. */
  cap?: number;
  /** Evaluates a uniform choice among items, whose number `finish` takes, in place of `targetPropensities`. */
  target?: Target;
  /** Reads `predictions` and `targetValues` too, adds the doubly robust estimates, and uses them where they narrow the difference. */
  modelled?: boolean;
}

export type Settings = { cap: number; modelled: boolean };

export function readSettings({ cap, modelled = false }: PolicyEvaluatorOptions): Settings {
  checkChoice("modelled", modelled, [true, false]);
  return { cap: checkNumber("cap", cap ?? 10, POSITIVE), modelled };
}

/** Only a uniform target goes without its propensities. */
export type Propensities<Target = undefined> = {
  loggingPropensities: ArrayLike<number>;
  targetPropensities?: ArrayLike<number>;
} & ("uniform" extends Target ? unknown : { targetPropensities: ArrayLike<number> });

/** Cells that each hold some clicked and some unclicked impressions at one propensity. */
export interface ClickCells {
  impressions: ArrayLike<number>;
  clicks: ArrayLike<number>;
}

const MAX_ITEMS = 2 ** 30;
const ITEMS = { ...POSITIVE_COUNT, max: MAX_ITEMS, expected: "the number of distinct items" };

/** A target's estimates and its verdict, from one pass over batches, in memory that does not grow with the rows. */
export class PolicyEvaluator<Target extends "uniform" | undefined = undefined> {
  private readonly settings: Settings & { uniform: boolean };
  private readonly sums: TargetSums;

  constructor(options: PolicyEvaluatorOptions<Target> = {}) {
    checkOptionNames(options, ["cap", "target", "modelled"]);
    checkChoice("target", options.target, ["uniform"]);
    this.settings = { ...readSettings(options), uniform: options.target === "uniform" };
    this.sums = new TargetSums(this.settings.cap, this.settings.uniform ? MAX_ITEMS : 1);
  }

  /** Adds rows, or weighted cells. A batch that throws changes nothing. */
  add(
    batch: Rewards & Propensities<Target> & Partial<Pick<ModelledRows, "predictions" | "targetValues">>,
  ): this {
    checkOptionNames(batch, COUNTED_ROW_NAMES);
    const { uniform, modelled } = this.settings;
    const rows = readRewards(batch);
    const targetPropensities = uniform
      ? new Float64Array(rows.rewards.length).fill(1)
      : batch.targetPropensities;
    this.sums.add(readTarget(rows, { ...batch, targetPropensities }, modelled));
    return this;
  }

  addClickCells(cells: ClickCells & Propensities<Target>): this {
    checkOptionNames(cells, ["impressions", "clicks", "loggingPropensities", "targetPropensities"]);
    const { loggingPropensities, targetPropensities } = cells;
    const propensities = { loggingPropensities, targetPropensities } as Propensities<Target>;
    const impressions = readColumn("impressions", cells.impressions, COUNT);
    const clicks = readParts("clicks", cells.clicks, impressions);
    const unclicked = impressions.map((all, cell) => all - clicks[cell]);
    this.add({ ...propensities, rewards: clicks.map(() => 1), counts: clicks });
    return this.add({ ...propensities, rewards: clicks.map(() => 0), counts: unclicked });
  }

  /** Adds what another evaluator with the same options has seen. It may be a `structuredClone`, as a worker sends. */
  merge(other: PolicyEvaluator<Target>): this {
    checkSameOptions(this.settings, other?.settings, "PolicyEvaluator");
    this.sums.merge(other.sums);
    return this;
  }

  /** The estimates so far. A uniform target needs `items`, the number of items it chooses among. */
  finish(input: { items?: number } & LevelOption = {}): PolicyEvaluation | PolicyRefusal {
    checkOptionNames(input, ["items", "level"]);
    const level = checkLevel(input.level);
    // A log with no rows has no items to count.
    const needsItems = this.settings.uniform && this.sums.units > 1;
    const divisor = needsItems ? checkNumber("items", input.items as number, ITEMS) : 1;
    return this.sums.finish(divisor, { level, comparisons: 1 });
  }
}
