import { InputError } from "@feedaudit/contract";
import { MEASURES, type MeasureOptions } from "@feedaudit/ranking";
import { BASIS_RULES, type BasisOptions } from "../../exposure/node/given-basis";
import { FILE_RULES, type FileOptions } from "../../node/file-options";
import { listOf, numberThat, oneOf, type Rules, text } from "../../option-rules";

type MeasureChoice = Pick<MeasureOptions, "measure" | "positions" | "target">;

/** A log, the measure of diversity, and where attention comes from. */
export interface DiversityOptions extends FileOptions, BasisOptions, MeasureChoice {
  /** Every viewpoint, in order along the axis. By default, those of the log. */
  viewpoints?: readonly string[];
  /** Reports the share of feeds under this diversity, from 0 to 1. */
  floor?: number;
  /** A .csv, .csv.gz or .parquet file for the rows of the feeds under the floor. */
  out?: string;
}

const NUMBERS = listOf("a number for each viewpoint", (values) => values.every(Number.isFinite));

export const MEASURE_RULES: Rules<MeasureChoice> = {
  measure: oneOf(...MEASURES),
  positions: NUMBERS,
  target: NUMBERS,
};

export const DIVERSITY_RULES: Rules<DiversityOptions> = {
  ...FILE_RULES,
  ...BASIS_RULES,
  ...MEASURE_RULES,
  viewpoints: listOf(
    "distinct labels",
    (labels) => new Set(labels).size === labels.length && labels.every((label) => typeof label === "string"),
  ),
  floor: numberThat("a number from 0 to 1", (value) => value >= 0 && value <= 1),
  out: text("a path"),
};

/** The order in which a log happens to name its viewpoints means nothing. */
export function checkMeasureOrder(options: MeasureChoice & Pick<DiversityOptions, "viewpoints">): void {
  const { measure, positions, target, viewpoints } = options;
  const needsOrder = measure === "rao" || measure === "gaussian" || positions || target;
  if (needsOrder && !viewpoints) {
    throw new InputError({
      argument: "viewpoints",
      value: viewpoints,
      expected: "every viewpoint in order, since this measure depends on which is which",
    });
  }
}
