import { type Refusal, refuse } from "@feedaudit/contract";
import type { CompanySums, CovariateSums } from "../company/sums";
import { gammaZ, upperQuantile } from "../normal";

/** A test of one thing that would make the plain estimate of severity wrong. */
export interface FlawCheck {
  status: "ok";
  verdict: "passed" | "found";
  z: number;
  /** After a pass: how far severity could still be off for this reason. Null when the log sets no limit. */
  couldMiss?: number | null;
}

/** Whether the items around a row predict its click. `z` is for their standing, positive under personalisation. */
export interface CompanyCheck extends FlawCheck {
  /** The same for how typical they are of the row's item. Null where no pair of items recurs enough. */
  typicalityZ: number | null;
}

export type Untested = Refusal<"too-little-data">;

/** Seven checks, and the typicality of company, share `alpha`. Most can fire on either side. */
const TAILS = 14;
/** With fewer clicks to compare, a sum over them is too far from normal. */
const MIN_CLICKS = 30;
/** A huge log makes anything significant. These are the least bias in severity, and change in clicks, worth acting on. */
const MATERIAL_BIAS = 0.03;
const MATERIAL_CHANGE = 0.005;
/** A one-sided 97.5% limit. */
const UPPER_LIMIT = 1.96;
const LEANING_Z = 1;

/** The |z| at which a check fires, so that together they disturb at most `alpha` of sound logs. 0.05 gives 2.69. */
export function criticalZ(alpha: number): number {
  return upperQuantile(alpha / TAILS);
}

const TOO_FEW_REPEATS: Untested = refuse(
  "too-little-data",
  "Too few clicked items were served again at the same rank, in other company.",
);

/** The standard error of `excess`: the largest of those that take rows, feeds or items as independent. */
function errorOf(sums: CovariateSums): number {
  const { excess, variance, excessSquares, excessVariances, varianceSquares, feedSquares } = sums;
  const slope = excess / variance;
  const betweenItems = excessSquares - 2 * slope * excessVariances + slope ** 2 * varianceSquares;
  return Math.sqrt(Math.max(variance, feedSquares, betweenItems));
}

function zOf(sums: CovariateSums): number | null {
  return sums.clicks < MIN_CLICKS ? null : sums.excess / errorOf(sums);
}

/**
 * A covariate that bears on clicks directly. Leaving it out adds to severity its effect times its slope on log rank.
 * With `side`, only an effect of that sign counts.
 */
export function checkCovariate(
  sums: CovariateSums,
  options: { rankSpread: number; critical: number; side?: 1 | -1 },
): FlawCheck | Untested {
  const { rankSpread, critical, side } = options;
  const z = zOf(sums);
  if (z === null || rankSpread === 0) return TOO_FEW_REPEATS;
  const biasPerZ = Math.abs(((errorOf(sums) / sums.variance) * sums.drift) / rankSpread);
  const strength = side ? side * z : Math.abs(z);
  if (strength > critical && strength * biasPerZ >= MATERIAL_BIAS)
    return { status: "ok", verdict: "found", z };
  return { status: "ok", verdict: "passed", z, couldMiss: (Math.max(0, strength) + UPPER_LIMIT) * biasPerZ };
}

/** Whether a covariate clearly predicts clicks, and by more than a huge log would show of any trifle. */
export function changesClicks(sums: CovariateSums, critical: number): boolean {
  return Math.abs(zOf(sums) ?? 0) > Math.max(critical, MATERIAL_CHANGE * Math.sqrt(sums.clicks));
}

/** It gives no `couldMiss`: company shows only part of what the ranker knew, so sizing the bias takes a fit of severity. */
function checkCompany({ neighbours, typicality }: CompanySums, critical: number): CompanyCheck | Untested {
  const [z, typicalityZ] = [zOf(neighbours), zOf(typicality)];
  if (z === null) return TOO_FEW_REPEATS;
  const found = changesClicks(neighbours, critical) || changesClicks(typicality, critical);
  return { status: "ok", verdict: found ? "found" : "passed", z, typicalityZ };
}

export function checkContext(
  { context, clicks, rankSpread }: Pick<CompanySums, "context" | "clicks" | "rankSpread">,
  critical: number,
): FlawCheck | Untested {
  const { statistic, mean, variance, sensitivity } = context;
  if (mean < 1 || rankSpread === 0) {
    return refuse("too-little-data", "No item recurs at one rank in several recurring sets of items.");
  }
  const z = gammaZ(statistic, mean, variance);
  // Rank could at worst follow all of the spread between sets.
  const worstBias = (excess: number): number =>
    Math.sqrt((Math.max(0, excess) * clicks) / sensitivity / rankSpread);
  if (z > critical && worstBias(statistic - mean) >= MATERIAL_BIAS)
    return { status: "ok", verdict: "found", z };
  const couldMiss = worstBias(Math.max(0, statistic - mean) + UPPER_LIMIT * Math.sqrt(variance));
  return { status: "ok", verdict: "passed", z, couldMiss };
}

/** The checks on what else a row's feed served. */
export interface CompanyChecks<Unrun = Untested> {
  /** Does the ranker know something that the item id leaves out? */
  company: CompanyCheck | Untested | Unrun;
  /** Do appealing rows use up clicks that those below would get? */
  appealAbove: FlawCheck | Untested | Unrun;
  /** Is an item's appeal different in each recurring set of items? */
  context: FlawCheck | Untested | Unrun;
}

/**
 * The verdicts on what `sumCompany` found. `checkLog` gives the same for a tally that holds it. `clickLimit` is that of
 * its `clickFilter`, and is itself a sign of a budget, so the check on one then needs only to lean the same way.
 */
export function checkCompanySums(
  sums: CompanySums,
  alpha: number = 0.05,
  clickLimit?: number,
): CompanyChecks {
  const critical = criticalZ(alpha);
  const ofBudget = clickLimit === undefined ? critical : Math.min(critical, LEANING_Z);
  return {
    company: checkCompany(sums, critical),
    appealAbove: checkCovariate(sums.appealAbove, {
      rankSpread: sums.rankSpread,
      critical: ofBudget,
      side: -1,
    }),
    context: checkContext(sums, critical),
  };
}
