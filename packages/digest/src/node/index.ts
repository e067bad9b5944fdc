export type { Progress, ReadOptions } from "./read-options";
export type { Needs, Note, Role, Source, SourceFile } from "./source";
