import { FileError, type Refusal } from "@feedaudit/contract";
import { diversity } from "@feedaudit/ranking";
import type { Batch, Folded, LogHandle, Needs, Source, TableFile, TableKind } from "@feedaudit/read";
import {
  checkMeasureOrder,
  DIVERSITY_RULES,
  type DiversityOptions,
  MEASURE_RULES,
} from "../../diversity/node/options";
import { memoryShare } from "../../evaluate/node/compared-group";
import { basisConflicts } from "../../exposure/node/given-basis";
import { bothPasses, withIfReadable } from "../../exposure/node/read-again";
import { reportGroups } from "../../log-report";
import { withJobLog } from "../../node/job-log";
import { planTable } from "../../node/outputs";
import { pickOptions } from "../../option-rules";
import type { FileJob } from "../../watch/node/watch-job";
import type { RerankReport, WrittenRanks } from "../result";
import { type Bases, type FloorBasis, findBases } from "./bases";
import { RerankedGroup, type Setting } from "./reranked-group";
import { ScoreCheck } from "./score-check";

/** A log with scores and viewpoints, and the floors to hold its feeds to. */
export interface RerankFilesOptions extends Omit<DiversityOptions, "floor" | "out"> {
  /** The least exposed diversity, from 0 to 1. Several give a frontier. */
  floor: number | readonly number[];
  /** A .csv, .csv.gz or .parquet file for the log's rows with their new ranks. */
  out?: string;
}

const MAX_FLOORS = 20;

function areFloors(value: unknown): boolean {
  const floors = [value].flat();
  return floors.length > 0 && floors.length <= MAX_FLOORS && floors.every(DIVERSITY_RULES.floor.accepts);
}

export const JOB: FileJob<"rerank", RerankFilesOptions, RerankReport> = {
  name: "rerank",
  rules: {
    ...DIVERSITY_RULES,
    floor: { accepts: areFloors, expected: `up to ${MAX_FLOORS} numbers from 0 to 1`, required: true },
  },
  // The score orders the feeds, and `force` passes the check on it, wherever exposure comes from.
  conflicts: basisConflicts("score", "force"),
  run: rerank,
};

const COLUMNS: Needs = {
  feed: "required",
  rank: "required",
  viewpoint: "required",
  score: "optional",
  reader: "optional",
  click: "optional",
};

const CHECKED_COLUMNS: Needs = { item: "required", score: "required", click: "required" };

const NEW_RANKS: TableKind = {
  noun: "a table of new ranks",
  mark: "feedaudit_new_ranks",
  header: /,new_rank/,
};

async function rerank(options: RerankFilesOptions): Promise<RerankReport> {
  checkMeasureOrder(options);
  return withJobLog(options, async (log) => {
    const file = await planTable(options, NEW_RANKS);
    const { source, setting, bases } = await prepare(log, options);
    const { groups, written } = await reorder(log, setting, bases, file);
    const report = reportGroups(
      { source: bothPasses(source, bases.surveyed?.source), groups },
      ({ state }) => (state instanceof RerankedGroup ? state.finish() : state),
    );
    return { ...report, ...(written && { written }) };
  });
}

/** A floor depends on how many viewpoints there are, so they cost a first pass, which also checks the scores. */
async function prepare(
  log: LogHandle,
  options: RerankFilesOptions,
): Promise<{ source: Source; setting: Setting; bases: Bases }> {
  const { viewpoints, force } = options;
  const floors = [...new Set([options.floor].flat())].sort((low, high) => low - high);
  const read = (extra: Needs): Promise<Folded<ScoreCheck | undefined>> => {
    let groups = 0;
    return log.fold(
      {
        columns: { ...COLUMNS, ...extra },
        start() {
          groups++;
          return extra.item && new ScoreCheck();
        },
        add: (check, batch) => check?.add(batch, memoryShare(groups)),
      },
      { viewpoints, feedHashes: true },
    );
  };
  const { source, groups, viewpointLabels: found = [] } = await withIfReadable(CHECKED_COLUMNS, read);
  const viewpointLabels = viewpoints ? [...viewpoints] : found.toSorted();
  if (viewpointLabels.length < 2) {
    throw new FileError(
      `${options.files[0]} has one viewpoint, so no order is more diverse than another. Name another column with \`viewpoint\`.`,
    );
  }
  const measure = pickOptions(options, MEASURE_RULES);
  // A measure that does not fit the viewpoints fails here, before the long passes.
  diversity({ shares: viewpointLabels.map(() => 1), ...measure });
  const { of, surveyed } = await findBases(log, options);
  const checked = new Map(
    groups.map(({ key, state: check }) => {
      const basis = of(key);
      return [key, check && basis.status === "ok" ? check.applyTo(basis, force) : basis];
    }),
  );
  const { click, score } = source.columns;
  const keys = [...checked.keys()];
  return {
    source,
    setting: { floors, measure, viewpointLabels, keys, hasClicks: Boolean(click), hasScores: Boolean(score) },
    bases: { of: (key) => checked.get(key) as FloorBasis | Refusal, surveyed },
  };
}

/** One pass searches each feed, values its new order, and writes it. */
async function reorder(
  log: LogHandle,
  setting: Setting,
  { of, surveyed }: Bases,
  file: TableFile | undefined,
): Promise<{ groups: { key: string | null; state: RerankedGroup | Refusal }[]; written?: WrittenRanks }> {
  const states = new Map<string | null, RerankedGroup | Refusal>();
  const start = (key: string | null): string | null => {
    const basis = of(key);
    const valued = (batch: Batch): Batch => surveyed?.kept(key, batch) ?? batch;
    states.set(key, basis.status === "ok" ? new RerankedGroup(setting, basis, valued) : basis);
    return key;
  };
  const add = (key: string | null, batch: Batch): Float64Array[] | undefined => {
    const state = states.get(key);
    return state instanceof RerankedGroup ? state.add(batch) : undefined;
  };
  const columns: Needs = { ...COLUMNS, ...(surveyed && { item: "optional" }) };
  const pass = { ...surveyed?.pass, viewpoints: setting.viewpointLabels };
  const { floors, keys } = setting;
  let written: WrittenRanks | undefined;
  if (keys.every((key) => of(key).status === "refused")) for (const key of keys) start(key);
  else if (!file) await log.fold({ columns, start, add }, pass);
  else {
    const names = floors.map((floor) =>
      floors.length > 1 ? `new_rank_${floor}`.replace(/\W/g, "_") : "new_rank",
    );
    const added = Object.fromEntries(names.map((name) => [name, Uint16Array]));
    const extend = (key: string | null, batch: Batch): Extended => {
      const newRanks = add(key, batch);
      return newRanks && { batch, values: Object.fromEntries(names.map((name, at) => [name, newRanks[at]])) };
    };
    const table = await log.writeRows({ ...file, columns, added, start, extend }, pass);
    written = { path: file.path, columns: names, ...table };
  }
  return { groups: keys.map((key) => ({ key, state: states.get(key) as RerankedGroup | Refusal })), written };
}

type Extended = { batch: Batch; values: Record<string, Float64Array> } | undefined;
