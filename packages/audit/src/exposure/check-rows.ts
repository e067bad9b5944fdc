import {
  type CompanySums,
  checkCompanySums,
  type FeedSample,
  type LogChecks,
  refineItems,
  sumCompany,
} from "@feedaudit/logs";
import { type AuditInput, type ConditionedClicks, conditionOnClicks } from "@feedaudit/offpolicy";
import type { Correction, RowFlaws } from "./findings";
import { keepsLogWhole } from "./options";

/** What the plain fit is given: the raw counts, their checks and the options. */
export type FitInput = AuditInput & { checks: LogChecks };

/** What a sample's rows show, and how they were treated to allow for it. */
export interface CheckedRows {
  /** The one given, unless its items were split. */
  sample: FeedSample;
  conditioned?: ConditionedClicks;
  company?: CompanySums;
  flaws: LogChecks["flaws"] & RowFlaws;
  steps: Correction[];
}

/** Each feed's clicks are taken as given, if the log holds only clicked feeds and that is enough to allow for it. */
function condition(
  sample: FeedSample,
  input: FitInput,
  scores?: Float64Array,
): ConditionedClicks | undefined {
  const { checks, length, randomised } = input;
  const isFiltered = checks.clickFilter.status === "ok" && checks.clickFilter.minClicks === 1;
  if (!isFiltered || length === "scrolled" || keepsLogWhole(input)) return undefined;
  const conditioned = conditionOnClicks({ ...sample, randomised, scores });
  return conditioned.status === "ok" ? conditioned : undefined;
}

/** With `refine`, items are split by what the ranker follows, and the other checks run on what that leaves. */
export function checkRows(given: FeedSample, input: FitInput, refine: boolean): CheckedRows {
  const { alpha, checks } = input;
  const { form, clickFilter } = checks;
  let conditioned = condition(given, input);
  const isFiltered = form.status === "refused" && form.reason === "filtered-on-clicks";
  if (isFiltered && !conditioned) return { sample: given, flaws: checks.flaws, steps: [] };

  const refined = refine
    ? refineItems({ sample: given, feedWeights: conditioned?.feedWeights, alpha })
    : undefined;
  const { sample = given, refinedBy = [] } = refined ?? {};
  let company = refined?.company;
  if (conditioned && sample !== given) {
    // A feed's weight rests on its items' appeals, and those items have just been split.
    conditioned = condition(sample, input, refinedBy.includes("score") ? sample.scores : undefined);
    company = undefined;
  }
  company ??= sumCompany({ sample, feedWeights: conditioned?.feedWeights });

  const clickLimit = clickFilter.status === "ok" ? clickFilter.clickLimit : undefined;
  const flaws = { ...checks.flaws, ...checkCompanySums(company, alpha, clickLimit), ...refined?.checks };
  if (refinedBy.length > 0 && !isFiltered) {
    // Whole items show a budget better than split ones do, and no score, time or set can imitate one.
    const { appealAbove } = checkCompanySums(sumCompany({ sample: given }), alpha, clickLimit);
    const isFound = appealAbove.status === "ok" && appealAbove.verdict === "found";
    if (isFound || flaws.appealAbove.status === "refused") flaws.appealAbove = appealAbove;
  }
  return {
    sample,
    conditioned,
    company,
    flaws,
    steps: conditioned ? ["clicked-feeds", ...refinedBy] : refinedBy,
  };
}
