import type { CurvePoint } from "./free-curve";
import type { Checks } from "./gates";

/** In half-widths of an interval, so about four standard errors: every rank is a chance of a false alarm. */
const CLEAR_GAP = 2;
/** Gaps are measured as severity between the top rank and another. */
const MATERIAL_GAP = 0.1;
/** Under a true display column, items that are nearly always clicked on top, or rationed clicks, explain this much. */
const EXPLICABLE_GAP = 0.4;

function logMargin({ exposure, interval }: CurvePoint): number {
  return Math.log(interval.high / exposure);
}

/** Whether the free curve from clicks clearly and materially departs from the display curve at some rank. */
export function clicksRefuteDisplay(clicks: CurvePoint[], display: CurvePoint[], { form }: Checks): boolean {
  const mayHideBudget = form.status === "ok" && form.verdict !== "position-compatible";
  const displayAt = new Map(display.map((point) => [point.rank, point]));
  return clicks.slice(1).some((clicked, place) => {
    const shown = displayAt.get(clicked.rank);
    if (!shown) return false;
    const gap = Math.log(shown.exposure / clicked.exposure);
    // A budget that passed its gate allows two clicks or more, so it can explain any fall after the second row.
    if (mayHideBudget && gap > 0 && place > 0) return false;
    const margin = Math.hypot(logMargin(shown), logMargin(clicked));
    const allowed = mayHideBudget || gap < 0 ? EXPLICABLE_GAP : MATERIAL_GAP;
    const material = allowed * Math.log(clicked.rank / clicks[0].rank);
    return Math.abs(gap) > Math.max(CLEAR_GAP * margin, material + margin);
  });
}
