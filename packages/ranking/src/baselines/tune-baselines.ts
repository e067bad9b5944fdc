import { checkOptionNames, type Refusal, refuse } from "@feedaudit/contract";
import { checkNumber, NON_NEGATIVE } from "../arguments";
import { type FeedSummary, summarise } from "../feeds/describe-feed";
import {
  checkProblem,
  engagementOf,
  type FeedProblem,
  flooredDiversity,
  PROBLEM_OPTIONS,
  type Problem,
} from "../feeds/problem";
import { meetsFloor } from "../measures/floor";
import { type MmrOptions, mmrBuilder, REDUNDANCIES } from "./mmr";
import { popularityFeed } from "./popularity";
import { randomBuilder } from "./random";
import { roundRobinFeed } from "./round-robin";

/** The name of a baseline re-ranker. */
export type BaselineName = "mmr" | "round-robin" | "popularity" | "random";

/** The option of the baseline's own function that was tuned, and its best value. */
export interface BaselineSetting {
  name: "weight" | "cycle" | "exponent" | "rate";
  value: number;
  redundancy?: MmrOptions["redundancy"];
}

/** A baseline at its best setting, or the news that no setting meets the floor. */
export type TunedBaseline = { baseline: BaselineName } & (
  | (FeedSummary & {
      status: "ok";
      setting: BaselineSetting;
      /** `1 − engagement / reference`; null without a reference. */
      loss: number | null;
    })
  | Refusal<"floor-not-met">
);

interface Trial {
  setting: BaselineSetting;
  feed: number[];
}

const STEPS = 500;

export type TuningOptions = FeedProblem & { seed?: number; reference?: number };

/**
 * Each baseline at the setting that earns most while meeting the floor, out of 501 settings (every cycle for
 * round robin, and both redundancies for MMR). Random order is the best of 501 seeded draws at rates from 0
 * to 1, which flatters it. `reference` is the engagement to measure losses against, usually that of
 * `bestFeed`.
 */
export function tuneBaselines(options: TuningOptions): TunedBaseline[] {
  checkOptionNames(options, [...PROBLEM_OPTIONS, "seed", "reference"]);
  const problem = checkProblem(options);
  const { relevance, slots, measure } = problem;
  const { seed = 1, reference } = options;
  if (reference !== undefined) checkNumber("reference", reference, NON_NEGATIVE);
  const fractions = Array.from({ length: STEPS + 1 }, (_, step) => step / STEPS);
  const mmr = mmrBuilder(relevance, slots, measure);
  const random = randomBuilder(relevance, slots, seed);
  // From equal quotas to nearly winner-takes-all.
  const exponents = fractions.map((fraction) => 1000 ** fraction - 1);
  const trials: [BaselineName, Trial[]][] = [
    [
      "mmr",
      REDUNDANCIES.flatMap((redundancy) =>
        fractions.map((value) => ({
          setting: { name: "weight", value, redundancy },
          feed: mmr(value, redundancy),
        })),
      ),
    ],
    [
      "round-robin",
      Array.from(relevance, (_, index) => ({
        setting: { name: "cycle", value: index + 1 },
        feed: roundRobinFeed({ relevance, slots, cycle: index + 1 }),
      })),
    ],
    [
      "popularity",
      exponents.map((value) => ({
        setting: { name: "exponent", value },
        feed: popularityFeed({ relevance, slots, exponent: value }),
      })),
    ],
    ["random", fractions.map((value) => ({ setting: { name: "rate", value }, feed: random(value) }))],
  ];
  return trials.map(([baseline, tried]) => bestTrial(problem, baseline, tried, reference));
}

function bestTrial(
  problem: Problem,
  baseline: BaselineName,
  trials: Trial[],
  reference: number | undefined,
): TunedBaseline {
  const diversities = trials.map(({ feed }) => flooredDiversity(problem, feed));
  const passing = trials.filter((_, index) => meetsFloor(diversities[index], problem.floor));
  if (passing.length === 0) {
    const highest = Math.max(...diversities).toFixed(3);
    const message = `No setting of ${baseline} that was tried meets the floor of ${problem.floor}. The most diverse reaches ${highest}.`;
    return { baseline, ...refuse("floor-not-met", message) };
  }
  const { setting, feed } = passing.reduce((best, trial) =>
    engagementOf(problem, trial.feed) > engagementOf(problem, best.feed) ? trial : best,
  );
  const summary = summarise(problem, feed);
  return {
    baseline,
    status: "ok",
    setting,
    loss: reference ? 1 - summary.engagement / reference : null,
    ...summary,
  };
}
