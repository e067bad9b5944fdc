import { existsSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "@feedaudit/contract";
import type { TargetColumns } from "@feedaudit/offpolicy";
import { type AlsoRead, type Batch, type Needs, type TargetFile, targetFields } from "@feedaudit/read";
import type { EvaluateOptions } from "./options";
import { listed, namesOf, targetColumns, valuesOf } from "./target-columns";

/** The re-rankings that the options name, and how to read them. */
export interface Rankers {
  names: string[];
  needs: Needs;
  alsoRead: AlsoRead[];
  of(batch: Batch): TargetColumns[];
}

/** One file serves several columns, and one column several files. Otherwise they pair off in order. */
export function targetFiles({
  targetLog,
  targetRank,
  targetScore,
}: EvaluateOptions): TargetFile[] | undefined {
  if (targetLog === undefined) return undefined;
  const paths = [targetLog].flat().flatMap((path) => listed(path, existsSync));
  const columns = listed(targetScore ?? targetRank ?? []);
  if (paths.length > 1 && columns.length > 1 && paths.length !== columns.length) {
    const expected = `one column for all ${paths.length} files of \`targetLog\`, or one for each`;
    throw new InputError({
      argument: targetScore ? "targetScore" : "targetRank",
      value: columns.join(),
      expected,
    });
  }
  return Array.from({ length: Math.max(paths.length, columns.length) }, (_, index) => ({
    path: paths[index] ?? paths[0],
    column: columns[index] ?? columns[0],
  }));
}

/** The shortest names that tell the targets apart. */
function fileNames(files: TargetFile[]): string[] {
  const namings = [
    ({ path }: TargetFile) => basename(path),
    ({ column = "" }: TargetFile) => column,
    ({ path }: TargetFile) => path,
  ].map((nameOf) => files.map(nameOf));
  return namings.find(areDistinct) ?? files.map(({ path, column }) => (column ? `${path}:${column}` : path));
}

function areDistinct(names: string[]): boolean {
  return new Set(names).size === names.length;
}

function fromFile(batch: Batch, role: "targetRank" | "targetScore", index: number): TargetColumns {
  const fields = targetFields(role, index);
  const [values, targetSlots] = [batch[fields.values] as Float64Array, batch[fields.slots]];
  if (role === "targetRank") return { targetRanks: values, targetSlots };
  // A served row that the file does not score goes last.
  return {
    targetScores: values.map((score) => (Number.isNaN(score) ? -Number.MAX_VALUE : score)),
    targetSlots,
  };
}

export function rankersOf(options: EvaluateOptions, columnNames: readonly string[]): Rankers {
  const role = options.targetScore === undefined ? "targetRank" : "targetScore";
  const files = targetFiles(options);
  const alsoRead = targetColumns(options, columnNames);
  const names = files ? fileNames(files) : namesOf(alsoRead, role);
  if (!areDistinct(names))
    throw new InputError({
      argument: files ? "targetLog" : role,
      value: names.join(),
      expected: "each target once",
    });
  return {
    names,
    alsoRead,
    needs: {
      feed: role === "targetScore" ? "required" : "optional",
      reader: "optional",
      ...(files && { [role]: "required" }),
    },
    of: (batch) =>
      files?.map((_, index) => fromFile(batch, role, index)) ??
      valuesOf(alsoRead, role, batch).map((values) =>
        role === "targetRank" ? { targetRanks: values } : { targetScores: values },
      ),
  };
}
