import { InputError } from "@feedaudit/contract";
import { listOf, numberThat, type Rules, text } from "../../option-rules";
import type { Job } from "../figures";
import type { Condition } from "../result";

/** What a scheduled job watches for. The result then has `alerts`. */
export interface WatchOptions {
  failOn?: readonly Condition[];
  /** For `change`: a file with the JSON that the same job gave earlier. */
  baseline?: string;
  /** For `floor`: the share of feeds that may be under it. By default `diversity` goes by their mean, and `rerank` allows none. */
  maxUnder?: number;
}

/** The conditions that each job can meet. */
const CONDITIONS: Record<Job, Condition[]> = {
  audit: ["refusal", "change"],
  plan: ["refusal"],
  judge: ["refusal", "change"],
  evaluate: ["refusal", "worse", "change"],
  diversity: ["refusal", "floor", "change"],
  rerank: ["refusal", "worse", "floor", "change"],
};

/** A condition that could never be met would keep a job green for ever, so it is an error. */
export function watchRules(job: Job): Partial<Rules<WatchOptions>> {
  const possible: unknown[] = CONDITIONS[job];
  return {
    failOn: listOf(
      `a list of what ${job} can meet: ${possible.join(", ")}`,
      (names) => names.length > 0 && names.every((name) => possible.includes(name)),
    ),
    ...(possible.includes("change") && { baseline: text("the path of a saved result") }),
    ...(possible.includes("floor") && {
      maxUnder: numberThat("a share from 0 to under 1", (value) => value >= 0 && value < 1),
    }),
  };
}

/** Each condition comes with what it needs, and that with its condition. */
export function checkConditions(options: WatchOptions & { floor?: unknown }): void {
  const { failOn = [], baseline, maxUnder, floor } = options;
  const fault = (argument: string, value: unknown, expected: string): never => {
    throw new InputError({ argument, value, expected });
  };
  if (failOn.includes("change") && baseline === undefined)
    fault("baseline", baseline, "a saved result to change from");
  if (!failOn.includes("change") && baseline !== undefined)
    fault("baseline", baseline, 'none without `failOn: ["change"]`');
  if (failOn.includes("floor") && ![floor].flat().some((each) => Number(each) > 0))
    fault("floor", floor, "a floor above 0 to fail on");
  if (!failOn.includes("floor") && maxUnder !== undefined)
    fault("maxUnder", maxUnder, 'none without `failOn: ["floor"]`');
}
