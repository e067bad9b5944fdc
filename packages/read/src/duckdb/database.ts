import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import type { Connection, DataChunk, Result } from "@duckdb/node-bindings";
import { FileError } from "@feedaudit/contract";
import type { ReadOptions } from "../read-options";
import { Chunk } from "./chunk";
import { ChunkPile } from "./chunk-pile";
import { type Engine, loadEngine } from "./engine";
import { FloatIds } from "./float-ids";
import { announceTemporary } from "./temporary";

/** One thread more than cores, since one is often waiting for JavaScript. Past eight, they all would be. */
const THREADS = Math.min(availableParallelism() + 1, 8);
const MEMORY_MEGABYTES = Math.max(700, 150 * THREADS);
const FLOAT_COUNTER = "count_float_id";
const ALL_FALSE = new ArrayBuffer(2048);

/** DuckDB refused a query, usually over a file's content. Callers turn it into a message about that file. */
export class QueryFailure extends Error {}

/** A query, and the names of its columns in order. */
export interface Query {
  sql: string;
  names: readonly string[];
}

/** A private in-memory DuckDB, which decodes files and spills to `folder`. One query runs at a time. */
export class Database {
  readonly floatIds = new FloatIds();
  private readonly callbacks = new Map<string, (chunk: DataChunk) => void>();
  private thrown: { error: unknown } | undefined;
  private files = 0;

  constructor(
    readonly engine: Engine,
    readonly connection: Connection,
    private readonly folder: string | FileError,
    readonly signal: AbortSignal | undefined,
  ) {
    this.define(FLOAT_COUNTER, (handle) => this.floatIds.add(new Chunk(engine, handle, ["key"])));
  }

  /** A new path in the temporary folder. */
  temporaryPath(): string {
    if (typeof this.folder !== "string") throw this.folder;
    return join(this.folder, `file-${this.files++}`);
  }

  /** Runs statements for their effect. */
  async run(sql: string): Promise<void> {
    this.engine.destroy_result_sync(await this.call(() => this.engine.query(this.connection, sql)));
  }

  /** The same for a query that only one thread can work on, since DuckDB would keep a second busy waiting for it. */
  async runSerial(sql: string): Promise<void> {
    await this.run("SET threads = 1");
    await this.run(sql).finally(() => this.run(`SET threads = ${THREADS}`));
  }

  /** A small result, as an object per row. */
  async rows<Row>(sql: string): Promise<Row[]> {
    const rows: Row[] = [];
    await this.stream({ sql: `SELECT to_json(t)::VARCHAR FROM (${sql}) t`, names: ["json"] }, (chunk) => {
      const json = chunk.texts("json");
      for (let row = 0; row < chunk.size; row++) rows.push(JSON.parse(json(row)));
    });
    return rows;
  }

  /**
   * Hands over a result of any size as DuckDB's threads produce it, in no particular order. The rows arrive as
   * the arguments of a SQL function: twice as fast as `stream`, which waits for each chunk in turn.
   */
  async scan({ sql, names }: Query, take: (chunk: Chunk) => void, isSerial = false): Promise<void> {
    const { engine } = this;
    let pile: ChunkPile | undefined;
    this.define("take_rows", (handle) => {
      pile ??= new ChunkPile(engine, handle, names, take);
      pile.add(new Chunk(engine, handle, names));
    });
    const query = `SELECT count(take_rows(${names.map((name) => `"${name}"`).join(", ")})) FROM (${sql})`;
    await (isSerial ? this.runSerial(query) : this.run(query));
    pile?.flush();
  }

  /** Hands over a result of any size in its own order. */
  async stream({ sql, names }: Query, take: (chunk: Chunk) => void): Promise<void> {
    const { engine } = this;
    const statement = await this.call(() => engine.prepare(this.connection, sql));
    const result: Result = await this.call(() => engine.execute_prepared_streaming(statement));
    try {
      for (;;) {
        const handle = await this.call(() => engine.fetch_chunk(result));
        const chunk = handle && new Chunk(engine, handle, names);
        if (!handle || !chunk?.size) return;
        take(chunk);
        // The garbage collector cannot see a chunk's size, and would free it too late.
        engine.data_chunk_reset(handle);
      }
    } finally {
      engine.destroy_result_sync(result);
      engine.destroy_prepare_sync(statement);
    }
  }

