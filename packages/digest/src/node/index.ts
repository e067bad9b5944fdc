export { type Fold, type Folded, foldFiles } from "./fold-files";
export { hashFiles } from "./hash-files";
export type { Progress, ReadOptions } from "./read-options";
export type { Batch } from "./rows/rows";
export type { Needs, Note, Role, Source, SourceFile } from "./source";
export { AUDIT_NEEDS, type Tallied, tallyFiles } from "./tally-files";
export { type WrittenBatch, writeLog } from "./write-log";
