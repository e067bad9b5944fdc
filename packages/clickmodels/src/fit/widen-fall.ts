import { checkOptionNames } from "@feedaudit/contract";
import { estimateOf } from "../algebra";
import { checkNumber } from "../judge/exposure";
import { type ClickModel, checkModel } from "../model";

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
  const covariance = fitted.covariance.map((row) => [...row]);
  // The first term is the slope of the whole curve.
  covariance[0][0] += error ** 2;
  return {
    ...model,
    behaviour: { ...behaviour, fallWithRank: estimateOf(estimate, Math.hypot(standardError, error)) },
    looksByRank: looksByRank.map((each) => ({
      ...each,
      logError: Math.hypot(each.logError, error * Math.log(each.rank)),
    })),
    fitted: { ...fitted, covariance },
  };
}