  /** Defines a SQL function that passes its arguments to `callback` and is false for every row. */
  define(name: string, callback: (chunk: DataChunk) => void): void {
    const { engine, callbacks } = this;
    const known = callbacks.has(name);
    callbacks.set(name, callback);
    if (known) return;
    const definition = engine.create_scalar_function();
    engine.scalar_function_set_name(definition, name);
    engine.scalar_function_set_varargs(definition, engine.create_logical_type(engine.Type.ANY));
    engine.scalar_function_set_return_type(definition, engine.create_logical_type(engine.Type.BOOLEAN));
    engine.scalar_function_set_volatile(definition);
    engine.scalar_function_set_special_handling(definition);
    engine.scalar_function_set_function(definition, (info, chunk, output) => {
      try {
        if (!this.thrown) callbacks.get(name)?.(chunk);
        engine.copy_data_to_vector(output, 0, ALL_FALSE, 0, engine.data_chunk_get_size(chunk));
      } catch (error) {
        this.thrown = { error };
      }
      if (this.thrown) engine.scalar_function_set_error(info, "stopped");
    });
    engine.register_scalar_function(this.connection, definition);
    engine.destroy_scalar_function_sync(definition);
  }

  /** Lets go of a finished pass, whose callbacks would keep all that it gathered in memory while the log stays open. */
  releaseCallbacks(): void {
    for (const name of this.callbacks.keys()) if (name !== FLOAT_COUNTER) this.callbacks.set(name, () => {});
  }

  /** The share of the running query that is done, where DuckDB can tell. */
  fractionDone(): number | undefined {
    const { percentage } = this.engine.query_progress(this.connection);
    return percentage < 0 ? undefined : percentage / 100;
  }

  /** Awaits one call into DuckDB. An abort, or an error thrown by a callback, wins over DuckDB's own report. */
  async call<Value>(start: () => Promise<Value>): Promise<Value> {
    this.signal?.throwIfAborted();
    try {
      return await start();
    } catch (error) {
      this.signal?.throwIfAborted();
      throw this.thrown ? this.thrown.error : new QueryFailure((error as Error).message);
    } finally {
      this.thrown = undefined;
    }
  }
}

/** Most reads need no temporary folder, so the lack of one is an error only once it is needed. */
function makeFolder(): Promise<string | FileError> {
  return mkdtemp(join(tmpdir(), "feedaudit-")).then(
    announceTemporary,
    (cause: NodeJS.ErrnoException) =>
      new FileError(
        `This input must first be copied, and the temporary folder ${tmpdir()} cannot be written (${cause.code}). Point TMPDIR at one that can.`,
        { cause },
      ),
  );
}

/** A new database that can load no extension. `close` removes everything that it left on disk. */
export async function openDatabase({
  signal,
}: Pick<ReadOptions, "signal">): Promise<{ database: Database; close: () => Promise<void> }> {
  const engine = await loadEngine();
  const folder = await makeFolder();
  const undo: (() => void)[] = [];
  const close = async (): Promise<void> => {
    try {
      for (const step of undo.toReversed()) step();
    } finally {
      if (typeof folder === "string") await rm(folder, { recursive: true, force: true });
    }
  };
  try {
    const config = engine.create_config();
    const settings = {
      autoinstall_known_extensions: false,
      autoload_known_extensions: false,
      enable_external_file_cache: false,
      threads: THREADS,
      memory_limit: `${MEMORY_MEGABYTES}MB`,
      temp_directory: typeof folder === "string" ? join(folder, "spill") : "",
    };
    for (const [name, value] of Object.entries(settings)) engine.set_config(config, name, String(value));
    const instance = await engine.open(undefined, config);
    undo.push(() => engine.close_sync(instance));
    const connection = await engine.connect(instance);
    undo.push(() => engine.disconnect_sync(connection));
    const interrupt = (): void => engine.interrupt(connection);
    signal?.addEventListener("abort", interrupt);
    undo.push(() => signal?.removeEventListener("abort", interrupt));
    const database = new Database(engine, connection, folder, signal);
    const tracking = "SET enable_progress_bar = true; SET enable_progress_bar_print = false";
    // The zone and the calendar would otherwise be the machine's.
    await database.run(
      `${tracking}; SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; SET allowed_configs = ['threads']; SET lock_configuration = true`,
    );
    return { database, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Runs `job` on a new database, and closes it whatever happens. */
export async function withDatabase<Value>(
  options: Pick<ReadOptions, "signal">,
  job: (database: Database) => Promise<Value>,
): Promise<Value> {
  const { database, close } = await openDatabase(options);
  try {
    return await job(database);
  } finally {
    await close();
  }
}
