import { checkOptionNames, type Estimate } from "@feedaudit/contract";
import { COUNTED_ROW_NAMES, checkSameOptions } from "../input/options";
import { checkOneForEach, checkTargetNames, pairsOf, type Verdict } from "../statistics/comparisons";
import { checkLevel, type LevelOption } from "../statistics/intervals";
import { type DifferenceEstimator, narrowestDifference } from "./difference";
import { type PolicyRefusal, type Rewards, readRewards, readTarget } from "./logged-rows";
import { Pairing } from "./pairing";
import { type PolicyEvaluatorOptions, readSettings, type Settings } from "./policy-evaluator";
import type { Sums } from "./sums";
import { type PolicyEvaluation, TargetSums } from "./target-sums";

export interface PolicyComparisonOptions extends Omit<PolicyEvaluatorOptions, "target"> {
  /** A name for each target policy. */
  names: readonly string[];
}

export interface ComparedRows extends Rewards {
  loggingPropensities: ArrayLike<number>;
  /** With `modelled`: one model's predictions serve all targets. */
  predictions?: ArrayLike<number>;
  /** Each target's columns, in the order of `names`. */
  targets: readonly { targetPropensities: ArrayLike<number>; targetValues?: ArrayLike<number> }[];
}

/** The value of the target named `a`, minus that of `b`. The verdict is on `a`. */
export interface TargetDifference extends Estimate {
  a: string;
  b: string;
  verdict: Verdict;
  estimator: DifferenceEstimator;
}

/** The intervals of all differences, among targets and from the logged policy, hold together at their level. */
export interface ComparedPolicies {
  status: "ok";
  targets: ((PolicyEvaluation | PolicyRefusal) & { name: string })[];
  /** For each pair of targets that were not refused. */
  differences: TargetDifference[];
}

/** Several target policies on one log, each against the logged policy and against every other. */
export class PolicyComparison {
  private readonly settings: Settings & { names: readonly string[] };
  private readonly targets: TargetSums[];
  private readonly pairs: { a: number; b: number; pairing: Pairing }[];

  constructor(options: PolicyComparisonOptions) {
    checkOptionNames(options, ["names", "cap", "modelled"]);
    const names = checkTargetNames(options.names);
    this.settings = { names, ...readSettings(options) };
    this.targets = names.map(() => new TargetSums(this.settings.cap, 1));
    this.pairs = pairsOf(names.length).map(([a, b]) => ({ a, b, pairing: new Pairing() }));
  }

  /** A batch that throws changes nothing. */
  add(batch: ComparedRows): this {
    checkOptionNames(batch, [...COUNTED_ROW_NAMES, "targets"]);
    const { names, modelled } = this.settings;
    checkOneForEach(batch.targets, names);
    const rows = readRewards(batch);
    const read = batch.targets.map((target) => {
      checkOptionNames(target, ["targetPropensities", "targetValues"]);
      return readTarget(rows, { ...batch, ...target }, modelled);
    });
    for (const [index, target] of this.targets.entries()) target.add(read[index]);
    for (const { a, b, pairing } of this.pairs) pairing.add(read[a], read[b]);
    return this;
  }

  /** Adds what another comparison with the same options has seen. It may be a `structuredClone`. */
  merge(other: PolicyComparison): this {
    checkSameOptions(this.settings, other?.settings, "PolicyComparison");
    for (const [index, target] of this.targets.entries()) target.merge(other.targets[index]);
    for (const [index, { pairing }] of this.pairs.entries()) pairing.merge(other.pairs[index].pairing);
    return this;
  }

  /** The results so far. It is a refusal only if every target is refused. */
  finish(options: LevelOption = {}): ComparedPolicies | PolicyRefusal {
    checkOptionNames(options, ["level"]);
    const { names } = this.settings;
    const family = { level: checkLevel(options.level), comparisons: names.length + this.pairs.length };
    const results = this.targets.map((target) => target.finish(1, family));
    if (results.every((result) => result.status === "refused")) return results[0];
    const differences = this.pairs
      .filter(({ a, b }) => results[a].status === "ok" && results[b].status === "ok")
      .map(({ a, b, pairing }) => {
        const [first, second] = [this.targets[a], this.targets[b]];
        const both = (withModel: boolean): [Sums, Sums] => [first.sums(withModel), second.sums(withModel)];
        const modelled = first.usesModel && second.usesModel ? both(true) : undefined;
        const { difference, ...outcome } = narrowestDifference(
          pairing,
          { plain: both(false), modelled },
          family,
        );
        return { a: names[a], b: names[b], ...difference, ...outcome };
      });
    const targets = results.map((result, index) => ({ name: names[index], ...result }));
    return { status: "ok", targets, differences };
  }
}
