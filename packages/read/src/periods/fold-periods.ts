import { FileError, LimitError } from "@feedaudit/contract";
import { sortGroups } from "@feedaudit/digest/internal";
import { quoted } from "../columns/find-column";
import type { Fold, Folded } from "../fold";
import { PartItems } from "../rows/part-items";
import type { Batch } from "../rows/rows";
import { splitGroups } from "../rows/split-groups";
import type { Source } from "../source";
import { calendar, DAY, UNDATED } from "./calendar";

const MAX_GROUPS = 1000;

/** The items of each period, by its key. */
export type PeriodItems = Map<string, PartItems>;

/** The periods met in one value of `by`, or in the whole log. */
interface Periods<State> {
  value: string | null;
  numbers: Map<string, number>;
  groups: { key: string; items: PartItems; state: State }[];
}

/** When each feed began, or without feeds each row. A feed that runs past midnight stays whole, in the day of its start. */
function startTimes({ times = new Float64Array(), feedOffsets }: Batch): Float64Array {
  if (!feedOffsets) return times;
  const starts = new Float64Array(feedOffsets.length - 1).fill(Infinity);
  for (let feed = 0; feed < starts.length; feed++) {
    for (let row = feedOffsets[feed]; row < feedOffsets[feed + 1]; row++)
      if (times[row] > 0 && times[row] < starts[feed]) starts[feed] = times[row];
  }
  return starts;
}

/** `splitGroups`, also for rows that have several viewpoints. */
function split(whole: Batch, groups: Uint32Array, emit: (group: number, batch: Batch) => void): void {
  if (groups.every((group) => group === groups[0])) return void emit(groups[0], whole);
  const { viewpointOffsets: offsets, viewpoints, ...columns } = whole;
  if (!offsets || !viewpoints) return void splitGroups(whole, groups, emit);
  splitGroups({ ...columns, viewpoints: whole.items.map((_, row) => row) }, groups, (group, batch) => {
    const labels: number[] = [];
    const ends = Array.from(batch.viewpoints ?? [], (row) =>
      labels.push(...viewpoints.subarray(offsets[row], offsets[row + 1])),
    );
    emit(group, {
      ...batch,
      viewpoints: Uint32Array.from(labels),
      viewpointOffsets: Uint32Array.from([0, ...ends]),
    });
  });
}

function checkTimes({ files, columns, periods }: Source, seen: { date: boolean; clock: boolean }): void {
  const column = `${files[0].path}: ${quoted(columns.time?.[0] ?? "")}`;
  if (!seen.date)
    throw new FileError(
      `${column} holds no date from 1980 on, so \`every\` has no calendar to go by. If it holds a spreadsheet's day numbers, format them as dates. Otherwise name another \`time\`, or split by a column of periods with \`by\`.`,
    );
  if (!seen.clock && periods?.timeZone !== "UTC")
    throw new FileError(
      `${column} holds dates with no time of day, which no zone can move. Leave out \`timeZone\`.`,
    );
}

/**
 * Runs a fold with a state for each period, within each group that `run` finds. `known` holds the item numbers that the
 * pass before gave, if they are to be kept, and gets this pass's.
 */
export async function foldPeriods<State>(
  fold: Fold<State>,
  periods: NonNullable<Source["periods"]>,
  known: { items: PeriodItems; areKept: boolean },
  run: <Inner>(fold: Fold<Inner>) => Promise<Folded<Inner>>,
): Promise<Folded<State>> {
  const periodOf = calendar(periods.every, periods.timeZone);
  const keys = new Set<string>();
  const seen = { date: false, clock: false };

  function open({ value, numbers, groups }: Periods<State>, period: string): number {
    const key = value === null ? period : `${value} ${period}`;
    if (keys.add(key).size > MAX_GROUPS)
      throw new LimitError(
        "`every` splits this log into more than 1,000 groups. Choose a longer period, or fewer rows with `where`.",
      );
    const items = (known.areKept && known.items.get(key)) || new PartItems();
    known.items.set(key, items);
    seen.date ||= period !== UNDATED;
    numbers.set(period, groups.length);
    return groups.push({ key, items, state: fold.start(key) }) - 1;
  }

  const folded = await run<Periods<State>>({
    ...fold,
    columns: { ...fold.columns, time: "required" },
    cellsIn: ({ groups }) =>
      groups.reduce((most, { state }) => Math.max(most, fold.cellsIn?.(state) ?? 0), 0),
    start: (value) => ({ value, numbers: new Map(), groups: [] }),
    add(within, batch) {
      const starts = startTimes(batch);
      const numbers = new Uint32Array(starts.length);
      for (let at = 0; at < starts.length; at++) {
        const period = periodOf(starts[at]);
        numbers[at] = within.numbers.get(period) ?? open(within, period);
        seen.clock ||= starts[at] % DAY > 0;
      }
      const { times: _, ...untimed } = batch;
      split(fold.columns.time ? batch : untimed, numbers, (number, part) => {
        const { items, state } = within.groups[number];
        fold.add(state, { ...part, items: items.renumber(part.items) });
      });
    },
  });
  const source = { ...folded.source, periods };
  checkTimes(source, seen);
  const groups = folded.groups.flatMap((whole) =>
    whole.state.groups.map(({ key, items, state }) => ({ key, state, ...items.namesFrom(whole) })),
  );
  return { ...folded, source, groups: sortGroups(groups) };
}
