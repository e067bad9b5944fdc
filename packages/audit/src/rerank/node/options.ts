import {
  checkMeasureOrder,
  type DiversityOptions,
  MEASURE_RULES,
  VIEWPOINT_LIST,
} from "../../diversity/node/options";
import { BASIS_RULES, type BasisOptions, basisConflicts } from "../../exposure/node/given-basis";
import { FILE_RULES, type FileOptions } from "../../node/file-options";
import { checkOptions, type Rules, text } from "../../option-rules";

/** A log with scores and viewpoints, and the floors to hold its feeds to. */
export interface RerankFilesOptions
  extends FileOptions,
    BasisOptions,
    Pick<DiversityOptions, "measure" | "positions" | "target" | "viewpoints"> {
  /** The least exposed diversity, from 0 to 1. Several give a frontier. */
  floor: number | readonly number[];
  /** A .csv, .csv.gz or .parquet file for the log's rows with their new ranks. */
  out?: string;
}

const MAX_FLOORS = 20;

function areFloors(value: unknown): boolean {
  const floors = [value].flat();
  const isFloor = (floor: unknown): boolean => typeof floor === "number" && floor >= 0 && floor <= 1;
  return floors.length > 0 && floors.length <= MAX_FLOORS && floors.every(isFloor);
}

const RULES: Rules<RerankFilesOptions> = {
  ...FILE_RULES,
  ...BASIS_RULES,
  ...MEASURE_RULES,
  viewpoints: VIEWPOINT_LIST,
  floor: { accepts: areFloors, expected: `up to ${MAX_FLOORS} numbers from 0 to 1`, required: true },
  out: text("a path"),
};

/** The score orders the feeds, so it has a use wherever exposure comes from. */
const CONFLICTS = basisConflicts("score");

/** Checks the options, and gives their distinct floors from the lowest. */
export function checkRerankOptions(options: RerankFilesOptions): number[] {
  checkOptions(options, RULES, CONFLICTS);
  checkMeasureOrder(options);
  return [...new Set([options.floor].flat())].sort((low, high) => low - high);
}
