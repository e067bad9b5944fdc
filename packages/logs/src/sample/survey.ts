import { type Crawlers, checkCrawlers, withoutCrawlers } from "../checks/crawlers";
import { spreadOverRows } from "../company/groups";
import { KeyIndex } from "../tally/key-index";
import type { Cells, Tally } from "../tally/tally";
import { TallyBuilder } from "../tally/tally-builder";
import { type FeedSample, FeedSampler } from "./feed-sampler";
import type { DetailedLog } from "./feed-store";

/** All that an audit needs of a log: its counts, and the rows of some of its feeds. */
export interface Survey {
  tally: Tally;
  /** Absent where rows have no feed id. */
  sample?: FeedSample;
  /** Where rows have a planned rank: the counts again, with an item for each planned rank and feed length. */
  plannedCells?: Cells;
  /** Where crawlers were left out: what each reading of the log found, and its counts before the first. */
  leftOut?: { crawlers: Crawlers[]; cells: Cells };
}

/** Leaving some crawlers out can reveal others. Any that remain after this many rounds get a refusal. */
const MAX_ROUNDS = 3;

/** Surveys batches of whole feeds, in memory that grows with cells and not with rows. */
export class Surveyor {
  private readonly builder = new TallyBuilder();
  private readonly sampler = new FeedSampler();
  private planned: { builder: TallyBuilder; index: KeyIndex } | undefined;

  /** Give it what `findMoreCrawlers` made of an earlier survey, and it leaves those feeds out. */
  constructor(private readonly leftOut?: Survey["leftOut"]) {}

  /** Returns the feeds that it kept. `sampleRows` is the limit of `FeedSampler`. */
  add<Batch extends DetailedLog>(batch: Batch, sampleRows?: number): Batch {
    const kept =
      this.leftOut?.crawlers.reduce((rest, crawlers) => withoutCrawlers(rest, crawlers), batch) ?? batch;
    this.builder.add(kept);
    this.sampler.add(kept, sampleRows);
    if (kept.plannedRanks) this.addPlanned(kept, kept.plannedRanks);
    return kept;
  }

  /** As a `TallyBuilder`'s. */
  get knownCells(): number {
    return this.builder.knownCells;
  }

  finish(sampleRows?: number): Survey {
    const { leftOut } = this;
    const plannedCells = this.planned?.builder.finish().cells;
    return { tally: this.builder.finish(), sample: this.sampler.finish(sampleRows), plannedCells, leftOut };
  }

  private addPlanned({ feedOffsets, ranks, clicks, counts }: DetailedLog, plannedRanks: Uint16Array): void {
    this.planned ??= { builder: new TallyBuilder(), index: new KeyIndex() };
    const { builder, index } = this.planned;
    const lengths = new Uint32Array(ranks.length);
    if (feedOffsets) spreadOverRows(feedOffsets, lengths, (start, end) => end - start);
    const items = lengths.map((length, row) => index.indexOf(plannedRanks[row], length));
    builder.add({ feedOffsets, items, ranks, clicks, counts });
  }
}

/** What to leave out of another survey of the same log, if this one still holds crawlers. */
export function findMoreCrawlers({ tally, leftOut }: Survey): Survey["leftOut"] {
  if (!tally.profiles || leftOut?.crawlers.length === MAX_ROUNDS) return undefined;
  const found = checkCrawlers(tally.profiles, tally.totals.clicks);
  if (found.verdict === "passed") return undefined;
  return { crawlers: [...(leftOut?.crawlers ?? []), found], cells: leftOut?.cells ?? tally.cells };
}

/** The survey of a log held in memory, less its crawlers unless `keepCrawlers` is set. */
export function surveyLog(
  log: DetailedLog,
  { keepCrawlers = false }: { keepCrawlers?: boolean } = {},
): Survey {
  for (let leftOut: Survey["leftOut"]; ; ) {
    const surveyor = new Surveyor(leftOut);
    surveyor.add(log);
    const survey = surveyor.finish();
    leftOut = keepCrawlers ? undefined : findMoreCrawlers(survey);
    if (!leftOut) return survey;
  }
}
