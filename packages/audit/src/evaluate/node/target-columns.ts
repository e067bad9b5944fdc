import { InputError } from "@feedaudit/contract";
import { type AlsoRead, alsoField, type Batch } from "@feedaudit/read";
import { listOf, type Rule, type Rules, SWITCH, text } from "../../option-rules";

/** Several columns, as a list or with commas between. */
type Columns = string | readonly string[];

/** The columns that describe target policies, and a model of their rewards. */
export interface PolicyColumnOptions {
  /** Each target's chance of the row's choice. */
  targetPropensity?: Columns;
  /** What your reward model predicts for the row's choice. */
  prediction?: string;
  /** What that model expects of each target in the row's context. */
  targetValue?: Columns;
  /** Fits a reward model to the log's items and ranks. */
  rewardModel?: boolean;
  /** Labels known before the choice, such as the device, for that model. It implies `rewardModel`. */
  context?: Columns;
}

/** The re-rankings to value. Each option may name several. */
export interface RankerOptions {
  /** Each row's new rank, or nothing where it would not be shown. */
  targetRank?: Columns;
  /** Sorts each served feed, highest first. */
  targetScore?: Columns;
  /** Files of ranks or scores, or TREC runs. The two options above then name their columns. */
  targetLog?: Columns;
}

const COLUMN = text("a column");
const LIST = listOf("", (names) => names.length > 0 && names.every(COLUMN.accepts));
const COLUMNS: Rule = {
  accepts: (value) => LIST.accepts(typeof value === "string" ? listed(value) : value),
  expected: "one or more columns",
};

export const POLICY_COLUMN_RULES: Rules<PolicyColumnOptions> = {
  targetPropensity: COLUMNS,
  prediction: COLUMN,
  targetValue: COLUMNS,
  rewardModel: SWITCH,
  context: COLUMNS,
};

export const RANKER_RULES: Rules<RankerOptions> = {
  targetRank: COLUMNS,
  targetScore: COLUMNS,
  targetLog: { ...COLUMNS, expected: "one or more files" },
};

const KINDS = {
  targetRank: "rank",
  targetScore: "number",
  targetPropensity: "probability",
  prediction: "number",
  targetValue: "number",
  context: "label",
} as const;

type ColumnOption = keyof typeof KINDS;

/** The entries of an option. A name that `exists` may hold a comma. */
export function listed(given: Columns, exists?: (name: string) => boolean): readonly string[] {
  if (typeof given !== "string") return given;
  return given.includes(",") && !exists?.(given) ? given.split(",").map((name) => name.trim()) : [given];
}

/** The log's columns that the options name. */
export function targetColumns(
  options: PolicyColumnOptions & RankerOptions,
  columnNames: readonly string[] = [],
): AlsoRead[] {
  if (options.targetLog !== undefined) return [];
  return (Object.keys(KINDS) as ColumnOption[]).flatMap((option) =>
    listed(options[option] ?? [], (name) => columnNames.includes(name)).map((column) => ({
      column,
      as: KINDS[option],
      option,
    })),
  );
}

export function namesOf(columns: readonly AlsoRead[], option: ColumnOption): string[] {
  return columns.filter((entry) => entry.option === option).map(({ column }) => column);
}

export function valuesOf(
  columns: readonly AlsoRead[],
  option: ColumnOption,
  batch: Batch,
): ArrayLike<number>[] {
  return columns.flatMap((entry, index) => (entry.option === option ? [batch[alsoField(index)]] : []));
}

/** Targets must differ, and a given model needs its predictions and a value for each. */
export function checkPolicyColumns(columns: readonly AlsoRead[], options: PolicyColumnOptions): void {
  const fail = (argument: keyof PolicyColumnOptions, expected: string): never => {
    throw new InputError({ argument, value: options[argument], expected });
  };
  const targets = namesOf(columns, "targetPropensity");
  if (new Set(targets).size < targets.length) fail("targetPropensity", "each column once");
  if (options.prediction === undefined && options.targetValue === undefined) return;
  if (namesOf(columns, "prediction").length !== 1)
    fail("prediction", "one column with `targetValue`: the model's prediction for the logged choice");
  if (namesOf(columns, "targetValue").length !== (targets.length || 1))
    fail(
      "targetValue",
      "a column for each target: the sum over all choices of its chance times the prediction",
    );
}
