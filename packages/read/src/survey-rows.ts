import { ALL_SAMPLE_ROWS, findMoreCrawlers, SAMPLE_ROWS, type Survey, Surveyor, sum } from "@feedaudit/logs";
import { notesFor } from "./files/note";
import type { Fold, Folded } from "./fold";
import type { LogHandle } from "./log-handle";
import type { PassOptions } from "./read-options";

/** A fold's result, with each group's survey beside its state. */
export interface Surveyed<State> extends Folded<State> {
  groups: (Folded<State>["groups"][number] & { survey: Survey })[];
}

/**
 * Surveys each group while `fold` runs, whose columns must include `AUDIT_NEEDS`. Crawlers show only in the whole log's
 * counts, so where there are some it is read again, and neither the survey nor the fold sees them.
 */
export async function surveyRows<State>(
  log: Pick<LogHandle, "fold">,
  fold: Fold<State>,
  { keepCrawlers, ...pass }: PassOptions & { keepCrawlers?: boolean } = {},
): Promise<Surveyed<State>> {
  const leftOut = new Map<string | null, Survey["leftOut"]>();
  const sampleRows = (): number => Math.min(SAMPLE_ROWS, ALL_SAMPLE_ROWS / leftOut.size);
  for (;;) {
    const { source, groups, ...labels } = await log.fold<{ surveyor: Surveyor; state: State }>(
      {
        columns: fold.columns,
        takesCounts: fold.takesCounts,
        borrows: fold.borrows,
        cellsIn: ({ surveyor }) => surveyor.knownCells,
        start(key) {
          leftOut.set(key, leftOut.get(key));
          return { surveyor: new Surveyor(leftOut.get(key)), state: fold.start(key) };
        },
        add: ({ surveyor, state }, batch) => fold.add(state, surveyor.add(batch, sampleRows())),
      },
      { ...pass, feedHashes: true },
    );
    const surveyed: Surveyed<State>["groups"] = [];
    // Each surveyor is let go as it finishes, so that the next can use its memory.
    for (let group = groups.shift(); group; group = groups.shift()) {
      const { surveyor, state } = group.state;
      surveyed.push({ ...group, state, survey: surveyor.finish(sampleRows()) });
    }
    const found = keepCrawlers
      ? []
      : surveyed.map(({ key, survey }) => ({ key, more: findMoreCrawlers(survey) }));
    if (found.every(({ more }) => more === undefined)) {
      const rounds = surveyed.flatMap(({ survey }) => survey.leftOut?.crawlers ?? []);
      const notes = [...source.notes, ...notesFor({ crawlers: sum(rounds.map(({ feeds }) => feeds)) })];
      return { ...labels, source: { ...source, notes }, groups: surveyed };
    }
    for (const { key, more } of found) if (more) leftOut.set(key, more);
  }
}
