import { LimitError, MAX_RANK } from "@feedaudit/contract";
import type { Column } from "@feedaudit/logs";
import { type AlsoRead, alsoField, KINDS } from "../columns/also-read";
import { ROLES, type RoleFields, VALUE_ROLES } from "../columns/roles";
import type { Chunk } from "../duckdb/chunk";
import type { ClickJoin } from "../joins/clicks";
import { type Joins, targetJoins } from "../joins/load-joins";
import { targetFields } from "../joins/targets";
import { BLANK, SEVERAL } from "../query/value-rules";
import { FaultFound, StartOver, type Strategy } from "./interruptions";
import type { LabelSets } from "./label-sets";
import type { Numbering } from "./numbering";
import type { Rows } from "./rows";
import { splitTotals } from "./totals";

/** Turns chunks into rows, which last until the next one, joins them, and counts what it had to interpret. */
export class ChunkDecoder {
  readonly counts = {
    rows: 0,
    /** The rows of a table of totals. `rows` then counts the impressions behind them. */
    totals: 0,
    rankZero: 0,
    /** Rows logged at rank 1, counted only where ranks start at 0. */
    rankOne: 0,
    severalClicks: 0,
    blankClicks: 0,
    blankDisplays: 0,
    blankRewards: 0,
    blankReaders: 0,
    blankTimes: 0,
  };
  /** Whether a planned rank is 0 where the served ones are taken to count from 1. */
  hasPlannedZero = false;
  private readonly hasZero = { click: false, reward: false };

  constructor(
    private readonly strategy: Strategy,
    private readonly numbering: Numbering,
    private readonly joins: Joins,
    private readonly labelSets: LabelSets | undefined,
    private readonly also: readonly AlsoRead[] = [],
  ) {}

  decode(chunk: Chunk): Rows {
    if (chunk.hasNull()) throw new FaultFound({ kind: "bad-value" });
    const { numbering, joins, counts, labelSets } = this;
    const groups = chunk.has("group") ? numbering.groups(chunk) : undefined;
    const values = roleValues(chunk);
    const totals = chunk.has("impressionCount") ? chunk.numbers("impressionCount", Float64Array) : undefined;
    const rows: Rows = {
      ...values,
      items: chunk.has("item") ? numbering.items(chunk) : new Uint32Array(chunk.size),
      ranks: values.ranks ? this.shiftRanks(values.ranks, totals) : new Uint16Array(chunk.size).fill(1),
      clicks: values.clicks ? this.recodeClicks(values.clicks) : this.joinedClicks(chunk),
    };
    for (const [index, { as }] of this.also.entries())
      rows[alsoField(index)] = chunk.numbers<Float64Array | Uint32Array>(alsoField(index), KINDS[as].array);
    if (groups) rows.groups = groups;
    if (chunk.has("feed")) rows.feedKeys = chunk.numbers("feed", BigInt64Array);
    if (chunk.has("rowNumber")) rows.rowNumbers = chunk.numbers("rowNumber", Uint32Array);
    if (chunk.has("feedHash")) rows.rowFeedHashes = chunk.numbers("feedHash", Uint32Array);
    if (values.displayed) counts.blankDisplays += recode(values.displayed, BLANK, 0);
    if (rows.plannedRanks) this.shiftPlanned(rows.plannedRanks);
    if (rows.readers) counts.blankReaders += countZeros(rows.readers);
    if (rows.times) counts.blankTimes += countNaNs(rows.times);
    if (rows.rewards) this.fillRewards(rows.rewards);
    if (joins.reward) rows.rewards = this.joinedRewards(chunk);
    this.addTargets(chunk, rows);
    if (chunk.has("query")) rows.queries = numbering.queries.ofChunk(chunk);
    if (chunk.has("viewpoint")) rows.viewpoints = labelSets?.ofChunk(chunk) ?? numbering.viewpoints(chunk);
    if (joins.viewpoint) {
      const numbers = joins.viewpoint.lookup.find(chunk.words("viewpointKey"));
      const row = numbers.findIndex(Number.isNaN);
      if (row >= 0)
        throw new FaultFound({
          kind: "no-label",
          itemKey: chunk.numbers("viewpointKey", BigInt64Array)[row],
        });
      const { labels } = joins.viewpoint;
      rows.viewpoints = labelSets?.ofJoined(numbers, labels) ?? numbering.joinedViewpoints(numbers, labels);
    }
    // A column that never says 0 leaves it blank, as a join does. Beside zeros, a blank may mean "not known".
    if (counts.blankClicks > 0 && this.hasZero.click)
      throw new FaultFound({ kind: "blank-among-zeros", role: "click" });
    if (counts.blankRewards > 0 && this.hasZero.reward)
      throw new FaultFound({ kind: "blank-among-zeros", role: "reward" });
    if (totals) return this.countTotals(rows, totals, chunk.numbers("clickCount", Float64Array));
    counts.rows += chunk.size;
    return rows;
  }

