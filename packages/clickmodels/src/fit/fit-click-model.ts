import { type Assumption, checkOptionNames, InputError, refuse } from "@feedaudit/contract";
import { estimateOf } from "../algebra";
import { COLUMNS, type Columns } from "../input/rows";
import { type ClickModel, checkModel } from "../model";
import { MODELS, type ModelName, TERMS } from "../readers/terms";
import { behaviourOf, fallWithRank, looksByRank, movement } from "./behaviour";
import { byScore, choose, leadOf } from "./compare";
import { allowForDropped, fallsAfterClick, levelOf } from "./dropped-feeds";
import { FitState } from "./fit-state";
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

function checkChoice(argument: string, value: unknown, choices: readonly unknown[]): void {
  if (value !== undefined && !choices.includes(value))
    throw new InputError({ argument, value, expected: `one of ${choices.join(", ")}` });
}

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

/** Fits how readers go down a feed, and how much each item appeals. No order of rows or feeds changes the result. */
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
  const { name, unequalReaders, terms, names, covariance, prior, converged } = chosen;

  // The shape of the prior can seem to tell position from appeal where no item moves, so that is given no credit.
  const information = movement(state.start(chosen));
  const floor = 1 / (information + TERMS.slope.spread ** -2);
  covariance[0][0] += Math.max(0, floor - fallWithRank(chosen, log).standardError ** 2);
  if (onlyClickedFeeds) covariance[0][0] += UNKNOWN_STOPPING ** 2;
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
      covariance,
      rivals: rivals.map((rival) => rival.terms),
      prior,
      ...(terms.dropped > 0 && { level: levelOf(state) }),
      ...state.itemAppeals(),
    },
  };
}

/** Appeals and their prior settle in this many rounds when the terms stay put. */
const SETTLING_ROUNDS = 5;

/**
 * The same readers, with appeals for other items. Where the ranker knows more than the item id, fit the readers on items
 * split by what it knows, and then give this the plain ones.
 */
export function refitAppeals(input: Columns & { model: ClickModel }): ClickModel {
  checkOptionNames(input, ["model", ...COLUMNS]);
  const model = checkModel(input.model);
  const log = readTrainingLog(input, model.onlyClickedFeeds);
  const { terms, prior } = model.fitted;
  const state = new FitState(log).start({ terms, prior });
  for (let round = 0; round < SETTLING_ROUNDS; round++) state.moveTo(terms, state.prior.coefficients, true);
  const refitted = { prior: state.prior, ...state.itemAppeals() };
  return { ...model, fitted: { ...model.fitted, ...refitted } };
}
