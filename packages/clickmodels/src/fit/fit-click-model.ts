import { type Assumption, checkOptionNames, refuse } from "@feedaudit/contract";
import { checkChoice } from "../input/checks";
import { COLUMNS, type Columns } from "../input/rows";
import { estimateOf } from "../intervals";
import type { ClickModel } from "../model";
import { MODELS, type ModelName, TERMS } from "../readers/terms";
import { behaviourOf, fallWithRank, looksByRank, movement } from "./behaviour";
import { byScore, choose, leadOf } from "./compare";
import { allowForDropped, fallsAfterClick, levelOf } from "./dropped-feeds";
import { FitState } from "./fit-state";
import { doubtSlope } from "./fit-terms";
import { Scoring } from "./scoring";
import { fitCandidates } from "./search";
import { readTrainingLog, type TrainingLog } from "./training-log";

export interface FitOptions {
  /** By default, the simplest model that no other clearly beats on held-out feeds. */
  model?: ModelName;
  /** Whether some readers click more than others. By default, held-out feeds decide. */
  unequalReaders?: boolean;
  /** Whether feeds without a click were left out of the log. By default, true if it has none, and 30 with just one. */
  onlyClickedFeeds?: boolean;
  /** Whether to test if only some of those were left out. By default, where no `model` is named and clicks fall after a click. */
  findDroppedFeeds?: boolean;
}

const SWITCHES = ["unequalReaders", "onlyClickedFeeds", "findDroppedFeeds"] as const;

const ENOUGH_CLICKS = 30;
/** With less, the fall with rank has a standard error above 0.5, which spans every kind of feed. */
const ENOUGH_MOVEMENT = 4;

/** Without the unclicked feeds, readers who stop can pass for a steeper fall, by about this standard error. */
const UNKNOWN_STOPPING = 0.2;

const READERS: Assumption = {
  code: "reader-model",
  message:
    "Readers go down a feed in order, as the fitted model describes, and an item has the same appeal wherever and to whomever the ranker serves it.",
};
const ONLY_CLICKED: Assumption = {
  code: "only-clicked-feeds",
  message:
    "The log lacks some or all of the feeds without a click. It shows well how items compare, and poorly how likely a click is at all.",
};

function refusalFor({ totals }: TrainingLog, information: number): ClickModel["refusal"] {
  if (totals.clicks < ENOUGH_CLICKS) {
    const message = `The log has ${totals.clicks} clicks, and a model of its readers needs ${ENOUGH_CLICKS}. A longer log would answer.`;
    return refuse("too-little-data", message);
  }
  if (information >= ENOUGH_MOVEMENT) return undefined;
  return refuse(
    "not-identifiable",
    "Items hardly ever change rank, so position cannot be told from appeal. Serve some items at several ranks, or give an exposure curve.",
  );
}

/**
 * Fits how readers go down a feed, and how much each item appeals. No order of rows or feeds changes the result.
 * Its position model is no substitute for the fit in `offpolicy`, which needs only counts, of a whole log of any size,
 * and assumes nothing of appeals; this needs the rows of each feed, and a prior, to predict each click from those above.
 */
export function fitClickModel(input: Columns & FitOptions): ClickModel {
  checkOptionNames(input, [...COLUMNS, "model", ...SWITCHES]);
  checkChoice("model", input.model, Object.keys(MODELS));
  for (const name of SWITCHES) checkChoice(name, input[name], [true, false]);
  const log = readTrainingLog(input, input.onlyClickedFeeds);
  const { totals, lastRank, onlyClickedFeeds } = log;
  const state = new FitState(log);
  const scoring = new Scoring(state);
  const candidates = fitCandidates(scoring, input.model, input.unequalReaders);
  const { chosen: best, rivals } = choose(candidates, log);
  const mayLackFeeds =
    input.findDroppedFeeds ?? (!input.model && best.name !== "position" && fallsAfterClick(best, log));
  const chosen = mayLackFeeds && !onlyClickedFeeds ? allowForDropped(best, scoring) : best;
  const { name, unequalReaders, terms, names, prior, converged } = chosen;

  // The shape of the prior can seem to tell position from appeal where no item moves, so that is given no credit.
  const information = movement(state.start(chosen));
  const floor = 1 / (information + TERMS.slope.spread ** -2);
  const shortfall = Math.max(0, floor - fallWithRank(chosen, log).standardError ** 2);
  chosen.covariance = doubtSlope(chosen.covariance, shortfall);
  if (onlyClickedFeeds) chosen.covariance = doubtSlope(chosen.covariance, UNKNOWN_STOPPING ** 2);
  const refusal = refusalFor(log, information);
  return {
    name,
    unequalReaders,
    onlyClickedFeeds,
    size: { ...totals, lastRank },
    behaviour: behaviourOf(chosen, log),
    looksByRank: looksByRank(chosen, scoring),
    comparison: byScore(candidates).map((candidate) => {
      const { lead, error } = leadOf(candidate, best, log);
      return {
        name: candidate.name,
        unequalReaders: candidate.unequalReaders,
        logLikelihood: candidate.score / totals.rows,
        difference: estimateOf(lead / totals.rows, error / totals.rows),
      };
    }),
    ...(refusal && { refusal }),
    assumptions: terms.dropped > 0 ? [READERS, ONLY_CLICKED] : [READERS],
    converged,
    fitted: {
      terms,
      names,
      covariance: chosen.covariance,
      rivals: rivals.map((rival) => rival.terms),
      prior,
      ...(terms.dropped > 0 && { level: levelOf(state) }),
      ...state.itemAppeals(),
    },
  };
}
