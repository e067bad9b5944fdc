import {
  type ClickModel,
  type Columns,
  fitClickModel,
  predictClicks,
  refitAppeals,
  widenFall,
} from "@feedaudit/clickmodels";
import { type Assumption, type Refusal, refuse } from "@feedaudit/contract";
import {
  type CompanyOptions,
  checkCompanySums,
  type FeedSample,
  FeedSampler,
  refineItems,
  sumCompany,
} from "@feedaudit/logs";
import { explainCorrections } from "./explain";
import type { CheckedBias, Correction } from "./findings";
import type { BiasOptions } from "./options";
import { DEPENDENT, needsReaders } from "./reader-gates";

/** A model of a log's readers that has passed the gates. Its item numbers are those of the survey's batches. */
export interface FittedReaders {
  status: "ok";
  model: ClickModel;
  /** The model's own, and those from what was done to the rows. */
  assumptions: Assumption[];
}

export interface CheckedReaders {
  readers: FittedReaders | Refusal;
  /** The checks on the ranker again, now allowing for the readers, who would otherwise set them off. */
  flaws?: Pick<CheckedBias["flaws"], "score" | "time" | "company" | "context">;
  corrections?: Correction[];
}

/** Readers are well measured on this many rows, and a fit takes time in proportion. */
const FIT_ROWS = 2 ** 18;

/**
 * A ranker that knows each reader steepens the fall with rank long before its check fires. On simulated tastes, each
 * unit of the check's `z` came with a bias of about twice `ERRORS_PER_Z` standard errors, so a hint widens the intervals
 * by that. The cap is for logs whose errors are large already.
 */
const HINT_Z = 1;
const ERRORS_PER_Z = 1.8;
const MOST_HIDDEN_FALL = 0.2;

const CONFOUNDED = refuse(
  "rank-confounded",
  `${DEPENDENT}, and the ranker also follows something that the item id leaves out, such as a taste, a query or the time. No model of readers can tell the two apart. Add that to \`item\`, log the ranker's score, or serve some feeds in random order and use those alone.`,
);

const WEAK_CONFOUNDING: Assumption = {
  code: "rank-unconfounded",
  message:
    "The ranker follows nothing that the item id leaves out, such as a taste. The check on that passed, but it can miss a weak case, which would overstate position bias and the gain from a better order.",
};

function columnsOf({ feedOffsets, items, ranks, clicks }: FeedSample): Columns {
  return { feedOffsets, items, ranks, clicks };
}

function fewerFeeds(sample: FeedSample): Columns {
  const sampler = new FeedSampler();
  sampler.add(sample, FIT_ROWS);
  return columnsOf(sampler.finish(FIT_ROWS) ?? sample);
}

/** The rows with the model's chances. Weights of 1 tell the checks that click-free feeds are missing, so that rows compete. */
function givenReaders(sample: FeedSample, model: ClickModel): CompanyOptions {
  const lacksFeeds = model.onlyClickedFeeds || model.behaviour.droppedFeeds !== undefined;
  const feedWeights = lacksFeeds ? new Uint8Array(sample.feedOffsets.length - 1).fill(1) : undefined;
  return { sample, feedWeights, chances: predictClicks({ model, ...columnsOf(sample) }) };
}

/** Fits the readers, then checks the ranker given them. Items that differ by score, time or set are split, and fitted again. */
export function fitReaders(
  whole: FeedSample,
  checked: Pick<CheckedBias, "corrections" | "severity">,
  { alpha, randomised }: BiasOptions,
): CheckedReaders {
  const sample = { ...whole, plannedRanks: undefined };
  const made = checked.corrections.filter((name) => name === "crawlers" || name === "clicked-feeds");
  const onlyClickedFeeds = made.includes("clicked-feeds");
  const fit = (feeds: FeedSample): ClickModel => {
    const input = { ...fewerFeeds(feeds), findDroppedFeeds: true, onlyClickedFeeds };
    const model = fitClickModel(input);
    // Without the unclicked feeds a simpler model scores nearly as well, but the checks have seen readers stop.
    const missesStops = onlyClickedFeeds && needsReaders(checked) && !model.behaviour.stopAfterClick;
    return missesStops ? fitClickModel({ ...input, model: "dcm" }) : model;
  };
  const accept = (model: ClickModel, corrections: Correction[]): FittedReaders => {
    const assumptions = [...model.assumptions, ...(randomised ? [] : [WEAK_CONFOUNDING])];
    return explainCorrections<FittedReaders>({ status: "ok", model, assumptions }, corrections);
  };
  let model = fit(sample);
  if (model.refusal || randomised) return { readers: model.refusal ?? accept(model, made) };

  const refined = refineItems({ ...givenReaders(sample, model), alpha });
  const isSplit = refined.refinedBy.length > 0;
  if (isSplit) model = fit(refined.sample);
  const sums = isSplit ? sumCompany(givenReaders(refined.sample, model)) : refined.company;
  const { company, context } = checkCompanySums(sums, alpha);
  const flaws = { company, context, ...refined.checks };
  const corrections = [...made, ...refined.refinedBy];
  if (model.refusal || [company, context].some((check) => check.status === "ok" && check.verdict === "found"))
    return { readers: CONFOUNDED, flaws, corrections };
  if (isSplit) model = refitAppeals({ model, ...fewerFeeds(sample) });
  if (company.status === "ok" && company.z > HINT_Z) {
    const error = ERRORS_PER_Z * company.z * model.behaviour.fallWithRank.standardError;
    model = widenFall({ model, error: Math.min(error, MOST_HIDDEN_FALL) });
  }
  return { readers: accept(model, corrections), flaws, corrections };
}
