import { FileError, LimitError } from "@feedaudit/contract";
import { type Survey, withoutCrawlers } from "@feedaudit/logs";
import type { Batch, Fold, Folded, LogHandle, Needs, PassOptions, Source } from "@feedaudit/read";

/** The groups of a survey that was the latest pass over its log. */
interface Surveys {
  groups: { key: string | null; survey: Pick<Survey, "leftOut"> }[];
}

/** Leaves out of a later pass the feeds that the survey of their group left out. */
export function surveyedFeeds({ groups }: Surveys): (key: string | null, batch: Batch) => Batch {
  const crawlers = new Map(groups.map(({ key, survey }) => [key, survey.leftOut?.crawlers ?? []]));
  return (key, batch) => crawlers.get(key)?.reduce(withoutCrawlers, batch) ?? batch;
}

/** What was read, for a job that may have surveyed the log before its own pass. */
export function bothPasses(source: Source, surveyed: Source | undefined): Source {
  const notes = new Map([...source.notes, ...(surveyed?.notes ?? [])].map((note) => [note.code, note]));
  return { ...source, columns: { ...surveyed?.columns, ...source.columns }, notes: [...notes.values()] };
}

/** Another pass over the feeds that were surveyed, with items numbered alike, so that a model of the survey fits it. */
export async function foldAgain<State>(
  log: LogHandle,
  surveys: Surveys,
  fold: Fold<State>,
  pass: PassOptions = {},
): Promise<Folded<State>> {
  const kept = surveyedFeeds(surveys);
  const folded = await log.fold<{ key: string | null; state: State }>(
    {
      columns: fold.columns,
      start: (key) => ({ key, state: fold.start(key) }),
      add: ({ key, state }, batch) => fold.add(state, kept(key, batch)),
    },
    { ...pass, sameItems: true },
  );
  return { ...folded, groups: folded.groups.map((group) => ({ ...group, state: group.state.state })) };
}

/** A pass with some columns that only a check needs. If the log lacks them, or they cannot be read, it runs without. */
export function withIfReadable<Result>(
  columns: Needs,
  pass: (extra: Needs) => Promise<Result>,
): Promise<Result> {
  return pass(columns).catch((error) => {
    if (error instanceof FileError || error instanceof LimitError) return pass({});
    throw error;
  });
}
