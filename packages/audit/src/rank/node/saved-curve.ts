import { FileError, type Interval } from "@feedaudit/contract";
import { curveShifts } from "@feedaudit/offpolicy";
import { type DescribeOptions, describeFeed } from "@feedaudit/ranking";
import { readSavedExposure } from "../../exposure/node/saved-exposure";
import type { FeedIntervals } from "../result";

/** A saved audit's attention for each slot from the top, and what its error does to a feed. */
export interface SavedCurve {
  attention: number[];
  intervalsOf(feed: Omit<DescribeOptions, "exposure" | "severity">): FeedIntervals;
}

const STEP = 1e-5;
const [LEVEL, CRITICAL] = [0.95, 1.96];

export async function savedCurve(path: string, slots: number): Promise<SavedCurve> {
  const exposure = (await readSavedExposure(path))(null);
  if (exposure.status === "refused") throw new FileError(exposure.message);
  const curve = exposure.curve.slice(0, slots).filter(({ rank }, slot) => rank === slot + 1);
  if (curve.length < slots)
    throw new FileError(
      `${path} has no exposure at rank ${curve.length + 1}. Give fewer \`slots\`, or assume a \`severity\`.`,
    );
  return {
    attention: curve.map((point) => point.exposure),
    intervalsOf(feed) {
      // Each rank's attention is nudged in turn, to find the slopes. Entry 0 nudges none.
      const nudged = Array.from({ length: slots + 1 }, (_, moved) =>
        describeFeed({
          ...feed,
          exposure: curve.map(({ rank, exposure }) => ({
            rank,
            exposure: exposure * Math.exp(rank === moved ? STEP : 0),
          })),
        }),
      );
      const intervalOf = (figure: "cost" | "exposed"): Interval => {
        const value = nudged[0][figure];
        const { shifts } = curveShifts(exposure)(nudged.map((each) => (each[figure] - value) / STEP));
        const margin = CRITICAL * Math.hypot(...shifts);
        return { low: Math.max(0, value - margin), high: Math.min(1, value + margin), level: LEVEL };
      };
      return { cost: intervalOf("cost"), exposed: intervalOf("exposed"), assumptions: exposure.assumptions };
    },
  };
}
