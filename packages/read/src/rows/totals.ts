import { LimitError } from "@feedaudit/contract";
import { gather, type Rows } from "./rows";

const MAX_EXPANDED = 200_000_000;
const BATCH_ROWS = 2 ** 14;

/** Rows of totals as two rows each, clicked and not, with the `counts` of impressions that they stand for. */
export function splitTotals(rows: Rows, impressions: Float64Array, clicks: Float64Array): Rows {
  const [indexes, flags, counts]: number[][] = [[], [], []];
  for (let row = 0; row < impressions.length; row++) {
    for (const [flag, count] of [impressions[row] - clicks[row], clicks[row]].entries()) {
      if (count === 0) continue;
      indexes.push(row);
      flags.push(flag);
      counts.push(count);
    }
  }
  return {
    ...gather(rows, Uint32Array.from(indexes)),
    clicks: Uint8Array.from(flags),
    counts: Float64Array.from(counts),
  };
}

/** A row for each impression, a batch at a time, for folds that cannot take counts. `total` is how many were read so far. */
export function* expandCounts(
  { counts = new Float64Array(), ...rows }: Rows,
  total: number,
): Generator<Rows> {
  if (total > MAX_EXPANDED) {
    throw new LimitError(
      "This job reads totals one impression at a time, up to 200,000,000. Select fewer with `where`.",
    );
  }
  let indexes: number[] = [];
  for (const [row, count] of counts.entries()) {
    for (let copy = 0; copy < count; copy++) {
      if (indexes.push(row) < BATCH_ROWS) continue;
      yield gather(rows, Uint32Array.from(indexes));
      indexes = [];
    }
  }
  if (indexes.length > 0) yield gather(rows, Uint32Array.from(indexes));
}
