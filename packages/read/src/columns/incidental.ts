import { type Database, QueryFailure } from "../duckdb/database";
import type { Column } from "../files/table";
import type { Plan } from "../query/select-impressions";
import type { ReadOptions } from "../read-options";
import type { Needs } from "../source";
import { asOption, bestNamed, listed, nounOf, quoted } from "./find-column";
import { freeColumns } from "./map-columns";
import { fitsShape, inListShape } from "./map-lists";
import { columnOption, ROLES, VALUE_ROLES, type ValueRole } from "./roles";

/** The incidental roles that a read can do without, and that no option names. */
export function guessedRoles(options: ReadOptions, needs: Needs): ValueRole[] {
  return VALUE_ROLES.filter(
    (role) =>
      ROLES[role].isIncidental && needs[role] === "optional" && columnOption(options, role) === undefined,
  );
}

/** The guessed roles that a plan still reads. */
export function guessedInPlan({ options, needs, mappings }: Plan): ValueRole[] {
  return guessedRoles(options, needs).filter((role) => mappings[0].values[role]);
}

/** Goes on without a guessed role, and says why. */
export function dropRole(plan: Plan, role: ValueRole, why: string): void {
  for (const { values } of plan.mappings) delete values[role];
  const message = `No ${nounOf(role)} was read. ${why}. To use a column, name it with ${asOption(role)}.`;
  plan.dropped.set(role, { code: `${role}-dropped`, message });
}

/**
 * DuckDB decodes only the columns that are read, and does not say which one it failed on. So the guessed ones go,
 * and a fault in any other comes back.
 */
export function dropUndecodable(plan: Plan, roles: readonly ValueRole[]): void {
  for (const role of roles) dropRole(plan, role, "A column that was found by its name cannot be decoded");
}

/** The reason that the columns found, a list for each table, cannot serve. */
function obstacle({ mappings }: Plan, role: ValueRole, found: Column[][]): string | undefined {
  for (const [index, columns] of found.entries()) {
    const { path } = mappings[index].table.files[0];
    if (columns.length === 0) return `${path} has no such column, though other files do`;
    if (columns.length > 1)
      return `${path} has ${columns.length} columns that could be it: ${listed(columns)}`;
    if (!fitsShape(mappings[index], role, columns[0]))
      return `${path}: ${quoted(columns[0].name)} does not hold a value for each impression`;
  }
  return undefined;
}

/** Adds the guessed roles to a plan that is otherwise whole, so that they change nothing else in it. */
export async function guessColumns(database: Database, plan: Plan): Promise<void> {
  const { options, needs, mappings } = plan;
  for (const role of guessedRoles(options, needs)) {
    if (plan.dropped.has(role)) continue;
    const found: Column[][] = [];
    try {
      for (const { table, list, values } of mappings) {
        const taken = Object.values(values).map(({ name }) => name);
        const free = freeColumns(table, options).filter(({ name }) => !taken.includes(name));
        const columns = bestNamed(free, role);
        if (columns.length === 1 && list)
          columns[0] = await inListShape(database, table, role, columns[0], options.listSeparator);
        found.push(columns);
      }
    } catch (error) {
      if (!(error instanceof QueryFailure)) throw error;
      dropUndecodable(plan, [role]);
      continue;
    }
    if (found.every((columns) => columns.length === 0)) continue;
    const why = obstacle(plan, role, found);
    if (why) dropRole(plan, role, why);
    else for (const [index, [column]] of found.entries()) mappings[index].values[role] = column;
  }
}
