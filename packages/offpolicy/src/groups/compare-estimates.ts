import { checkOptionNames, InputError, type Interval } from "@feedaudit/contract";
import { COUNT, checkNumber } from "../input/columns";
import { levelOfEach } from "../statistics/comparisons";
import { chiSquaredTail, normalCritical, normalTail } from "../statistics/distributions";
import { checkLevel, type LevelOption } from "../statistics/intervals";
import { type GroupEstimate, pool, type Sided, sidedEstimates, varianceToward } from "./pool";

export interface ComparisonInput extends LevelOption {
  /** Two or more, from separate data, each with a finite interval. */
  estimates: readonly GroupEstimate[];
  /** How many such comparisons are read together. The verdict and `p` allow for them. */
  comparisons?: number;
}

/** An estimate that is clearly above or below the rest: those that do not stand out. */
export interface StandOut {
  index: number;
  /** From the rest. The intervals of all that stand out hold together. */
  difference: { estimate: number; interval: Interval };
}

/** Whether the true values behind some estimates differ, by how much, and which. */
export interface Heterogeneity {
  verdict: "differ" | "inconclusive";
  /** At least the chance of estimates so far apart, were the true values equal. */
  p: number;
  /** The mean of the true values. */
  mean: number;
  /** Their standard deviation, with the noise of the estimates taken out. */
  spread: { estimate: number; interval: Interval };
  /** Among three or more. The clearest first. */
  standOut: StandOut[];
  /** Of exactly two: the second minus the first. */
  difference?: StandOut["difference"];
}

const HALVINGS = 50;

/** The estimate that lies most standard errors from the pool of the others. */
function farthest(estimates: readonly Sided[]): { outlier: Sided; z: number } {
  const { mean, weight } = pool(estimates);
  let found = { outlier: estimates[0], z: 0 };
  for (const outlier of estimates) {
    // An estimate pulls the pool toward itself, which takes this much off the variance of their gap.
    const z = Math.abs(outlier.estimate - mean) / Math.sqrt(varianceToward(outlier, mean) - 1 / weight);
    if (z > found.z) found = { outlier, z };
  }
  return found;
}

function gap(one: Sided, rest: readonly Sided[], critical: number, level: number): StandOut["difference"] {
  const { mean } = pool(rest);
  const estimate = one.estimate - mean;
  const margin = (own: "below" | "above", theirs: "below" | "above"): number =>
    critical * Math.sqrt(one[own] + 1 / rest.reduce((weight, other) => weight + 1 / other[theirs], 0));
  const [low, high] = [estimate - margin("below", "above"), estimate + margin("above", "below")];
  return { estimate, interval: { low, high, level } };
}

/** Sets aside the farthest estimate in turn, so that one outlier does not make all others look odd. Most must remain. */
function findStandOuts(estimates: readonly Sided[], level: number, comparisons: number): StandOut[] {
  const critical = normalCritical(levelOfEach(level, comparisons * estimates.length));
  let rest = estimates;
  const apart: Sided[] = [];
  while (rest.length > apart.length + 2) {
    const { outlier, z } = farthest(rest);
    if (z < critical) break;
    apart.push(outlier);
    rest = rest.filter((each) => each !== outlier);
  }
  return apart
    .map((each) => ({ index: each.index, difference: gap(each, rest, critical, level) }))
    .filter(({ difference: { interval } }) => interval.low > 0 || interval.high < 0);
}

/** The standard deviation between true values that is just large enough for Cochran's Q to be `plausible`. */
function spreadWhere(estimates: readonly Sided[], plausible: (misfit: number) => boolean): number {
  const fits = (spread: number): boolean => plausible(pool(estimates, spread ** 2).misfit);
  if (fits(0)) return 0;
  let high = estimates.reduce(
    (most, { estimate }) => Math.max(most, Math.abs(estimate - estimates[0].estimate)),
    0,
  );
  while (!fits(high)) high *= 2;
  for (let step = high / 2, count = 0; count < HALVINGS; step /= 2, count++)
    if (fits(high - step)) high -= step;
  return high;
}

function checkEstimates(estimates: ComparisonInput["estimates"]): void {
  if (!Array.isArray(estimates) || estimates.length < 2)
    throw new InputError({ argument: "estimates", value: estimates, expected: "a list of two or more" });
  const index = estimates.findIndex(
    (each) => ![each?.estimate, each?.interval?.low, each?.interval?.high].every(Number.isFinite),
  );
  if (index < 0) return;
  const expected = "a finite estimate and interval";
  throw new InputError({ argument: "estimates", index, value: estimates[index]?.estimate, expected });
}

/**
 * Whether groups really differ. Cochran's Q finds many small differences and the farthest group finds one large one,
 * so each test gets half the level. The spread is Paule and Mandel's, where Q equals its degrees of freedom, and its
 * interval holds the spreads at which Q is plausible. 0 ± 1.96 and 4 ± 1.96 differ, with p = 0.005.
 */
export function compareEstimates(input: ComparisonInput): Heterogeneity {
  checkOptionNames(input, ["estimates", "comparisons", "level"]);
  checkEstimates(input.estimates);
  const level = checkLevel(input.level);
  const comparisons = Math.max(1, checkNumber("comparisons", input.comparisons ?? 1, COUNT));
  const estimates = sidedEstimates(input.estimates);
  const degrees = estimates.length - 1;
  const overall = chiSquaredTail(pool(estimates).misfit, degrees);
  const { z } = farthest(estimates);
  const single = z > 0 ? 2 * normalTail(z) * estimates.length : 1;
  // With two estimates the tests are the same one.
  const p = Math.min(1, comparisons * (degrees === 1 ? overall : 2 * Math.min(overall, single)));
  const differ = p < 1 - level;
  const spread = spreadWhere(estimates, (misfit) => misfit <= degrees);
  const low = spreadWhere(estimates, (misfit) => chiSquaredTail(misfit, degrees) >= (1 - level) / 2);
  // Estimates closer than chance allows mean cautious intervals, and are no proof that there is no spread.
  const caution = Math.min(1, pool(estimates).misfit / degrees) || 1;
  const high = spreadWhere(
    estimates,
    (misfit) => chiSquaredTail(misfit / caution, degrees) >= (1 + level) / 2,
  );
  return {
    verdict: differ ? "differ" : "inconclusive",
    p,
    mean: pool(estimates, spread ** 2).mean,
    spread: { estimate: spread, interval: { low, high, level } },
    standOut: differ ? findStandOuts(estimates, level, comparisons) : [],
    ...(degrees === 1 && {
      difference: gap(estimates[1], [estimates[0]], normalCritical(levelOfEach(level, comparisons)), level),
    }),
  };
}
