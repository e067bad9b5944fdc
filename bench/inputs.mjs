import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { simulateBatches } from "../packages/logs/dist/index.js";
import { writeLog } from "../packages/read/dist/index.js";

/** Each kind of log, for a number of rows. Unless it says otherwise: feeds of 12, and 50,000 items, so 600,000 cells. */
const KINDS = {
  uniform: {},
  skewed: { simulation: () => ({ popularity: 1 }) },
  "text-ids": { textIds: true },
  "skewed-text-ids": { simulation: () => ({ popularity: 1 }), textIds: true },
  shuffled: { order: "ORDER BY hash(feed, rank)" },
  "unique-items": { simulation: (rows) => ({ catalogue: 4 * rows }) },
  "mixed-lengths": { simulation: (rows) => ({ minSlots: 2, slots: 300, feeds: Math.round(rows / 151) }) },
  searches: {
    simulation: (rows) => ({ queries: Math.round(rows / 120), catalogue: rows / 50, sortNoise: 1 }),
    columns: ", 'red shoes ' || md5(query::TEXT)[:10] AS query",
    textIds: true,
  },
  grouped: {
    simulation: () => ({ popularity: 1 }),
    columns: ", 'segment ' || hash(feed) % 1000 AS segment, 13 - rank AS proposed_rank",
  },
  "every-column": {
    columns: `, (rank * 5) % 12 + 1 AS proposed_rank, 'topic ' || item % 8 AS topic,
      0.00001 + (item % 10) / 450000 AS propensity`,
  },
};

/** The path of a generated log, which is kept in `folder` for the next run. */
export async function generatedLog({ folder, kind, rows, format, seed }) {
  const path = join(folder, `${kind}-${rows}-${seed}.${format}`);
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  const { simulation, textIds, order = "", columns = "" } = KINDS[kind];
  const options = {
    model: "position",
    seed,
    feeds: Math.ceil(rows / 12),
    catalogue: Math.min(50_000, rows / 100),
    ...simulation?.(rows),
  };
  const [raw, draft] = [join(folder, "raw.parquet"), join(folder, `draft.${format}`)];
  function* logs() {
    for (const { log, queries } of simulateBatches(options).batches) yield { ...log, queries };
  }
  await writeLog({ path: raw, batches: logs() });

  const ids = textIds
    ? "md5(feed::TEXT)[:16] AS session_id, 'item-' || md5(item::TEXT)[:12] AS item_id"
    : "feed::BIGINT AS session_id, item::BIGINT AS item_id";
  const database = await DuckDBInstance.create(":memory:", { temp_directory: folder });
  const connection = await database.connect();
  await connection.run(
    `COPY (SELECT ${ids}, rank::INT AS rank, click::INT AS click ${columns} FROM read_parquet($raw) ${order}) TO $draft (FORMAT ${format})`,
    { raw, draft },
  );
  connection.closeSync();
  database.closeSync();
  renameSync(draft, path);
  rmSync(raw);
  return path;
}
