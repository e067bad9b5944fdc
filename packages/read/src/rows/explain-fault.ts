import { FileError, LimitError } from "@feedaudit/contract";
import { asOption, bestNamed, quoted } from "../columns/find-column";
import { dropRole, guessedInPlan } from "../columns/incidental";
import type { Mapping } from "../columns/mapping";
import type { Database } from "../duckdb/database";
import type { Column } from "../files/table";
import { badRowError, faultAt, firstBadRow, type Located, locateRows, textsAt } from "../query/locate";
import { RECORD, readRecordHash } from "../query/record-hash";
import type { Plan } from "../query/select-impressions";
import type { Selection } from "../query/selection";
import { BLANK } from "../query/value-rules";
import { type Fault, StartOver, type Strategy } from "./interruptions";

/** Keys are signed or unsigned in SQL, as they are ids or hashes. */
function hasKey(output: string, key: bigint): string {
  return `"${output}"::HUGEINT IN (${key}, ${BigInt.asUintN(64, key)})`;
}

function adviceOnRankTwice({ table, feed, values, rankParts }: Mapping): string {
  const names = feed.map(({ name }) => name);
  const page = rankParts ? "" : (bestNamed(table.columns, "page")[0]?.name ?? "page");
  const pages =
    page &&
    `If ranks start again on each page or row, name both columns, as in ${asOption("rank", `${page},${values.rank?.name || "position"}`)}. `;
  return (
    `${pages}If ${quoted(names.join(","))} is a session that spans several feeds, add the column that tells them apart, as in ${asOption("feed", [...names, "request"])}. ` +
    "Rows that were delivered twice are read once only if they are identical."
  );
}

/**
 * Finds the rows behind a fault, and returns the error that names them, or `StartOver` once a guessed column that is
 * at fault has been dropped from the plan. `selections` must skip empty rows.
 */
export async function explainFault(
  database: Database,
  fault: Fault,
  { plan, selections, strategy }: { plan: Plan; selections: Selection[]; strategy: Strategy },
): Promise<Error> {
  const locate = (condition: string, limit?: number): Promise<Located[]> =>
    locateRows(database, selections, () => condition, limit);
  const mappingOf = (row: Located): Plan["mappings"][number] =>
    plan.mappings[selections.indexOf(row.selection)];
  const shown = (row: Located, columns: readonly Column[]): string =>
    textsAt(
      row,
      columns.map(({ name }) => name),
    )
      .map(quoted)
      .join(", ");

  switch (fault.kind) {
    case "bad-value": {
      const row = await firstBadRow(database, selections);
      if (!row) {
        if (strategy.skipEmptyRows) return new Error("A null came from no bad value.");
        return new StartOver({ skipEmptyRows: true });
      }
      for (const role of guessedInPlan(plan)) {
        const why = faultAt(row, mappingOf(row).values[role]?.name);
        if (why === undefined) continue;
        dropRole(plan, role, why);
        return new StartOver({});
      }
      return badRowError(row);
    }
    case "planned-rank-zero": {
      const [row] = await locate(`"plannedRank" = 0`);
      return new FileError(
        `${row.place}: ${quoted(mappingOf(row).values.plannedRank?.name ?? "")} is 0, and the served ranks count from 1. Count both from the same number.`,
      );
    }
    case "rank-twice": {
      const rank = fault.rank - Number(strategy.ranksFromZero);
      const isThere = `${hasKey("feed", fault.feedKey)} AND "rank" = ${rank}`;
      for (const selection of selections) selection.output("record", readRecordHash(selection));
      for (const { table, fields } of selections) await table.load?.(fields);
      const [first, next] = await locate(isThere, 2);
      const mapping = mappingOf(first);
      if (mapping.rowIsFeed)
        return new FileError(`${first.place} lists rank ${rank} twice. Give each entry its own rank.`);
      const [other] = await locate(`${isThere} AND "record" <> ${textsAt(first, [RECORD])[0]}`);
      // A copy may have been taken for an item that is twice in its feed.
      if (!other && !strategy.dropCopies) return new StartOver({ dropCopies: true, clicksOnRank: false });
      const second = other ?? next;
      return new FileError(
        `${second.place}: feed ${shown(second, mappingOf(second).feed)} has rank ${rank} twice (first at ${first.place}). ` +
          adviceOnRankTwice(mapping),
      );
    }
    case "long-feed": {
      const [row] = await locate(hasKey("feed", fault.feedKey));
      return new LimitError(
        `${row.place}: this row's feed has more than 65,535 rows. Name the columns that identify one served list with \`feed\`.`,
      );
    }
    case "no-label": {
      const [row] = await locate(hasKey("viewpointKey", fault.itemKey));
      return new FileError(
        `${row.place}: item ${shown(row, mappingOf(row).item)} has no viewpoint in ${plan.options.labels}. Add it there.`,
      );
    }
    case "blank-among-zeros": {
      const [row] = await locate(fault.role === "click" ? `"click" = ${BLANK}` : `isnan("reward")`);
      const name = quoted(mappingOf(row).values[fault.role]?.name ?? "");
      return new FileError(
        `${row.place}: ${name} is empty, and other rows say 0, so it may mean "not known". ` +
          "Write 0 if there was none, or leave such rows out with `where`.",
      );
    }
  }
}
