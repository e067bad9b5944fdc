import { Schema, Type } from "apache-arrow";

/** A field or a schema as its file encodes it. */
interface Encoded {
  typeType(): number;
  childrenLength(): number;
  children(index: number): Encoded;
  fieldsLength(): number;
  fields(index: number): Encoded;
}

/** The types that the Arrow library does not know, by their number, and one that takes as many buffers in a batch. */
const STAND_INS: Record<number, Type> = { 22: Type.Null, 25: Type.Utf8, 26: Type.Utf8 };
const MARK = "feedaudit:stand-in";

function overriding(encoded: Encoded, methods: object): Encoded {
  return Object.assign(Object.create(encoded), methods);
}

/** A batch lays out a field's children right after it, so they can be taken for unnamed fields beside it. */
function withStandIn(field: Encoded): Encoded[] {
  const type = STAND_INS[field.typeType()];
  if (type === undefined) return [field];
  const mark = { key: () => MARK, value: () => "" };
  const children = Array.from({ length: field.childrenLength() }, (_, index) =>
    overriding(field.children(index), { name: () => "" }),
  );
  return [
    overriding(field, {
      typeType: () => type,
      childrenLength: () => 0,
      customMetadataLength: () => 1,
      customMetadata: () => mark,
    }),
    ...children.flatMap(withStandIn),
  ];
}

const decoder = Schema as unknown as { decode(schema: Encoded, ...rest: unknown[]): Schema };
const { decode } = decoder;
/** How many jobs are using the lenient decoder. */
let jobs = 0;

/**
 * Runs `job` while the library takes run-end encoded columns and list views for types that it knows. It would otherwise
 * refuse the whole file over a column that nobody reads. Inside a struct or a list, it still does.
 */
export async function withStandIns<Value>(job: () => Promise<Value>): Promise<Value> {
  if (jobs++ === 0) decoder.decode = decodeLeniently;
  try {
    return await job();
  } finally {
    if (--jobs === 0) decoder.decode = decode;
  }
}

function decodeLeniently(schema: Encoded, ...rest: unknown[]): Schema {
  const fields = Array.from({ length: schema.fieldsLength() }, (_, index) => schema.fields(index)).flatMap(
    withStandIn,
  );
  return decode(
    overriding(schema, { fieldsLength: () => fields.length, fields: (index: number) => fields[index] }),
    ...rest,
  );
}

/** Whether a field only holds the place of one that cannot be read. */
export function isStandIn({ metadata }: Schema["fields"][number]): boolean {
  return metadata.has(MARK);
}
