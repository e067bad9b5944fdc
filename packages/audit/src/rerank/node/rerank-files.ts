import { FileError, type Refusal } from "@feedaudit/contract";
import { diversity } from "@feedaudit/ranking";
import {
  type Batch,
  type LogHandle,
  type Needs,
  resolveOutput,
  type Source,
  type TableFile,
  type TableKind,
  tableDestination,
} from "@feedaudit/read";
import { MEASURE_RULES } from "../../diversity/node/options";
import { reportGroups } from "../../log-report";
import { bothPasses } from "../../node/both-passes";
import { withJobLog } from "../../node/job-log";
import { pickOptions } from "../../option-rules";
import type { RerankReport, WrittenRanks } from "../result";
import { type Bases, findBases } from "./bases";
import { checkRerankOptions, type RerankFilesOptions } from "./options";
import { RerankedGroup, type Setting } from "./reranked-group";

const COLUMNS: Needs = {
  feed: "required",
  rank: "required",
  viewpoint: "required",
  score: "optional",
  reader: "optional",
  click: "optional",
};

const NEW_RANKS: TableKind = {
  noun: "a table of new ranks",
  mark: "feedaudit_new_ranks",
  header: /,new_rank/,
};

export async function rerank(options: RerankFilesOptions): Promise<RerankReport> {
  const floors = checkRerankOptions(options);
  return withJobLog(options, {}, async (log) => {
    const file = await planOutput(options);
    const { source, setting } = await findSetting(log, options, floors);
    const bases = await findBases(log, options);
    const { groups, written } = await reorder(log, setting, bases, file);
    const report = reportGroups(
      { source: bothPasses(source, bases.surveyed?.source), groups },
      ({ state }) => (state instanceof RerankedGroup ? state.finish() : state),
    );
    return { ...report, ...(written && { written }) };
  });
}

/** Refuses, before the log is read, a file that could not be written or would replace one that it must not. */
async function planOutput(options: RerankFilesOptions): Promise<TableFile | undefined> {
  const { out, files, clickLog, labels, exposure } = options;
  if (out === undefined) return undefined;
  const inputs = [...files, clickLog, labels, exposure].filter((path) => path !== undefined);
  const file = { path: out, kind: NEW_RANKS, inputs };
  await resolveOutput(tableDestination(file));
  return file;
}

/** A floor depends on how many viewpoints there are, so they cost a first pass. */
async function findSetting(
  log: LogHandle,
  options: RerankFilesOptions,
  floors: number[],
): Promise<{ source: Source; setting: Setting }> {
  const { viewpoints } = options;
  const fold = { columns: COLUMNS, start: (): null => null, add: (): void => {} };
  const { source, groups, viewpointLabels: found = [] } = await log.fold(fold, { viewpoints });
  const viewpointLabels = viewpoints ? [...viewpoints] : found.toSorted();
  if (viewpointLabels.length < 2) {
    throw new FileError(
      `${options.files[0]} has one viewpoint, so no order is more diverse than another. Name another column with \`viewpoint\`.`,
    );
  }
  const measure = pickOptions(options, MEASURE_RULES);
  // A measure that does not fit the viewpoints fails here, before the long passes.
  diversity({ shares: viewpointLabels.map(() => 1), ...measure });
  const keys = groups.map(({ key }) => key);
  const { click, score } = source.columns;
  return {
    source,
    setting: { floors, measure, viewpointLabels, keys, hasClicks: Boolean(click), hasScores: Boolean(score) },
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
