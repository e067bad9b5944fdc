import { type Assumption, type Refusal, refuse } from "@feedaudit/contract";
import { RerankingComparison, type RerankingEvaluation, type TargetColumns } from "@feedaudit/offpolicy";
import type { MeasureOptions } from "@feedaudit/ranking";
import type { Batch } from "@feedaudit/read";
import { ReadersValuer } from "../../evaluate/node/by-readers";
import { ClickFall } from "../../exposure/click-fall";
import { FeedReorderer, type ScoredFeeds } from "../reorder-feeds";
import type { ClickCost, RerankingsResult } from "../result";
import type { FloorBasis } from "./bases";

/** What all the groups of a log share. */
export interface Setting {
  keys: (string | null)[];
  floors: number[];
  measure: MeasureOptions;
  viewpointLabels: string[];
  hasClicks: boolean;
  hasScores: boolean;
}

const SERVED_ORDER: Assumption = {
  code: "served-order-as-score",
  message:
    "The log has no score, so the order served stands for the ranker's preference. With its real scores, given as `score`, a floor may cost less.",
};

const NO_CLICKS = refuse(
  "counts-missing",
  "A cost is measured from clicks, and none were found. Name them with `click`.",
);

const NO_ATTENTION = refuse(
  "no-overlap",
  "No served rank has a value on the exposure curve. Give the audit of like feeds, or assume a `severity`.",
);

const targetsOf = ({ targetRanks }: Batch): TargetColumns[] => [{ targetRanks, targetScores: undefined }];

/** One group's feeds under every floor. Each new order is valued as `evaluate` values a target's ranks. */
export class RerankedGroup {
  private readonly reorderer: FeedReorderer;
  private readonly fall: ClickFall;
  private readonly valuers: { evaluator: RerankingComparison; byReaders?: ReadersValuer }[];

  /** `valued` leaves out the feeds that exposure was measured without. */
  constructor(
    private readonly setting: Setting,
    private readonly basis: FloorBasis,
    private readonly valued: (batch: Batch) => Batch,
  ) {
    // A floor of 0 sorts by score, which tells the cost of the scores apart from that of a floor.
    const floors = [0, ...setting.floors];
    const { clicks } = basis;
    this.fall = new ClickFall(
      "severity" in clicks ? clicks : "exposure" in clicks ? { saved: clicks.exposure } : {},
    );
    this.reorderer = new FeedReorderer(floors, setting.measure, setting.viewpointLabels.length, basis);
    this.valuers = floors.map(() => ({
      evaluator: new RerankingComparison({ names: ["floor"] }),
      byReaders: "readers" in clicks ? new ReadersValuer(clicks.readers, targetsOf) : undefined,
    }));
  }

  /** Each row's new rank, for each floor. */
  add(batch: Batch): Float64Array[] {
    const newRanks = this.reorderer.add(batch as ScoredFeeds);
    this.fall.add(batch);
    for (const [index, { evaluator, byReaders }] of this.valuers.entries()) {
      const moved = this.valued({ ...batch, targetRanks: newRanks[index] });
      const { feedOffsets, readers, ranks, clicks } = moved;
      evaluator.add({ feedOffsets, readers, ranks, rewards: clicks, targets: targetsOf(moved) });
      byReaders?.add(moved);
    }
    return newRanks.slice(1);
  }

  finish(): RerankingsResult {
    const { setting, basis, reorderer } = this;
    if (reorderer.feeds === 0) return NO_ATTENTION;
    const { served, outcomes } = reorderer.finish();
    const assumptions = new Map(
      [...basis.assumptions, ...(setting.hasScores ? [] : [SERVED_ORDER])].map((each) => [each.code, each]),
    );
    const [byScore, ...floors] = outcomes.map((outcome, index) => {
      const value = this.value(index);
      if (value.status === "refused") return { ...outcome, cost: value };
      for (const each of value.assumptions) assumptions.set(each.code, each);
      const cost: ClickCost = { status: "ok", ...value.cost, verdict: value.verdict };
      return { ...outcome, cost };
    });
    return {
      status: "ok",
      feeds: reorderer.feeds,
      measure: setting.measure.measure ?? "entropy",
      viewpointLabels: setting.viewpointLabels,
      attention: basis.attention,
      served,
      ...(byScore.changed > 0 && { byScore }),
      floors,
      unmeasuredRows: reorderer.unmeasuredRows,
      assumptions: [...this.fall.doubts(), ...assumptions.values()],
    };
  }

  private value(index: number): Valued | Refusal {
    const { evaluator, byReaders } = this.valuers[index];
    const { clicks } = this.basis;
    if (!this.setting.hasClicks) return NO_CLICKS;
    if ("reason" in clicks) return clicks;
    const compared =
      "readers" in clicks
        ? (byReaders as ReadersValuer).finish((severity) => evaluator.finish({ severity }))
        : evaluator.finish(clicks);
    return compared.status === "ok" ? compared.targets[0] : compared;
  }
}

type Valued = Pick<RerankingEvaluation, "status" | "cost" | "verdict" | "assumptions">;
