import { simulate } from "../../packages/logs/dist/index.js";

/** Names with quotes, backticks, dots, spaces, keywords and comment marks, with a type for each engine. */
export const COLUMNS = {
  visit: { name: "Passage N°", spark: "BIGINT", postgres: "BIGINT" },
  page: { name: "select", spark: "STRING", postgres: "TEXT" },
  query: { name: 'the "query"', spark: "STRING", postgres: "VARCHAR(40)" },
  document: { name: "doc.`id`", spark: "STRING", postgres: "TEXT" },
  rank: { name: "rank; -- from 1", spark: "SMALLINT", postgres: "SMALLINT" },
  slot: { name: "slot /* from 0", spark: "DOUBLE", postgres: "NUMERIC" },
  clicked: { name: "cliqué?", spark: "BOOLEAN", postgres: "BOOLEAN" },
  clickCount: { name: "it's \\ :clicks", spark: "INT", postgres: "INTEGER" },
  seconds: { name: "seconds (shown)", spark: "DOUBLE", postgres: "DOUBLE PRECISION" },
  surface: { name: "group", spark: "STRING", postgres: "TEXT" },
  leaning: { name: "label", spark: "STRING", postgres: "TEXT" },
  bucket: { name: "bucket", spark: "INT", postgres: "INTEGER" },
  contact: { name: "contact", spark: "STRING", postgres: "TEXT" },
  visitor: { name: "visitor_id", spark: "INT", postgres: "INTEGER" },
  household: { name: "who's reading", spark: "STRING", postgres: "TEXT" },
  isUsual: { name: "usual", spark: "BOOLEAN", postgres: "BOOLEAN" },
  badRank: { name: "rank", spark: "STRING", postgres: "TEXT" },
  badItem: { name: "item", spark: "STRING", postgres: "TEXT" },
  badClick: { name: "click", spark: "STRING", postgres: "TEXT" },
};

export const LIMITS = { maxClicks: 2, maxLength: 7 };

const SURFACES = ["web", 'app, "new"', "écran"];
const LEANINGS = ["left", "007", "right | centre"];

/** Feeds of 1 to 9 rows with skipped ranks, their rows scattered. Three columns have faults in rows 10 to 30. */
export function awkwardRows() {
  const { log } = simulate({
    model: "position",
    seed: 8,
    feeds: 3000,
    slots: 9,
    minSlots: 1,
    catalogue: 60,
    base: 0.3,
  });
  const rows = [];
  for (let feed = 0; feed + 1 < log.feedOffsets.length; feed++) {
    const first = rows.length;
    for (let row = log.feedOffsets[feed]; row < log.feedOffsets[feed + 1]; row++) {
      if (row % 7 === 3) continue;
      const [item, rank, click] = [log.items[row], log.ranks[row], log.clicks[row]];
      rows.push({
        visit: feed >> 1,
        page: feed % 2 ? "1" : "01",
        query: `query ${item % 3}${row % 4 ? "" : " "}`,
        document: `${item % 2 ? "00" : ""}${item >> 2}`,
        rank,
        slot: rank - 1,
        clicked: click === 1,
        clickCount: click * (1 + (row % 2)),
        seconds: (row % 5) * 0.75,
        surface: SURFACES[feed % 3],
        leaning: LEANINGS[item % 3],
        bucket: rank % 3,
        contact: `p${feed % 2}@example.com`,
        visitor: feed % 7 ? feed % 40 : "",
        household: feed % 3 ? "NULL" : `h${feed % 11}`,
        badRank: ["first", "1.5", "-1", "1e999"][rows.length - 10] ?? rank,
        badItem: rows.length === 20 ? "" : item,
        badClick: rows.length === 30 ? "0.4" : click,
      });
    }
    const own = rows.slice(first);
    const isUsual =
      own.length <= LIMITS.maxLength && own.filter(({ clicked }) => clicked).length <= LIMITS.maxClicks;
    for (const row of own) row.isUsual = isUsual;
  }
  return rows.sort((left, right) => left.query.localeCompare(right.query));
}

export function toCsv(rows) {
  const cell = (value) => (/[",]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  const header = Object.values(COLUMNS).map(({ name }) => name);
  const lines = [header, ...rows.map((row) => Object.keys(COLUMNS).map((column) => row[column]))];
  return lines.map((values) => `${values.map(cell).join(",")}\n`).join("");
}
