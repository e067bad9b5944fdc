import { damaged } from "./container";

/** The parts, joined and compressed as one zlib stream. */
export function deflate(parts: Uint8Array<ArrayBuffer>[]): Promise<Uint8Array> {
  return collect(new Blob(parts).stream().pipeThrough(new CompressionStream("deflate")));
}

/** The inverse of `deflate`. It gives up at `limit` bytes, whatever the stream would grow to. */
export function inflate(bytes: Uint8Array, limit: number): Promise<Uint8Array> {
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      if (size > limit) controller.terminate();
      else controller.enqueue(chunk);
    },
  });
  const inflated = new Blob([bytes.slice()]).stream().pipeThrough(new DecompressionStream("deflate"));
  return collect(inflated.pipeThrough(bounded)).then(
    (body) => (size > limit ? damaged("it holds more counts than its header lists") : body),
    () => damaged("its counts are not a zlib stream"),
  );
}

async function collect(stream: ReadableStream<Uint8Array>): Promise<Uint8Array> {
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
