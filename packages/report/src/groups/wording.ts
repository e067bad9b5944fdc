import type { FigureName, GroupComparison, Source } from "@feedaudit/audit";
import { listed, percent, shortened, threeDigits, threePlaces, type Write } from "../format";

const KEYS_NAMED = 8;
const LONGEST_KEY = 30;

interface FigureWording {
  noun: string;
  /** For a column or an axis. */
  label: string;
  write: Write;
  unit?: "percent";
  /** Set where 0 is what was served. */
  isChange?: true;
}

export const FIGURES: Record<FigureName, FigureWording> = {
  severity: { noun: "the severity of position bias", label: "Severity", write: threePlaces },
  display: { noun: "the severity from display", label: "Severity", write: threePlaces },
  exposed: { noun: "exposed diversity", label: "Exposed diversity", write: threePlaces },
  displayed: { noun: "displayed diversity", label: "Displayed diversity", write: threePlaces },
  relevance: { noun: "the relevance of what is looked at", label: "Clicks per look", write: threePlaces },
  cost: { noun: "the cost", label: "Cost in clicks", write: percent, unit: "percent", isChange: true },
  gain: { noun: "the effect", label: "Change", write: percent, unit: "percent", isChange: true },
  difference: { noun: "the effect", label: "Change", write: threeDigits, isChange: true },
};

/** "the cost of a floor of 0.7". A measure of diversity is the same throughout, and goes unnamed. */
export function figureName({ figure, of }: GroupComparison): string {
  const { noun, isChange } = FIGURES[figure];
  return isChange ? `${noun} of ${of ?? "the target"}` : noun;
}

/** What one group is. */
export function groupNoun({ periods, columns }: Source): string {
  return periods && !columns.by ? periods.every : "group";
}

/** What is compared: "from day to day", "by device". */
export function across({ periods, columns }: Source): string {
  return periods ? `from ${periods.every} to ${periods.every}` : `by ${columns.by?.[0] ?? "group"}`;
}

export function keyName(key: string): string {
  return key === "" ? "(empty)" : key;
}

/** "a, b and 3 more". */
export function listKeys(keys: readonly string[], most: number = KEYS_NAMED): string {
  return listed(
    keys.map((key) => shortened(keyName(key), LONGEST_KEY)),
    most,
  );
}
