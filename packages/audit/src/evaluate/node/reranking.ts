import { type Refusal, refuse } from "@feedaudit/contract";
import type { Survey } from "@feedaudit/logs";
import type { Exposure, FeedEnds } from "@feedaudit/offpolicy";
import { type Fold, type Folded, type LogHandle, type Needs, type Source, surveyRows } from "@feedaudit/read";
import { type ClickBasis, clickBasis, withWayThrough } from "../../exposure/basis";
import { ClickFall } from "../../exposure/click-fall";
import { readersForMoves } from "../../exposure/gated-readers";
import { foldAgain, withIfReadable } from "../../exposure/node/read-again";
import { readSavedExposure } from "../../exposure/node/saved-exposure";
import { surveyForExposure } from "../../exposure/node/survey-log";
import { gatedPositionBias } from "../../exposure/position-bias";
import { DEPENDENT, needsReaders } from "../../exposure/reader-gates";
import { type LogReport, reportGroups } from "../../log-report";
import { rankersResult } from "../rankers-result";
import type { EvaluationResult } from "../result";
import type { ReadersValuer } from "./by-readers";
import { ComparedGroup } from "./compared-group";
import type { EvaluateOptions } from "./options";
import { type Rankers, rankersOf } from "./rankers";

const CLICKS_ONLY = refuse(
  "cascade-or-budget",
  `${DEPENDENT}, and a model of that moves clicks and no other reward. Leave out \`reward\` to value the clicks, or test online.`,
);

const HAS_WAY_THROUGH = ["no-rank-variation", "rank-confounded", "too-little-data"];

/** Re-rankings' values. Unless exposure is given, the same pass finds the log's own. */
export function evaluateReranking(
  log: LogHandle,
  options: EvaluateOptions,
): Promise<LogReport<EvaluationResult>> {
  const rankers = rankersOf(options, log.columnNames);
  const isGiven = options.severity !== undefined || options.exposure !== undefined;
  return (isGiven ? underGivenExposure : underOwnExposure)(log, options, rankers);
}

function foldOf(
  rankers: Rankers,
  { reward }: EvaluateOptions,
  lengthOf: (key: string | null) => FeedEnds["length"],
): Fold<ComparedGroup> {
  const keys = new Set<string | null>();
  return {
    columns: { rank: "required", [reward ? "reward" : "click"]: "required", ...rankers.needs },
    start(key) {
      keys.add(key);
      return new ComparedGroup(rankers, lengthOf(key));
    },
    add: (group, batch) => group.add(batch, keys.size),
  };
}

/** A click on trust alone leads to no purchase, so another reward moves with exposure itself. */
function forReward(exposure: Exposure | Refusal, { reward }: EvaluateOptions): Exposure | Refusal {
  const ignoresTrust = reward !== undefined && exposure.status === "ok" && exposure.forClicks?.offsets;
  return ignoresTrust ? { ...exposure, forClicks: undefined } : exposure;
}

interface CheckedGroup {
  group: ComparedGroup;
  fall: ClickFall;
}

interface MaybeSurveyed extends Folded<CheckedGroup> {
  groups: (Folded<CheckedGroup>["groups"][number] & { survey?: Survey })[];
}

