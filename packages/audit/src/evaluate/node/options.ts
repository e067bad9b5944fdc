import type { PolicyEvaluatorOptions } from "@feedaudit/offpolicy";
import type { ReadOptions } from "@feedaudit/read";
import { BASIS_RULES, type BasisOptions, basisConflicts } from "../../exposure/node/given-basis";
import { EXPOSURE_OPTIONS } from "../../exposure/options";
import { FILE_RULES, type FileOptions } from "../../node/file-options";
import { type Conflict, HANDED_ON, numberThat, oneOf, type Rules } from "../../option-rules";
import {
  POLICY_COLUMN_RULES,
  type PolicyColumnOptions,
  RANKER_RULES,
  type RankerOptions,
} from "./target-columns";

const TARGET_FILE_OPTIONS = [
  "targetColumns",
  "targetDelimiter",
  "targetEncoding",
  "targetListSeparator",
] as const;

type TargetRoles = Pick<ReadOptions, "propensity" | "reward" | (typeof TARGET_FILE_OPTIONS)[number]>;

/** A log, and the re-ranking or the policy to value on it. */
export interface EvaluateOptions
  extends FileOptions,
    BasisOptions,
    TargetRoles,
    RankerOptions,
    PolicyColumnOptions,
    Pick<PolicyEvaluatorOptions, "target" | "cap"> {}

export const TARGET_RULES: Rules<TargetRoles> = {
  targetColumns: HANDED_ON,
  targetDelimiter: HANDED_ON,
  targetEncoding: HANDED_ON,
  targetListSeparator: HANDED_ON,
  propensity: HANDED_ON,
  reward: HANDED_ON,
};

export const EVALUATE_RULES: Rules<EvaluateOptions> = {
  ...FILE_RULES,
  ...BASIS_RULES,
  ...TARGET_RULES,
  ...RANKER_RULES,
  ...POLICY_COLUMN_RULES,
  target: oneOf("uniform"),
  cap: numberThat("a number above 0", (value) => value > 0),
};

export const POLICIES = ["target", "targetPropensity"] as const;
export const RERANKINGS = ["targetRank", "targetScore", "targetLog"] as const;
const ONE_TARGET = "each names a target of its own";

export const EVALUATE_CONFLICTS: Conflict<EvaluateOptions>[] = [
  { these: ["targetPropensity", ...RERANKINGS], those: ["target"], why: ONE_TARGET },
  { these: RERANKINGS, those: ["targetPropensity"], why: ONE_TARGET },
  { these: ["targetScore"], those: ["targetRank"], why: ONE_TARGET },
  {
    these: ["severity", "exposure", ...EXPOSURE_OPTIONS],
    those: POLICIES,
    why: "a policy is valued from propensities and not from exposure",
  },
  {
    these: ["propensity", "cap", "prediction", "targetValue", "rewardModel", "context"],
    those: RERANKINGS,
    why: "a re-ranking is valued from exposure and not from propensities",
  },
  {
    these: ["rewardModel", "context"],
    those: ["prediction", "targetValue"],
    why: "a reward model is either fitted here or given as columns",
  },
  { these: TARGET_FILE_OPTIONS, needs: "targetLog", why: "it describes those files" },
  // These two also bear on the target: where it is cut, and whether it is refused as fitted.
  ...basisConflicts("length", "force"),
];
