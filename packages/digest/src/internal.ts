// What `@feedaudit/read` shares with this package. It may change in any release, so `read` depends on the exact version.

export { isDigest } from "./codec/container";
export { distinctSources } from "./codec/merge";
export { suppressRivals } from "./counts/company";
export { requireSuppress, sortGroups } from "./counts/group";
export { checkStoredName, checkStoredValues } from "./counts/identifiers";
export { inconsistent } from "./counts/laws";
export { mixedRankBases } from "./counts/rank-base";
export {
  BLANK_WORDS,
  EXACT_BELOW,
  FLOAT_SPELLINGS,
  labelKey,
  MAX_CLICKS,
  MAX_DISPLAYED,
  MISSING_WORDS,
  READER_NAMES,
  shownWhen,
} from "./counts/value-rules";
export { poolViewpoints } from "./counts/viewpoints";
export { isZip } from "./npz/archive";
export { SYNTAX } from "./warehouse/dialects";
export { digestFromTable } from "./warehouse/from-table";
export {
  ADDED_COLUMNS,
  CHECKSUM_MODULUS,
  COUNT_NAMES,
  countsOf,
  rowHash,
  TABLE_COLUMNS,
  type TablePart,
  TEXT_COLUMNS,
} from "./warehouse/tally-table";
