import { createHash, type KeyObject } from "node:crypto";
import { InputError } from "@feedaudit/contract";
import type { Recipe } from "@feedaudit/digest";
import { checkStoredName, checkStoredValues } from "@feedaudit/digest/internal";
import { ROLES, VALUE_ROLES } from "../columns/roles";
import { filesIn } from "../files/table";
import type { Fold, Folded } from "../fold";
import type { LogFiles } from "../log-files";
import type { PassOptions, ReadOptions } from "../read-options";
import type { Needs, Source } from "../source";
import { surveyRows } from "../survey-rows";
import { COUNT_NEEDS, tallyOf } from "./count-rows";
import { hashSources } from "./hash-sources";
import { keyIdOf } from "./item-keys";
import { countViewpoints, feedsByLabel, labelViewpoints, type ViewpointTable } from "./viewpoint-table";
import type { Reduced } from "./write-digest";

/** The options for what a digest does not keep. */
const ROW_OPTIONS = [
  ...VALUE_ROLES.flatMap((role) => (ROLES[role].isInDigest ? [] : [role, ...(ROLES[role].joinedBy ?? [])])),
  "viewpoints" as const,
];

/** The roles whose values a digest keeps. */
const TEXT_ROLES = ["by", "viewpoint"] as const;

/** What a digest needs of an open log. */
interface OpenRows {
  options: ReadOptions;
  files: LogFiles;
  /** For a keyed digest, it gives `itemKeys`. */
  fold<State>(fold: Fold<State>, pass?: PassOptions): Promise<Folded<State>>;
}

/** Reduces raw logs to a digest, in one pass unless they hold crawlers. */
export async function digestLogs({ options, files, fold }: OpenRows, key?: KeyObject): Promise<Reduced> {
  checkLogOptions(options);
  const hasViewpoints = (options.viewpoint ?? options.labels) !== undefined;
  const columns: Needs = {
    ...COUNT_NEEDS,
    ...(hasViewpoints && { viewpoint: "required" }),
  };
  const lookup = Object.values(await files.secondFiles(columns)).flatMap(filesIn);
  const sources = await hashSources({ log: filesIn(files.tables), lookup }, options.signal);
  const { source, groups, viewpointLabels } = await surveyRows<ViewpointTable>(
    { fold },
    {
      columns,
      takesCounts: true,
      borrows: true,
      start: () => ({ impressions: [], feeds: [], isMixed: false }),
      add: countViewpoints,
    },
  );
  // Only now are the columns known that were recognised by their names.
  for (const role of TEXT_ROLES) {
    for (const column of source.columns[role] ?? []) checkStoredName(role, column, source.columns);
  }
  const digest = {
    sources,
    recipe: recipeOf(options, source),
    notes: source.notes.filter(({ code }) => !code.includes("reader")),
    ...(key && { keyId: keyIdOf(key) }),
    groups: groups.map(({ state, survey, itemKeys, ...group }) => ({
      ...group,
      tally: { ...tallyOf(survey), ...(itemKeys && { itemKeys }) },
      ...(viewpointLabels && { viewpointCounts: labelViewpoints(state, viewpointLabels) }),
    })),
  };
  checkStoredValues(digest.groups, digest.recipe, feedsByLabel(groups.map(({ state }) => state)));
  return { digest, source };
}

function checkLogOptions(options: ReadOptions): void {
  const argument = ROW_OPTIONS.find(
    (name) => options[name] !== undefined && !(name === "time" && options.every),
  );
  if (argument)
    throw new InputError({
      argument,
      value: options[argument],
      expected: "none, as a digest does not keep it",
    });
  if (options.score && !options.score.edges) {
    throw new InputError({
      argument: "score.edges",
      value: undefined,
      expected: "the edges of the score's buckets",
    });
  }
  for (const role of TEXT_ROLES) {
    const column = options[role];
    if (column !== undefined) checkStoredName(role, column, options);
  }
}

function recipeOf(
  { minDisplayed, score }: ReadOptions,
  // The reader changes no count, so shards merge whether or not they name one.
  { columns: { reader: _, ...columns }, dataset, notes, periods }: Source,
): Recipe {
  return {
    columns,
    ranksShifted: notes.some(({ code }) => code === "ranks-shifted"),
    minDisplayed,
    scoreEdgesSha256: score && createHash("sha256").update(JSON.stringify(score.edges)).digest("hex"),
    dataset,
    periods,
  };
}
