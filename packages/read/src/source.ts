import type { Role } from "./columns/roles";
import type { Note } from "./files/note";
import type { SourceFile } from "./files/table";
import type { Period } from "./periods/calendar";

export type { Note };

/** The roles a job reads. A role that is left out is never looked for, so it cannot cause an error. */
export type Needs = Partial<Record<Role, "required" | "optional">>;

/** What was read, and how. */
export interface Source {
  /** The log's files, then any file of clicks, labels or target ranks. */
  files: SourceFile[];
  /** The published dataset that the files were recognised as. */
  dataset?: string;
  /** The columns behind each role, and each option of `alsoRead`. A role with no column, such as a list's order, has none. */
  columns: Partial<Record<Role | "by", string[]>>;
  /** How the log was split by time, if it was. */
  periods?: { every: Period; timeZone: string };
  /** Impressions read. */
  rows: number;
  notes: Note[];
}
