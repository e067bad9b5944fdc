import { refuse } from "@feedaudit/contract";
import { checkSwaps, type FeedSample, measureReaders, type Survey, tallyLog } from "@feedaudit/logs";
import { auditPositionBias, type PositionBias } from "@feedaudit/offpolicy";
import { type CheckedRows, checkRows, type FitInput } from "./check-rows";

/** One estimate of position bias, the checks behind it, and how its rows were treated first. */
interface Attempt extends Pick<CheckedRows, "flaws" | "steps"> {
  bias: PositionBias;
}

function attemptWithRows(given: FeedSample, input: FitInput, refine: boolean): Attempt {
  const { sample, conditioned, company, flaws, steps } = checkRows(given, input, refine);
  // Splitting by context corrects for it. The result still says that it was found, but the fit must not refuse for it.
  const context = steps.includes("context") ? input.checks.flaws.context : flaws.context;
  const bias = auditPositionBias({
    ...input,
    checks: { ...input.checks, flaws: { ...flaws, context } },
    company,
    conditioned,
    refinedCells: sample === given ? input.refinedCells : tallyLog(sample).cells,
    readers: measureReaders(sample),
  });
  return { bias, flaws, steps };
}

/** Splitting by score or period can leave items no change of rank. The whole items may then be corrected by their rivals. */
function attemptObserved(sample: FeedSample, input: FitInput): Attempt {
  const refined = attemptWithRows(sample, input, !input.randomised && input.method !== "log-ols");
  const { severity } = refined.bias;
  const isSplit = refined.steps.includes("score") || refined.steps.includes("time");
  if (!isSplit || severity.status === "ok" || severity.reason !== "rank-confounded") return refined;
  const whole = attemptWithRows(sample, input, false);
  return whole.bias.correction === "rivals"
    ? { ...whole, flaws: { ...refined.flaws, ...whole.flaws } }
    : refined;
}

const SIGNS = {
  items: "some items move up, or down, more often than chance allows",
  scores: "which way a row moves follows its score",
  feeds: "feeds with a swap are clicked differently even in the rows that stayed",
};

/** Rows of one planned rank are pooled, whatever their item. That hides trust, so a fit by item looks for it first. */
function attemptSwapped({ sample, plannedCells }: Survey, input: FitInput): Attempt {
  const pooled = { ...input, refinedCells: plannedCells, swapped: "pooled" as const };
  const { plannedRanks } = sample ?? {};
  if (!sample || !plannedRanks)
    return { bias: auditPositionBias(pooled), flaws: input.checks.flaws, steps: ["swaps"] };
  const swaps = checkSwaps({ ...sample, plannedRanks }, input.alpha);
  if (swaps.status === "ok" && swaps.verdict === "found" && !input.force) {
    const refusal = refuse(
      "swaps-not-random",
      `The swaps do not look random: ${SIGNS[swaps.strongest]}. Choose each swap from the request's id alone, after every other rule, and log the rank just before it.`,
    );
    return {
      bias: { severity: refusal, exposure: refusal },
      flaws: { ...input.checks.flaws, swaps },
      steps: [],
    };
  }
  const byItem = attemptWithRows(sample, { ...input, swapped: "by-item" }, true);
  const slopeByAppeal = byItem.bias.flaws?.slopeByAppeal;
  const isTrusted =
    slopeByAppeal?.status === "ok" && slopeByAppeal.verdict === "found" && slopeByAppeal.z > 0;
  const byPlan = { ...sample, items: Uint32Array.from(plannedRanks) };
  const checks = { ...input.checks, flaws: { ...byItem.flaws, slopeByAppeal } };
  const { bias, steps } = isTrusted ? byItem : attemptWithRows(byPlan, { ...pooled, checks }, false);
  return {
    bias: { ...bias, flaws: byItem.bias.flaws },
    flaws: { ...byItem.flaws, swaps },
    steps: [...steps, "swaps"],
  };
}

/** Position bias by the best route that the survey allows. */
export function attempt(survey: Survey, input: FitInput): Attempt {
  const { company } = input.checks.flaws;
  const isUnordered = company.status === "refused" && company.reason === "order-not-established";
  if (survey.plannedCells) return attemptSwapped(survey, input);
  if (survey.sample && !isUnordered) return attemptObserved(survey.sample, input);
  return {
    bias: auditPositionBias({
      ...input,
      company: survey.tally.company,
      readers: survey.sample ? measureReaders(survey.sample) : survey.tally.company?.readers,
    }),
    flaws: input.checks.flaws,
    steps: [],
  };
}
