import { sortGroups } from "@feedaudit/digest/internal";
import { mayOutgrow, requireFewEnoughCells } from "./cell-limit";
import { checkRankBase } from "./check-rank-base";
import { dropUndecodable, guessedInPlan } from "./columns/incidental";
import { describeSource } from "./describe-source";
import { type Database, QueryFailure } from "./duckdb/database";
import { explainFailure } from "./files/explain-failure";
import { filesIn } from "./files/table";
import type { Fold, Folded } from "./fold";
import { type SecondFiles, secondTables } from "./joins/load-joins";
import type { Plan } from "./query/select-impressions";
import { explainWhereFailure } from "./query/where";
import { fileNotes } from "./read-notes";
import { StartOver, type Strategy } from "./rows/interruptions";
import { readPass } from "./rows/read-pass";

/** Folds over a planned read, and starts over until its strategy fits the log. It updates `learnt` for later folds. */
export async function foldPlan<State>(
  database: Database,
  { plan, secondFiles, learnt }: { plan: Plan; secondFiles: SecondFiles; learnt: Partial<Strategy> },
  fold: Fold<State>,
): Promise<Folded<State>> {
  const strategy: Strategy = {
    sortByFeed: false,
    ranksFromZero: false,
    targetRanksFromZero: [],
    skipEmptyRows: false,
    clicksOnRank: false,
    clickRankShift: 0,
    dropCopies: false,
    ...learnt,
  };
  const request = { plan, secondFiles, strategy, takesCounts: fold.takesCounts, borrows: fold.borrows };
  for (;;) {
    const groups: Folded<State>["groups"] = [];
    try {
      if (strategy.cells === "doubted") {
        await requireFewEnoughCells(database, request);
        strategy.cells = "fit";
      }
      const pass = await readPass(database, request, (group, key, batch) => {
        groups[group] ??= { key, state: fold.start(key) };
        fold.add(groups[group].state, batch);
        if (!strategy.cells && mayOutgrow(database, fold.cellsIn?.(groups[group].state) ?? 0))
          throw new StartOver({ cells: "doubted" });
      });
      await checkRankBase(database, plan, pass);
      const source = describeSource(plan, secondFiles, pass);
      const tables = [...plan.mappings.map(({ table }) => table), ...secondTables(secondFiles).flat()];
      source.notes.push(...fileNotes(database, tables, pass));
      for (const [number, group] of groups.entries())
        Object.assign(group, pass.numbering.namesIn(number, plan.options.itemTexts));
      const { sortByFeed, ranksFromZero, skipEmptyRows, dropCopies, cells } = strategy;
      Object.assign(learnt, { sortByFeed, ranksFromZero, skipEmptyRows, dropCopies, cells });
      return {
        source,
        groups: sortGroups(groups),
        ...(plan.options.queryTexts && { queryTexts: pass.numbering.queries.texts }),
        ...(source.columns.viewpoint && { viewpointLabels: pass.numbering.viewpointLabels }),
      };
    } catch (error) {
      const guessed = guessedInPlan(plan);
      if (error instanceof StartOver) Object.assign(strategy, error.change);
      else if (error instanceof QueryFailure && guessed.length > 0) dropUndecodable(plan, guessed);
      else throw explainFailure(explainWhereFailure(error), filesIn(plan.mappings.map(({ table }) => table)));
    }
  }
}
