import { CellCensus, MAX_CELLS } from "@feedaudit/logs";
import type { Database } from "./duckdb/database";
import { type PassRequest, readPass } from "./rows/read-pass";

/** Fewer cells than this cost too little to be worth a pass of their own. */
const CHEAP_CELLS = 2_000_000;

/** Whether the running read would pass the limit on cells, if new ones kept coming as they have. */
export function mayOutgrow(database: Database, cells: number): boolean {
  return cells >= CHEAP_CELLS && cells > MAX_CELLS * (database.fractionDone() ?? 1);
}

class WillFit extends Error {}

/** Reads only until it is clear whether the log has too many cells, and throws a `LimitError` if so. */
export async function requireFewEnoughCells(database: Database, request: PassRequest): Promise<void> {
  const options = { ...request.plan.options, itemTexts: false };
  const plan = { ...request.plan, options, latest: undefined, secret: undefined };
  const censuses: CellCensus[] = [];
  let most = 0;
  try {
    await readPass(database, { ...request, plan, borrows: true, hashesItems: true }, (group, _, batch) => {
      censuses[group] ??= new CellCensus();
      censuses[group].add(batch);
      most = Math.max(most, censuses[group].cells);
      if (most >= CHEAP_CELLS && !mayOutgrow(database, most)) throw new WillFit();
    });
  } catch (error) {
    if (!(error instanceof WillFit)) throw error;
  }
}
