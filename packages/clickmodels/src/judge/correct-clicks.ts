import { checkOptionNames, type Refusal } from "@feedaudit/contract";
import { checkNumber } from "../input/checks";
import { COLUMNS, type Columns } from "../input/rows";
import { deepestOf, LOOK_SOURCES, type LookSource, rankTablesOf } from "./exposure";
import { lookUnderCurve, lookUnderModel } from "./row-looks";

/** An entry for each row, in the order given. */
export interface CorrectedClicks {
  status: "ok";
  /** The row's expected looks, given the items above it. */
  looks: Float64Array;
  /** What a click on the row counts for: `1 / looks`, up to `maxWeight`. It is 0 at a rank with no exposure. */
  weights: Float64Array;
  /** `(click − offset) × weight`, whose mean is the item's relevance. Under trust it can be below 0. */
  labels: Float64Array;
  clippedRows: number;
}

/** Each row's click with position taken out, for training a ranker. Call it on each batch of whole feeds. */
export function correctClicks(
  input: LookSource & Omit<Columns, "items"> & Partial<Pick<Columns, "items">> & { maxWeight?: number },
): CorrectedClicks | Refusal {
  checkOptionNames(input, [...LOOK_SOURCES, ...COLUMNS, "maxWeight"]);
  const { model, clicks } = input;
  const tables = rankTablesOf(input, deepestOf(input.ranks));
  const maxWeight = checkNumber("maxWeight", input.maxWeight ?? 100, 1, Infinity);
  if (tables.refusal) return tables.refusal;
  // Looks given the clicks above are 0 once a budget is spent, and no weight makes up for those rows.
  const columns = input as Columns;
  const { looks, offsets } = model
    ? lookUnderModel(model, columns, "items")
    : lookUnderCurve(tables, columns);
  const weights = new Float64Array(looks.length);
  const labels = new Float64Array(looks.length);
  let clippedRows = 0;
  for (let row = 0; row < looks.length; row++) {
    if (looks[row] === 0) continue;
    if (looks[row] * maxWeight < 1) clippedRows++;
    weights[row] = Math.min(maxWeight, 1 / looks[row]);
    labels[row] = (Number(clicks[row]) - offsets[row]) * weights[row];
  }
  return { status: "ok", looks, weights, labels, clippedRows };
}
