import { RerankingValuer } from "@feedaudit/clickmodels";
import type { Refusal } from "@feedaudit/contract";
import { selectFeeds } from "@feedaudit/logs";
import {
  addToReader,
  type ComparedRerankings,
  emptyReaderSums,
  QueryChanges,
  readerWidening,
  type TargetColumns,
} from "@feedaudit/offpolicy";
import type { Batch } from "@feedaudit/read";
import type { FittedReaders } from "../../exposure/fit-readers";
import type { ModelledEvaluation } from "../result";

/** What the position model assumes, and a model of readers replaces. */
const REPLACED = ["rows-independent", "severity-posited"];

/** The position model that comes closest to these readers, for the checks that need one. */
export function nearestSeverity({ model }: FittedReaders): number {
  return Math.min(Math.max(model.behaviour.fallWithRank.estimate, 0), 3);
}

/** That of all intervals under a model of readers. */
const LEVEL = 0.95;

/** Re-rankings' values under a model of the readers. */
export class ReadersValuer {
  private readonly valuer: RerankingValuer;
  private readonly queries: QueryChanges[] = [];
  private byReader?: Float64Array;

  constructor(
    private readonly readers: FittedReaders,
    private readonly targetsOf: (batch: Batch) => TargetColumns[],
  ) {
    this.valuer = new RerankingValuer({ model: readers.model });
  }

  add(batch: Batch): void {
    const slots = this.targetsOf(batch).flatMap(({ targetSlots }) => (targetSlots ? [targetSlots] : []));
    const covered =
      slots.length > 0
        ? selectFeeds(batch, (_, start) => slots.every((filled) => !Number.isNaN(filled[start])))
        : batch;
    const { feedOffsets, items, ranks, clicks, queries, readers } = covered;
    const targets = this.targetsOf(covered).map(({ targetRanks, targetScores, targetSlots }) =>
      targetScores ? { scores: targetScores } : { ranks: targetRanks, slots: targetSlots },
    );
    const values = new Float64Array(1 + targets.length);
    this.valuer.add({ feedOffsets, items, ranks, clicks, targets }, (feed, target, logged, value, room) => {
      if (!feedOffsets) return;
      values[0] = logged;
      values[1 + target] = value;
      if (readers && target === targets.length - 1) {
        this.byReader ??= emptyReaderSums(values.length);
        addToReader(this.byReader, readers[feedOffsets[feed]], values);
      }
      if (!queries) return;
      this.queries[target] ??= new QueryChanges();
      this.queries[target].add(queries[feedOffsets[feed]], logged, value, room);
    });
  }

  /** `underSeverity` values the same feeds under the position model, for its checks and its counts of what each target covers. */
  finish(
    underSeverity: (severity: number) => ComparedRerankings | Refusal,
  ): ComparedRerankings<ModelledEvaluation<number>> | Refusal {
    const { name, unequalReaders, behaviour } = this.readers.model;
    const checked = underSeverity(nearestSeverity(this.readers));
    if (checked.status === "refused") return checked;
    const wideningOf = (weights: number[]): number => readerWidening(this.byReader, weights, LEVEL);
    const values = this.valuer.finish(wideningOf);
    if (values.status === "refused") return values;
    const targets = checked.targets.map((covered, index) => {
      if (covered.status === "refused") return covered;
      const { unservedSlots: _slots, modelError, ...valued } = values.targets[index];
      const lessLogged = [-1, ...values.targets.map((_, target) => Number(target === index))];
      return {
        ...covered,
        logged: values.logged,
        ...valued,
        queries: this.queries[index]?.finish({ modelError, widening: wideningOf(lessLogged) }),
        exposureSource: "reader-model" as const,
        readers: { name, unequalReaders, behaviour },
        bySeverity: [],
        verdictFlips: [],
        assumptions: [
          ...this.readers.assumptions,
          ...covered.assumptions.filter(({ code }) => !REPLACED.includes(code)),
        ],
      };
    });
    const differences = values.differences
      .filter(({ a, b }) => targets[a].status === "ok" && targets[b].status === "ok")
      .map((each) => ({ ...each, a: targets[each.a].name, b: targets[each.b].name }));
    return { status: "ok", targets, differences };
  }
}
