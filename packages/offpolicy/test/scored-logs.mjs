// Logs with many kinds of score, honest and not. The coverage benchmark draws them too.

function randomOf(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const uniform = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (((mixed ^ (mixed >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal, factor: (spread) => Math.exp(spread * normal() - spread ** 2 / 2) };
}

const SLOTS = 10;

const clickChance = (appeal, rank, trust) => (appeal + ((1 - appeal) * trust) / rank) / rank;

/** With `queries`, each has its own ten items. Otherwise a feed draws from the catalogue. Both favour low numbers. */
export function drawLog(settings) {
  const { seed, feeds, queries, catalogue = queries * SLOTS, base = 0.15, spread = 0.8 } = settings;
  const { taste = 0, keenness = 0, stop = 0, trust = 0 } = settings;
  const random = randomOf(seed);
  const popular = (count) => Math.floor(count * random.uniform() ** 3);
  const qualities = Array.from({ length: catalogue }, () => Math.min(0.95, base * random.factor(spread)));
  const beliefs = qualities.map((quality) => Math.log(quality) + 0.6 * random.normal());
  const rows = [];
  for (let feed = 0; feed < feeds; feed++) {
    const query = queries ? popular(queries) : 0;
    const items = new Set();
    while (items.size < SLOTS) items.add(queries ? query * SLOTS + items.size : popular(catalogue));
    const keen = random.factor(keenness);
    let isReading = true;
    const served = [...items].map((item) => ({ item, order: beliefs[item] + 0.7 * random.normal() }));
    for (const [slot, { item }] of served.sort((a, b) => b.order - a.order).entries()) {
      const appeal = Math.min(1, qualities[item] * random.factor(taste));
      const click = Number(
        isReading && random.uniform() < clickChance(Math.min(1, keen * appeal), slot + 1, trust),
      );
      if (click && random.uniform() < stop) isReading = false;
      rows.push({ feed, query, item, rank: slot + 1, click, appeal });
    }
  }
  const columnOf = (name, Column) => new Column(rows.map((row) => row[name]));
  const log = {
    feedOffsets: Uint32Array.from({ length: feeds + 1 }, (_, feed) => feed * SLOTS),
    items: columnOf("item", Uint32Array),
    ranks: columnOf("rank", Uint16Array),
    clicks: columnOf("click", Uint8Array),
  };
  return { log, rows, catalogue, qualities, random, base, stop, trust };
}

/** Expected clicks and DCG per feed with the rows at these ranks, over the feeds of one query or of all. */
export function trueValues({ rows, stop, trust }, ranks, query) {
  const sums = { clicks: 0, dcg: 0, feeds: 0 };
  for (let start = 0; start < rows.length; start += SLOTS) {
    if (query !== undefined && rows[start].query !== query) continue;
    const appeals = [];
    for (let row = start; row < start + SLOTS; row++) appeals[ranks[row] - 1] = rows[row].appeal;
    let reading = 1;
    for (const [slot, appeal] of appeals.entries()) {
      const chance = clickChance(appeal, slot + 1, trust);
      sums.clicks += reading * chance;
      sums.dcg += appeal / Math.log2(slot + 2);
      reading *= 1 - stop * chance;
    }
    sums.feeds++;
  }
  return { clicks: sums.clicks / sums.feeds, dcg: sums.dcg / sums.feeds };
}

/** Clicks per look, shrunk toward the mean by the weight of `prior` looks. */
function rates({ catalogue, base }, rows, { prior = 0, severity = 1 } = {}) {
  const [clicks, looks] = [0, 1].map(() => new Float64Array(catalogue));
  const learn = ({ item, rank, click }) => {
    clicks[item] += click;
    looks[item] += rank ** -severity;
  };
  rows.forEach(learn);
  return { learn, of: ({ item }) => (clicks[item] + prior * base) / (looks[item] + prior) };
}

/** Each takes a drawn log, and gives the function that scores its rows in order. */
export const HONEST = {
  "True appeal": () => (row) => row.appeal,
  "Another log's clicks": (drawn) =>
    rates(
      drawn,
      drawn.rows.map((row) => ({ ...row, click: Number(drawn.random.uniform() < row.appeal / row.rank) })),
      { prior: 5 },
    ).of,
  "Cross-fitted": (drawn) => {
    const folds = [0, 1, 2, 3, 4].map((fold) =>
      rates(
        drawn,
        drawn.rows.filter(({ feed }) => feed % 5 !== fold),
        { prior: 5 },
      ),
    );
    return (row) => folds[row.feed % 5].of(row);
  },
  "Clicks so far": (drawn) => {
    const soFar = rates(drawn, [], { prior: 5 });
    return (row) => {
      const score = soFar.of(row);
      soFar.learn(row);
      return score;
    };
  },
};

export const FITTED = {
  "Clicks per look": (drawn) => rates(drawn, drawn.rows).of,
  "Smoothed click rate": (drawn) => rates(drawn, drawn.rows, { prior: 20, severity: 0 }).of,
  "Half fitted": (drawn) => {
    const { of } = rates(drawn, drawn.rows, { prior: 5 });
    const other = drawn.qualities.map((quality) => quality * drawn.random.factor(0.3));
    return (row) => of(row) + other[row.item];
  },
  "The row's own click":
    ({ random }) =>
    (row) =>
      row.click + 0.3 * random.normal(),
};

/** The ranks that some scores give within each feed. */
export function ranksOf(scores) {
  return scores.map((score, row) => {
    const start = row - (row % SLOTS);
    let rank = 1;
    for (let other = start; other < start + SLOTS; other++)
      if (scores[other] > score || (scores[other] === score && other < row)) rank++;
    return rank;
  });
}
