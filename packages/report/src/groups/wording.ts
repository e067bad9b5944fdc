import type { FigureName, GroupComparison, Source } from "@feedaudit/audit";
import { count, fixed, percent, shortened, significant } from "../format";

const KEYS_NAMED = 8;
const LONGEST_KEY = 30;

interface FigureWording {
  noun: string;
  /** For a column or an axis. */
  label: string;
  write: (value: number) => string;
  unit?: "percent";
  /** Set where 0 is what was served. */
  isChange?: true;
}

const decimals = (value: number): string => fixed(value, 3);

export const FIGURES: Record<FigureName, FigureWording> = {
  severity: { noun: "the severity of position bias", label: "Severity", write: decimals },
  display: { noun: "the severity from display", label: "Severity", write: decimals },
  exposed: { noun: "exposed diversity", label: "Exposed diversity", write: decimals },
  displayed: { noun: "displayed diversity", label: "Displayed diversity", write: decimals },
  relevance: { noun: "the relevance of what is looked at", label: "Clicks per look", write: decimals },
  cost: { noun: "the cost", label: "Cost in clicks", write: percent, unit: "percent", isChange: true },
  gain: { noun: "the effect", label: "Change", write: percent, unit: "percent", isChange: true },
  difference: {
    noun: "the effect",
    label: "Change",
    write: (value) => significant(value, 3),
    isChange: true,
  },
};

/** "the cost of a floor of 0.7". A measure of diversity is the same throughout, and goes unnamed. */
export function figureName({ figure, of }: GroupComparison): string {
  const { noun, isChange } = FIGURES[figure];
  return isChange ? `${noun} of ${of ?? "the target"}` : noun;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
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
  const names = keys.slice(0, most).map((key) => shortened(keyName(key), LONGEST_KEY));
  if (keys.length > most) names.push(`${count(keys.length - most)} more`);
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : names[0];
}
