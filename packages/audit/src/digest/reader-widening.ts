import type { Survey, Tally } from "@feedaudit/logs";
import { estimateSeverity, wideningForReaders } from "@feedaudit/offpolicy";

/** A smaller factor is mostly noise, which would add up as shards merge. */
const WORTH_KEEPING = 1.1;
const LEVEL = 0.95;

/** What a digest must keep of its readers, so that its intervals are as wide as the log's. */
export function readerWidening({ tally: { cells }, sample }: Survey): Tally["readerWidening"] {
  const readers = sample?.readers;
  if (!sample || !readers) return undefined;
  const [clicks, displayed] = (["clicks", "displayed"] as const).map((outcome) => {
    const [inCells, inRows] = [cells[outcome], sample[outcome]];
    if (!inCells || !inRows) return 1;
    // The factor hardly depends on the severity, so a usual one serves where the plain fit has none.
    const fit = estimateSeverity({ ...cells, clicks: inCells, length: "served" });
    const severity = fit.status === "ok" ? fit.estimate : 1;
    const factor = wideningForReaders({ ...sample, readers, clicks: inRows }, severity, LEVEL);
    return factor > WORTH_KEEPING ? Number(factor.toPrecision(3)) : 1;
  });
  return clicks > 1 || displayed > 1 ? { clicks, displayed } : undefined;
}
