import type * as Bindings from "@duckdb/node-bindings";
import { FileError } from "@feedaudit/contract";

/** DuckDB's C interface. */
export type Engine = typeof Bindings;

/** Loads DuckDB, an optional peer that only reading and writing logs needs. */
export async function loadEngine(): Promise<Engine> {
  try {
    return ((await import("@duckdb/node-bindings")) as unknown as { default: Engine }).default;
  } catch (cause) {
    throw new FileError(
      "Log files are read and written by DuckDB, which could not be loaded. " +
        "Install it with: npm install -E @duckdb/node-bindings@2.0.0-r.1",
      { cause },
    );
  }
}
