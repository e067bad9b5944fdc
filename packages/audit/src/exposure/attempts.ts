import { refuse } from "@feedaudit/contract";
import { checkSwaps, type FeedSample, type Survey, tallyLog } from "@feedaudit/logs";
import { auditPositionBias, type PositionBias } from "@feedaudit/offpolicy";
import { type Basis, type CheckedRows, checkRows } from "./check-rows";

/** One estimate of position bias, the checks behind it, and how its rows were treated first. */
interface Attempt extends Pick<CheckedRows, "flaws" | "steps"> {
  bias: PositionBias;
}

function attemptWithRows(given: FeedSample, basis: Basis, refine: boolean): Attempt {
  const { sample, conditioned, company, flaws, steps } = checkRows(given, basis, refine);
  const { readers } = sample;
  // A context that was found and split by is the user's news, and no longer the estimator's concern.
  const context = steps.includes("context") ? basis.checks.flaws.context : flaws.context;
  const bias = auditPositionBias({
    ...basis,
    checks: { ...basis.checks, flaws: { ...flaws, context } },
    company,
    conditioned,
    refinedCells: sample === given ? basis.refinedCells : tallyLog(sample).cells,
    readFeeds: readers && { ...sample, readers },
  });
  return { bias, flaws, steps };
}

/** Where a score or a period leaves items no room to move, their rivals may still answer. */
function attemptObserved(sample: FeedSample, basis: Basis): Attempt {
  const refined = attemptWithRows(sample, basis, !basis.randomised && basis.method !== "log-ols");
  const { severity } = refined.bias;
  const isSplit = refined.steps.includes("score") || refined.steps.includes("time");
  if (!isSplit || severity.status === "ok" || severity.reason !== "rank-confounded") return refined;
  const whole = attemptWithRows(sample, basis, false);
  return whole.bias.correction === "rivals"
    ? { ...whole, flaws: { ...refined.flaws, ...whole.flaws } }
    : refined;
}

const SIGNS = {
  items: "some items move up, or down, more often than chance allows",
  scores: "which way a row moves follows its score",
  feeds: "feeds with a swap are clicked differently even in the rows that stayed",
};

/** A swap experiment needs no item effects. Only trust does, so items are compared first, to look for it. */
function attemptSwapped({ sample, plannedCells }: Survey, basis: Basis): Attempt {
  const pooled = { ...basis, refinedCells: plannedCells, swapped: "pooled" as const };
  const { plannedRanks } = sample ?? {};
  if (!sample || !plannedRanks)
    return { bias: auditPositionBias(pooled), flaws: basis.checks.flaws, steps: ["swaps"] };
  const swaps = checkSwaps({ ...sample, plannedRanks }, basis.alpha);
  if (swaps.status === "ok" && swaps.verdict === "found" && !basis.force) {
    const refusal = refuse(
      "swaps-not-random",
      `The swaps do not look random: ${SIGNS[swaps.strongest]}. Choose each swap from the request's id alone, after every other rule, and log the rank just before it.`,
    );
    return {
      bias: { severity: refusal, exposure: refusal },
      flaws: { ...basis.checks.flaws, swaps },
      steps: [],
    };
  }
  const byItem = attemptWithRows(sample, { ...basis, swapped: "by-item" }, true);
  const slopeByAppeal = byItem.bias.flaws?.slopeByAppeal;
  const isTrusted =
    slopeByAppeal?.status === "ok" && slopeByAppeal.verdict === "found" && slopeByAppeal.z > 0;
  const byPlan = { ...sample, items: Uint32Array.from(plannedRanks) };
  const { bias, steps } = isTrusted
    ? byItem
    : attemptWithRows(byPlan, { ...pooled, checks: { ...basis.checks, flaws: byItem.flaws } }, false);
  return {
    bias: { ...bias, flaws: byItem.bias.flaws },
    flaws: { ...byItem.flaws, swaps },
    steps: [...steps, "swaps"],
  };
}

/** Position bias by the best route that the survey allows. */
export function attempt(survey: Survey, basis: Basis): Attempt {
  const { company } = basis.checks.flaws;
  const isUnordered = company.status === "refused" && company.reason === "order-not-established";
  if (survey.plannedCells) return attemptSwapped(survey, basis);
  if (survey.sample && !isUnordered) return attemptObserved(survey.sample, basis);
  return {
    bias: auditPositionBias({
      ...basis,
      company: survey.tally.company,
      readerWidening: survey.tally.readerWidening,
    }),
    flaws: basis.checks.flaws,
    steps: [],
  };
}
