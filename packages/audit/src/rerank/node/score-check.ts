import { TallyBuilder } from "@feedaudit/logs";
import { RerankingComparison } from "@feedaudit/offpolicy";
import type { Batch } from "@feedaudit/read";
import { nearestSeverity } from "../../evaluate/node/by-readers";
import type { FloorBasis } from "./bases";

const NEXT_STEP =
  "To keep only the later rows, pass `where`. If it never saw these clicks, `force` values it all the same.";

/** Scores that have learnt a log's clicks flatter every order made from them. This is `evaluate`'s check on a target. */
export class ScoreCheck {
  private readonly comparison = new RerankingComparison({ names: ["score"] });
  private readonly tally = new TallyBuilder();

  add({ feedOffsets, feedHashes, ranks, items, clicks, scores }: Batch, memoryShare: number): void {
    const targets = [{ targetScores: scores, targetRanks: undefined }];
    this.comparison.add({ feedOffsets, feedHashes, ranks, items, rewards: clicks, targets }, memoryShare);
    this.tally.add({ items, ranks, clicks });
  }

  /** The basis, with no way to value clicks if the scores were fitted to them. `force` only notes that. */
  applyTo(basis: FloorBasis, force: boolean | undefined): FloorBasis {
    const { clicks, assumptions } = basis;
    if ("reason" in clicks) return basis;
    const exposure = "readers" in clicks ? { severity: nearestSeverity(clicks.readers) } : clicks;
    const checked = this.comparison.finish({ ...exposure, cells: this.tally.finish().cells });
    if (checked.status === "ok" || checked.reason !== "fitted-to-log") return basis;
    const { reason: code, message } = checked;
    return force
      ? { ...basis, assumptions: [{ code, message }, ...assumptions] }
      : { ...basis, clicks: { ...checked, message: `${message} ${NEXT_STEP}` } };
  }
}
