import { checkOptionNames } from "@feedaudit/contract";
import { checkNumber } from "../input/checks";
import { COLUMNS, type Columns } from "../input/rows";
import { estimateOf } from "../intervals";
import { type ClickModel, checkModel } from "../model";
import { FitState } from "./fit-state";
import { doubtSlope } from "./fit-terms";
import { readTrainingLog } from "./training-log";

/**
 * The same model, with more doubt about how fast looks fall with rank. `error` is a standard error for what the fit
 * cannot see, such as a ranker that knows each reader. It carries into every judgment and value.
 */
export function widenFall(input: { model: ClickModel; error: number }): ClickModel {
  checkOptionNames(input, ["model", "error"]);
  const model = checkModel(input.model);
  const error = checkNumber("error", input.error, 0, 100);
  const { behaviour, looksByRank, fitted } = model;
  const { estimate, standardError } = behaviour.fallWithRank;
  return {
    ...model,
    behaviour: { ...behaviour, fallWithRank: estimateOf(estimate, Math.hypot(standardError, error)) },
    looksByRank: looksByRank.map((each) => ({
      ...each,
      logError: Math.hypot(each.logError, error * Math.log(each.rank)),
    })),
    fitted: { ...fitted, covariance: doubtSlope(fitted.covariance, error ** 2) },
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
