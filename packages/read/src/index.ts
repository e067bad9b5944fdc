export { DigestError, FileError, InputError, LimitError } from "@feedaudit/contract";
export { OPTION_NAMES } from "./check-options";
export { type AlsoRead, alsoField } from "./columns/also-read";
export type { Role } from "./columns/roles";
export { queryParts } from "./columns/usual-names";
export {
  type Destination,
  type Output,
  type OutputKind,
  resolveOutput,
  writeOutput,
} from "./files/output-file";
export type { SourceFile } from "./files/table";
export { AUDIT_NEEDS, type Counts, type Fold, type Folded, type Tallied } from "./fold";
export { hashFiles } from "./hash-files";
export { targetFields } from "./joins/targets";
export type { LogHandle, WrittenDigest } from "./log-handle";
export {
  foldFiles,
  openLog,
  readCounts,
  readStoredCounts,
  tallyFiles,
  withLog,
  writeDigest,
} from "./open-log";
export type {
  CountOptions,
  DigestOptions,
  DigestTarget,
  PassOptions,
  Progress,
  ReadOptions,
  TargetFile,
} from "./read-options";
export type { Batch } from "./rows/rows";
export type { Needs, Note, Source } from "./source";
export { type Surveyed, surveyRows } from "./survey-rows";
export { type TableFile, type TableKind, tableDestination, type WrittenTable } from "./tables/table-file";
export type { ExtendedRows } from "./tables/write-rows";
export { type NamedValues, writeTable } from "./tables/write-table";
export { type WrittenBatch, writeLog } from "./write-log";
