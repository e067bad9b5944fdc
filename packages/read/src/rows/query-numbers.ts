import { KeyIndex } from "@feedaudit/logs";
import type { Chunk } from "../duckdb/chunk";

/** Most queries are rare, and decoding a text costs far more than counting it. */
const NAMED_AT = 5;

/** Numbers a log's queries from 1, and keeps the texts of those that recur. */
export class QueryNumbers {
  readonly texts = new Map<number, string>();
  private readonly index = new KeyIndex();
  private readonly sightings: number[] = [];

  ofChunk(chunk: Chunk): Uint32Array {
    const words = chunk.words("query");
    const feeds = chunk.has("feed") ? chunk.words("feed") : undefined;
    const numbers = new Uint32Array(chunk.size);
    let textAt: ((row: number) => string) | undefined;
    for (let row = 0, at = 0; row < numbers.length; row++, at += 2) {
      if (row > 0 && feeds && feeds[at] === feeds[at - 2] && feeds[at + 1] === feeds[at - 1]) {
        numbers[row] = numbers[row - 1];
        continue;
      }
      const query = this.index.indexOf(words[at], words[at + 1]);
      numbers[row] = query + 1;
      this.sightings[query] = (this.sightings[query] ?? 0) + 1;
      if (this.sightings[query] !== NAMED_AT) continue;
      textAt ??= chunk.texts("queryText");
      this.texts.set(query + 1, textAt(row));
    }
    return numbers;
  }
}
