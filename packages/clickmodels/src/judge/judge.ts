import { type Assumption, checkOptionNames, InputError, type Refusal, refuse } from "@feedaudit/contract";
import { zeros } from "../algebra";
import { EVIDENCE, PLACINGS } from "../appeal/evidence";
import { checkLength } from "../input/checks";
import { type Id, IdIndex, type Ids } from "../input/ids";
import { COLUMNS } from "../input/rows";
import { LEVEL } from "../intervals";
import type { ClickModel } from "../model";
import { deepestOf, LOOK_SOURCES, type LookSource, type RankTables, rankTablesOf } from "./exposure";
import { checkEdges, gradesOf, percentiles } from "./grades";
import { levelOfKept } from "./level";
import { type ItemSums, relevancesOf } from "./relevance";
import { type CountedColumns, lookUnderCurve, lookUnderModel, type RowLooks } from "./row-looks";

export interface JudgedRows extends CountedColumns {
  /** Each row's query, so that the items of one query inform each other. `items` must then identify the pair. */
  queries?: Ids;
}

export interface GradeOptions {
  /** The rising relevances at which grades 1, 2 and so on begin. By default, the 40th, 70th and 90th percentiles. */
  gradeEdges?: number[];
  /**
   * For a log that kept only the feeds with a click: how many have none, one, two and so on. Under a curve, relevance is
   * then brought down to that of all feeds. A model allows for missing feeds by itself.
   */
  feedsByClicks?: ArrayLike<number>;
}

/** Columns with an entry for each item, in the order first seen. */
export interface Judgments {
  status: "ok";
  items: Id[];
  /** The chance of a click once looked at: its posterior median, and its interval at `level`. */
  relevance: Float64Array;
  low: Float64Array;
  high: Float64Array;
  grades: Uint8Array;
  impressions: Float64Array;
  clicks: Float64Array;
  /** Impressions, each counted by its chance of a look. */
  looks: Float64Array;
  /** Where the ranker usually puts it: the geometric mean of its ranks. */
  usualRanks: Float64Array;
  /** The relevance expected before its own clicks were seen, and that prior's share of the estimate. */
  prior: Float64Array;
  priorShare: Float64Array;
  /** 1 where that share is over half. */
  leansOnPrior: Uint8Array;
  level: number;
  /**
   * Where feeds are missing, what `low` and `high` were multiplied by for the doubt that all items share.
   * Divide by these to compare two items. Both are otherwise 1.
   */
  sharedDoubt: { low: number; high: number };
  gradeEdges: number[];
  /** Impressions at ranks that the given curve lacks. They say nothing of relevance. */
  unexposedRows: number;
  assumptions: Assumption[];
}

/** An item's sums lie side by side, so that a row touches one line of cache. Its query is counted from 1. */
const SUMS = [...PLACINGS, ...EVIDENCE, "offsets", "query"] as const;
const [IMPRESSIONS, LOG_RANKS, INVERSE_RANKS, CLICKS, LOOKS, SQUARED_LOOKS, OFFSETS, QUERY] = SUMS.keys();
const WIDTH = SUMS.length;

const FINISHING = ["gradeEdges", "feedsByClicks"];

const PRIOR: Assumption = {
  code: "prior-from-ranker",
  message:
    "An item with few looks is judged mostly by where the served ranker puts it, so it inherits that ranker's errors.",
};

/** Judges every item of a log, from one pass over its batches. It holds 64 bytes for each item. */
export class Judge {
  private readonly model: ClickModel | undefined;
  private tables: RankTables;
  private readonly items = new IdIndex();
  private readonly queries = new IdIndex();
  private sums = new Float64Array(0);
  private unexposedRows = 0;

  constructor(private readonly source: LookSource) {
    checkOptionNames(source, LOOK_SOURCES);
    this.tables = rankTablesOf(source, 0);
    this.model = source.model;
  }

  /** Adds whole feeds. A malformed batch adds no rows. */
  add(batch: JudgedRows): this {
    checkOptionNames(batch, [...COLUMNS, "impressions", "queries"]);
    const deepest = deepestOf(batch.ranks);
    if (deepest >= this.tables.looks.length) this.tables = rankTablesOf(this.source, deepest);
    const seen = this.model
      ? lookUnderModel(this.model, batch, "clicks")
      : lookUnderCurve(this.tables, batch);
    checkLength("items", batch.items, seen.looks.length);
    if (batch.queries) checkLength("queries", batch.queries, seen.looks.length);
    const queries = batch.queries && this.queries.number("queries", batch.queries);
    const items = this.items.number("items", batch.items);
    if (this.items.ids.length * WIDTH > this.sums.length) {
      const grown = new Float64Array(Math.ceil(1.5 * this.items.ids.length) * WIDTH);
      grown.set(this.sums);
      this.sums = grown;
    }
    if (queries) this.assignQueries(items, queries, batch.items);
    this.sum(items, batch, seen);
    return this;
  }