async function underGivenExposure(
  log: LogHandle,
  options: EvaluateOptions,
  rankers: Rankers,
): Promise<LogReport<EvaluationResult>> {
  const { severity, force, length } = options;
  const saved = options.exposure === undefined ? undefined : await readSavedExposure(options.exposure);
  const fold = foldOf(rankers, options, (key) => {
    const exposure = saved?.(key);
    if (length || exposure?.status !== "ok") return length;
    return exposure.assumptions.some(({ code }) => code === "length-scrolled") ? "scrolled" : "served";
  });
  const read = (extra: Needs): Promise<MaybeSurveyed> => {
    const checked: Fold<CheckedGroup> = {
      columns: { ...extra, ...fold.columns },
      start: (key) => ({
        group: fold.start(key),
        fall: new ClickFall({ severity, length, saved: saved?.(key) }),
      }),
      add({ group, fall }, batch) {
        fold.add(group, batch);
        fall.add(batch);
      },
    };
    const pass = { alsoRead: rankers.alsoRead, feedHashes: true, queryTexts: true };
    return extra.item ? surveyRows(log, checked, { ...pass, keepCrawlers: force }) : log.fold(checked, pass);
  };
  // Items and clicks serve only to find crawlers and a fitted target. Where they cannot be read, the result says that it was not checked.
  const folded = await withIfReadable({ item: "required", click: "required" }, read);
  return reportGroups(folded, ({ key, state: { group, fall }, survey }) => {
    group.checkRanks(options, folded.source);
    const exposure = saved && forReward(saved(key), options);
    const cells = survey?.tally.cells;
    const compared = group.comparison.finish({ severity, exposure, force, cells });
    return rankersResult(compared, {
      ...folded,
      names: rankers.names,
      unscored: group.unscored,
      isChecked: survey !== undefined,
      doubts: fall.doubts(cells),
    });
  });
}

async function underOwnExposure(
  log: LogHandle,
  options: EvaluateOptions,
  rankers: Rankers,
): Promise<LogReport<EvaluationResult>> {
  const { force, length = "served" } = options;
  // Where scrolling may have ended the feeds and that matters, the audit asks.
  const fold = foldOf(rankers, options, () => length);
  const own = { alsoRead: rankers.alsoRead, queryTexts: true };
  const surveyed = await surveyForExposure(log, options, fold, own);
  const { source } = surveyed;
  const bases = new Map<string | null, ClickBasis | Refusal>();
  for (const { key, state, survey } of surveyed.groups) {
    state.checkRanks(options, source);
    bases.set(key, await basisOf(survey, source, options));
  }
  const valuers = new Map<string | null, ReadersValuer | undefined>();
  if ([...bases.values()].some((basis) => "readers" in basis)) {
    const { ReadersValuer } = await import("./by-readers");
    const again: Fold<ReadersValuer | undefined> = {
      columns: { ...fold.columns, item: "required" },
      start(key) {
        const basis = bases.get(key);
        return basis && "readers" in basis ? new ReadersValuer(basis.readers, rankers.of) : undefined;
      },
      add: (valuer, batch) => valuer?.add(batch),
    };
    const { groups } = await foldAgain(log, surveyed, again, { ...surveyed.pass, ...own });
    for (const { key, state } of groups) valuers.set(key, state);
  }
  const isChecked = source.columns.item !== undefined;
  return reportGroups(surveyed, ({ key, state: { comparison, unscored }, survey }) => {
    const checks = { cells: isChecked ? survey.tally.cells : undefined, force };
    const basis = bases.get(key) as ClickBasis | Refusal;
    const compared =
      valuers.get(key)?.finish((severity) => comparison.finish({ severity, ...checks })) ??
      ("reason" in basis ? basis : comparison.finish({ ...basis, ...checks }));
    return rankersResult(compared, { ...surveyed, names: rankers.names, unscored, isChecked });
  });
}

/** What moves a reward to another rank: exposure, or where that depends on the rows above, a model of the readers. */
async function basisOf(
  survey: Survey,
  source: Source,
  options: EvaluateOptions,
): Promise<ClickBasis | Refusal> {
  const checked = gatedPositionBias(survey, source, options);
  if (options.reward !== undefined && needsReaders(checked)) return CLICKS_ONLY;
  const readers =
    options.reward === undefined ? await readersForMoves(survey, checked, source, options) : undefined;
  const basis = clickBasis({ source: "audit", exposure: forReward(checked.exposure, options), readers });
  return "reason" in basis && HAS_WAY_THROUGH.includes(basis.reason)
    ? withWayThrough(basis, { source: "audit" })
    : basis;
}
