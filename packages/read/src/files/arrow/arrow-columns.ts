import type { LogicalType, Vector } from "@duckdb/node-bindings";
import { type Data, DataType, type Dictionary, makeVector, Precision, vectorFromArray } from "apache-arrow";
import type { Engine } from "../../duckdb/engine";
import { type Shape, TEXT } from "../table";
import { copyTexts } from "./arrow-texts";
import { timeType, timeValues } from "./arrow-times";

const INTEGER_TYPES: Record<number, string> = { 8: "TINYINT", 16: "SMALLINT", 32: "INTEGER", 64: "BIGINT" };

function isList(type: DataType): boolean {
  return DataType.isList(type) || DataType.isLargeList(type) || DataType.isFixedSizeList(type);
}

/** A dictionary of floats or times must follow their rules. Any other reads as well through its text. */
function isCodedNumber(type: Dictionary): boolean {
  return [DataType.isFloat, DataType.isDate, DataType.isTimestamp].some((is) => is(type.dictionary));
}

/** DuckDB's structs need at least one member, and a name for each that differs in more than case. */
function hasUsableMembers({ children }: DataType): boolean {
  const names = new Set(children.map(({ name }) => name.toLowerCase()));
  return names.size > 0 && names.size === children.length && !names.has("");
}

/** The DuckDB shape that holds an Arrow type. Numbers keep their layout, and what has none becomes text. */
export function shapeOfArrow(type: DataType): Shape {
  if (DataType.isDictionary(type)) return isCodedNumber(type) ? shapeOfArrow(type.dictionary) : TEXT;
  const time = timeType(type);
  if (time) return { kind: time === "TIME" ? "other" : "time", type: time };
  if (DataType.isInt(type)) {
    const kind = type.isSigned || type.bitWidth < 64 ? "integer" : "other";
    return { kind, type: (type.isSigned ? "" : "U") + INTEGER_TYPES[type.bitWidth] };
  }
  if (DataType.isFloat(type) && type.precision !== Precision.HALF) {
    return { kind: "float", type: type.precision === Precision.SINGLE ? "FLOAT" : "DOUBLE" };
  }
  if (DataType.isBool(type)) return { kind: "boolean", type: "BOOLEAN" };
  if (isList(type)) return { list: shapeOfArrow(type.children[0].type) };
  if (!DataType.isStruct(type) || !hasUsableMembers(type)) return TEXT;
  return { fields: type.children.map((child) => ({ name: child.name, shape: shapeOfArrow(child.type) })) };
}

/** A shape as the type of a DuckDB vector. */
export function logicalType(engine: Engine, shape: Shape): LogicalType {
  if ("kind" in shape)
    return engine.create_logical_type(engine.Type[shape.type.replace("TZ", "_TZ") as keyof Engine["Type"]]);
  if ("list" in shape) return engine.create_list_type(logicalType(engine, shape.list));
  const members = shape.fields.map((field) => logicalType(engine, field.shape));
  return engine.create_struct_type(
    members,
    shape.fields.map((field) => field.name),
  );
}

/** Every digit of a decimal, without the zeros that end its fraction. */
function decimalText(unscaled: string, scale: number): string {
  if (scale <= 0) return unscaled + "0".repeat(unscaled === "0" ? 0 : -scale);
  const digits = unscaled.replace("-", "").padStart(scale + 1, "0");
  const fraction = digits.slice(-scale).replace(/0+$/, "");
  return `${unscaled.startsWith("-") ? "-" : ""}${digits.slice(0, -scale)}${fraction && `.${fraction}`}`;
}

function textOf(value: unknown, type: DataType): string {
  if (DataType.isDictionary(type)) return textOf(value, type.dictionary);
  if (DataType.isDecimal(type)) return decimalText(String(value), type.scale);
  return value instanceof Uint8Array ? Buffer.from(value).toString("hex") : String(value);
}

function copyBytes(
  engine: Engine,
  vector: Vector,
  { buffer, byteOffset, byteLength }: ArrayBufferView,
): void {
  engine.copy_data_to_vector(vector, 0, buffer as ArrayBuffer, byteOffset, byteLength);
}

function copyList(engine: Engine, vector: Vector, data: Data, start: number, end: number): void {
  const offsetOf = (row: number): number =>
    DataType.isFixedSizeList(data.type) ? row * data.stride : Number(data.valueOffsets[row]);
  const [first, last] = [offsetOf(start), offsetOf(end)];
  const entries = new BigUint64Array(2 * (end - start));
  for (let row = start; row < end; row++) {
    entries[2 * (row - start)] = BigInt(offsetOf(row) - first);
    entries[2 * (row - start) + 1] = BigInt(offsetOf(row + 1) - offsetOf(row));
  }
  if (first < 0 || last < first || last > data.children[0].length)
    throw new RangeError("a list overruns its values");
  copyBytes(engine, vector, entries);
  engine.list_vector_reserve(vector, last - first);
  engine.list_vector_set_size(vector, last - first);
  copyArrow(engine, engine.list_vector_get_child(vector), data.children[0], first, last);
}

function copyValues(engine: Engine, vector: Vector, data: Data, start: number, end: number): void {
  const values = makeVector(data);
  if (DataType.isDictionary(data.type) && isCodedNumber(data.type)) {
    const [plain] = vectorFromArray([...values.slice(start, end)], data.type.dictionary).data;
    copyArrow(engine, vector, plain, 0, end - start);
  } else if (shapeOfArrow(data.type) === TEXT) {
    for (let row = start; row < end; row++) {
      const value = values.get(row);
      engine.vector_assign_string_element(
        vector,
        row - start,
        value === null ? "" : textOf(value, data.type),
      );
    }
  } else if (DataType.isBool(data.type)) {
    copyBytes(
      engine,
      vector,
      Uint8Array.from({ length: end - start }, (_, at) => Number(values.get(start + at))),
    );
  } else {
    if (data.values.length < end) throw new RangeError("a column is shorter than its batch");
    copyBytes(
      engine,
      vector,
      timeType(data.type) ? timeValues(data, start, end) : data.values.subarray(start, end),
    );
  }
}

/**
 * Copies rows `start` up to `end` of an Arrow column into a DuckDB vector of the matching shape. Under a struct that is
 * null, Arrow leaves fillers and DuckDB expects nulls, so a member is told of the `structs` around it.
 */
export function copyArrow(
  engine: Engine,
  vector: Vector,
  data: Data,
  start: number,
  end: number,
  structs: readonly Data[] = [],
): void {
  if (start === end) return;
  const shape = shapeOfArrow(data.type);
  const withNulls = data.nullCount === 0 ? structs : [...structs, data];
  if ("list" in shape) copyList(engine, vector, data, start, end);
  else if ("fields" in shape) {
    for (const [index, child] of data.children.entries()) {
      copyArrow(engine, engine.struct_vector_get_child(vector, index), child, start, end, withNulls);
    }
  } else if (!copyTexts(engine, vector, data, start, end)) copyValues(engine, vector, data, start, end);
  if (withNulls.length === 0) return;
  const valid = new Uint8Array(8 * Math.ceil((end - start) / 64));
  for (let at = 0; at < end - start; at++) {
    if (withNulls.every((each) => each.getValid(start + at))) valid[at >>> 3] |= 1 << (at & 7);
  }
  engine.vector_ensure_validity_writable(vector);
  engine.copy_data_to_vector_validity(vector, 0, valid.buffer, 0, valid.length);
}