  private assignQueries(items: Int32Array, queries: Int32Array, ids: Ids): void {
    const { sums } = this;
    for (let index = 0; index < items.length; index++) {
      const at = items[index] * WIDTH + QUERY;
      sums[at] ||= queries[index] + 1;
      if (sums[at] === queries[index] + 1) continue;
      const expected = "an id that belongs to one query, such as the query and the document joined";
      throw new InputError({ argument: "items", index, value: ids[index], expected });
    }
  }

  private sum(
    items: Int32Array,
    { ranks, clicks, impressions }: JudgedRows,
    { looks, offsets }: RowLooks,
  ): void {
    const { sums, model } = this;
    const { logRanks } = this.tables;
    for (let row = 0; row < items.length; row++) {
      const at = items[row] * WIDTH;
      const rank = ranks[row];
      const count = impressions ? impressions[row] : 1;
      sums[at + IMPRESSIONS] += count;
      sums[at + LOG_RANKS] += count * logRanks[rank];
      sums[at + INVERSE_RANKS] += count / rank;
      sums[at + CLICKS] += Number(clicks[row]);
      if (looks[row] === 0 && !model) {
        // Such a click is counted, and cancelled like one from trust.
        sums[at + OFFSETS] += Number(clicks[row]);
        this.unexposedRows += count;
        continue;
      }
      sums[at + OFFSETS] += count * offsets[row];
      sums[at + LOOKS] += count * looks[row];
      sums[at + SQUARED_LOOKS] += count * looks[row] * looks[row];
    }
  }

  private columns(): { items: Id[]; sums: ItemSums } {
    // A rejected batch may have numbered items that it never added.
    const served: number[] = [];
    for (let item = 0; item < this.items.ids.length; item++)
      if (this.sums[item * WIDTH] > 0) served.push(item);
    const sums = zeros(SUMS, served.length);
    SUMS.forEach((name, field) => {
      const column = sums[name];
      for (let at = 0; at < served.length; at++) column[at] = this.sums[served[at] * WIDTH + field];
    });
    const queries = this.queries.ids.length > 0 ? new Int32Array(sums.query) : undefined;
    return { items: served.map((item) => this.items.ids[item]), sums: { ...sums, queries } };
  }

  /** The judgments so far. */
  finish(options: GradeOptions = {}): Judgments | Refusal {
    checkOptionNames(options, FINISHING);
    const givenEdges = options.gradeEdges && checkEdges(options.gradeEdges);
    if (this.tables.refusal) return this.tables.refusal;
    const { items, sums } = this.columns();
    const { impressions, clicks, looks, logRanks } = sums;
    if (!clicks.some((count, item) => count > 0 && looks[item] > 0))
      return refuse("too-little-data", "No row with an exposure was clicked. A longer log would answer.");
    const relevances = relevancesOf(sums, this.tables);
    const { relevance, low, high, prior, priorShare } = relevances;
    const { feedsByClicks } = options;
    const squares = (): number =>
      relevance.reduce((sum, each, item) => sum + each * each * sums.squaredLooks[item], 0);
    const level = this.model
      ? this.model.fitted.level
      : feedsByClicks && levelOfKept(feedsByClicks, squares());
    for (let item = 0; level && item < items.length; item++) {
      relevance[item] *= level.estimate;
      prior[item] *= level.estimate;
      looks[item] /= level.estimate;
      low[item] *= level.low;
      high[item] = Math.min(1, high[item] * level.high);
    }
    const gradeEdges = givenEdges ?? percentiles(relevance);
    const grades = gradesOf(relevance, gradeEdges);
    return {
      status: "ok",
      items,
      ...relevances,
      grades,
      impressions,
      clicks,
      looks,
      usualRanks: logRanks.map((sum, item) => Math.exp(sum / impressions[item])),
      leansOnPrior: grades.map((_, item) => Number(priorShare[item] > 0.5)),
      level: LEVEL,
      sharedDoubt: {
        low: level ? level.low / level.estimate : 1,
        high: level ? level.high / level.estimate : 1,
      },
      gradeEdges,
      unexposedRows: this.unexposedRows,
      assumptions: [...this.tables.assumptions, PRIOR],
    };
  }
}

/** `Judge` in one call. */
export function judgeItems(input: JudgedRows & LookSource & GradeOptions): Judgments | Refusal {
  checkOptionNames(input, [...COLUMNS, ...LOOK_SOURCES, "impressions", "queries", ...FINISHING]);
  const { model, exposure, severity, gradeEdges, feedsByClicks, ...rows } = input;
  return new Judge({ model, exposure, severity }).add(rows).finish({ gradeEdges, feedsByClicks });
}
