import { InputError, MAX_RANK } from "@feedaudit/contract";
import { checkLength, checkWhole } from "../input/checks";
import { type Columns, toRows } from "../input/rows";
import type { ClickModel } from "../model";
import { predict } from "../predict";
import type { RankTables } from "./exposure";

/** Rows, or under a curve also counts: feeds are then not needed, and `clicks` may be as many as `impressions`. */
export interface CountedColumns extends Columns {
  impressions?: ArrayLike<number>;
}

/** For each of the caller's rows, such that one impression's chance of a click is `looks × relevance + offset`. */
export interface RowLooks {
  looks: Float64Array;
  offsets: Float64Array;
}

export function lookUnderModel(
  model: ClickModel,
  columns: CountedColumns,
  given: "clicks" | "items",
): RowLooks {
  if (columns.impressions !== undefined) {
    const expected = "none, since a reader model needs the rows of each feed";
    throw new InputError({ argument: "impressions", value: columns.impressions, expected });
  }
  const { rows, appeals, chances, looks } = predict(model, columns, given);
  if (model.fitted.terms.trust === 0) chances.fill(0);
  else for (let place = 0; place < chances.length; place++) chances[place] -= looks[place] * appeals[place];
  return { looks: toRows(looks, rows.order), offsets: toRows(chances, rows.order) };
}

export function lookUnderCurve(tables: RankTables, { ranks, clicks, impressions }: CountedColumns): RowLooks {
  const rows = checkLength("ranks", ranks);
  checkLength("clicks", clicks, rows);
  checkWhole("ranks", ranks, 1, MAX_RANK);
  checkWhole("clicks", clicks, 0, impressions ? Number.MAX_SAFE_INTEGER : 1);
  if (impressions) {
    checkLength("impressions", impressions, rows);
    checkWhole("impressions", impressions, 1, Number.MAX_SAFE_INTEGER);
  }
  const looks = new Float64Array(rows);
  const offsets = new Float64Array(rows);
  for (let index = 0; index < rows; index++) {
    if (impressions && Number(clicks[index]) > impressions[index]) {
      const expected = `at most ${impressions[index]}, the impressions of that entry`;
      throw new InputError({ argument: "clicks", index, value: clicks[index], expected });
    }
    looks[index] = tables.looks[ranks[index]];
    offsets[index] = tables.offsets[ranks[index]];
  }
  return { looks, offsets };
}