  private countTotals(rows: Rows, impressions: Float64Array, logged: Float64Array): Rows {
    // Only a single impression may have more clicks than that.
    const clicks = logged.map((count, row) => Math.min(count || 0, impressions[row]));
    for (let row = 0; row < clicks.length; row++) {
      this.counts.rows += impressions[row];
      if (Number.isNaN(logged[row])) this.counts.blankClicks += impressions[row];
      if (clicks[row] < logged[row]) this.counts.severalClicks++;
    }
    this.counts.totals += clicks.length;
    return splitTotals(rows, impressions, clicks);
  }

  private joinedRewards(chunk: Chunk): Float64Array {
    const { lookup, isSummed } = this.joins.reward as ClickJoin;
    return lookup.find(chunk.words("rewardKey")).map((found) => (isSummed ? found || 0 : Number(found > 0)));
  }

  private shiftRanks(ranks: Uint16Array, totals: Float64Array | undefined): Uint16Array {
    if (!this.strategy.ranksFromZero) {
      if (ranks.includes(0)) throw new StartOver({ ranksFromZero: true });
      return ranks;
    }
    requireRoomToShift(ranks);
    for (let row = 0; row < ranks.length; row++) {
      const logged = ranks[row]++;
      if (logged === 0) this.counts.rankZero += totals ? totals[row] : 1;
      else if (logged === 1) this.counts.rankOne += totals ? totals[row] : 1;
    }
    return ranks;
  }

  private shiftPlanned(ranks: Uint16Array): void {
    if (this.strategy.ranksFromZero) {
      requireRoomToShift(ranks);
      for (let row = 0; row < ranks.length; row++) ranks[row]++;
    } else if (ranks.includes(0)) {
      this.hasPlannedZero = true;
      // This pass will be refused or start over. Until then, a fold must not meet a rank 0.
      for (let row = 0; row < ranks.length; row++) ranks[row] ||= 1;
    }
  }

  private recodeClicks(clicks: Uint8Array): Uint8Array {
    this.hasZero.click ||= clicks.includes(0);
    this.counts.severalClicks += recode(clicks, SEVERAL, 1);
    this.counts.blankClicks += recode(clicks, BLANK, 0);
    return clicks;
  }

  private joinedClicks(chunk: Chunk): Uint8Array {
    const clicks = new Uint8Array(chunk.size);
    const found = this.joins.click?.lookup.find(chunk.words("clickKey"));
    for (let row = 0; found && row < clicks.length; row++) {
      if (found[row] > 0) clicks[row] = 1;
      if (found[row] > 1) this.counts.severalClicks++;
    }
    return clicks;
  }

  private fillRewards(rewards: Float64Array): void {
    this.hasZero.reward ||= rewards.includes(0);
    for (let row = 0; row < rewards.length; row++) {
      if (!Number.isNaN(rewards[row])) continue;
      rewards[row] = 0;
      this.counts.blankRewards++;
    }
  }

  private addTargets(chunk: Chunk, rows: Rows): void {
    this.shiftTargets("targetRanks", rows.targetRanks);
    for (const [index, { as }] of this.also.entries())
      if (as === "rank") this.shiftTargets(alsoField(index), rows[alsoField(index)]);
    for (const { role, index, lookup, slots } of targetJoins(this.joins)) {
      const fields = targetFields(role, index);
      rows[fields.values] = lookup.find(chunk.words(`target${index}Key`));
      rows[fields.slots] = slots.find(chunk.words(`targetScope${index}`));
    }
  }

  private shiftTargets(field: string, ranks: Float64Array | Uint32Array | undefined): void {
    const shifted = this.strategy.targetRanksFromZero;
    if (ranks && shifted.includes(field)) for (let row = 0; row < ranks.length; row++) ranks[row]++;
    else if (ranks?.includes(0)) throw new StartOver({ targetRanksFromZero: [...shifted, field] });
  }
}

/** The values of each role that the chunk has, as their rules gave them. */
function roleValues(chunk: Chunk): RoleFields {
  const fields: Record<string, Column> = {};
  for (const role of VALUE_ROLES) {
    const { values } = ROLES[role];
    if (values && chunk.has(role)) fields[values.field] = chunk.numbers<Column>(role, values.array);
  }
  return fields;
}

function requireRoomToShift(ranks: Uint16Array): void {
  if (ranks.includes(MAX_RANK))
    throw new LimitError("Ranks that start at 0 may go up to 65,534, and one is 65,535.");
}

function countZeros(values: Uint32Array): number {
  let count = 0;
  for (let row = 0; row < values.length; row++) if (values[row] === 0) count++;
  return count;
}

function countNaNs(values: Float64Array): number {
  let count = 0;
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) count++;
  return count;
}

/** Replaces each `code` with `value`, and returns how many there were. A Buffer searches at the speed of `memchr`. */
function recode(codes: Uint8Array, code: number, value: number): number {
  if (!Buffer.from(codes.buffer, codes.byteOffset, codes.length).includes(code)) return 0;
  let count = 0;
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] !== code) continue;
    codes[row] = value;
    count++;
  }
  return count;
}
