import { zeros } from "../algebra";
import { IdIndex, type Ids } from "../input/ids";
import { type Rows, toPlaces } from "../input/rows";
import type { ClickModel } from "../model";
import { PLACINGS } from "./evidence";
import { featuresOf } from "./features";
import { priorMeans } from "./prior";

interface LookUp {
  index: IdIndex;
  appeals: Float64Array;
  byRank: Float64Array;
}

/** A model is plain data, so its index is built on first use and kept beside it. */
const lookUps = new WeakMap<ClickModel["fitted"], LookUp>();

function lookUpOf({ fitted, size }: ClickModel): LookUp {
  const index = new IdIndex();
  index.number("model", fitted.items);
  const byRank = priorMeans(
    fitted.prior.coefficients,
    featuresOf(zeros(PLACINGS, size.lastRank), size.lastRank),
  );
  return { index, appeals: new Float64Array(fitted.appeals), byRank };
}

/** Each place's appeal. An item that the model has not seen gets the prior of one served once, at this rank. */
export function appealsOf(model: ClickModel, items: Ids, { ranks, order }: Rows): Float64Array {
  const lookUp = lookUps.get(model.fitted) ?? lookUpOf(model);
  lookUps.set(model.fitted, lookUp);
  const { index, appeals, byRank } = lookUp;
  const numbers = toPlaces(index.number("items", items, true), order);
  const found = new Float64Array(numbers.length);
  for (let place = 0; place < found.length; place++)
    found[place] =
      numbers[place] < 0 ? byRank[Math.min(ranks[place], byRank.length) - 1] : appeals[numbers[place]];
  return found;
}
