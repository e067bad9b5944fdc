import { typeOf } from "../duckdb/append";
import { Chunk } from "../duckdb/chunk";
import type { Database } from "../duckdb/database";

export type Numbers = Uint8Array | Uint16Array | Float32Array;

let defined = 0;

/**
 * Lets SQL read an array where it lies, since a table of it would take as much memory again.
 * Returns a function's name, whose argument is a `UINTEGER` index. `release` lets go of the array.
 */
export function holdColumn(
  { engine, connection }: Database,
  values: Numbers,
): { name: string; release(): void } {
  const name = `held_${defined++}`;
  const picked = values.slice(0, engine.vector_size());
  const definition = engine.create_scalar_function();
  engine.scalar_function_set_name(definition, name);
  engine.scalar_function_add_parameter(definition, engine.create_logical_type(engine.Type.UINTEGER));
  engine.scalar_function_set_return_type(definition, engine.create_logical_type(engine.Type[typeOf(values)]));
  engine.scalar_function_set_function(definition, (_, handle, output) => {
    const rows = new Chunk(engine, handle, ["row"]).numbers("row", Uint32Array);
    for (let at = 0; at < rows.length; at++) picked[at] = values[rows[at]];
    engine.copy_data_to_vector(output, 0, picked.buffer, 0, rows.length * picked.BYTES_PER_ELEMENT);
  });
  engine.register_scalar_function(connection, definition);
  engine.destroy_scalar_function_sync(definition);
  return {
    name,
    release() {
      values = picked;
    },
  };
}
