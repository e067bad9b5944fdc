import { InputError } from "@feedaudit/contract";
import type { PolicyEvaluatorOptions } from "@feedaudit/offpolicy";
import type { ReadOptions } from "@feedaudit/read";
import { BASIS_RULES, type BasisOptions, basisConflicts } from "../../exposure/node/given-basis";
import { EXPOSURE_OPTIONS } from "../../exposure/options";
import { FILE_RULES, type FileOptions } from "../../node/file-options";
import { type Conflict, checkOptions, HANDED_ON, numberThat, oneOf, type Rules } from "../../option-rules";
import {
  MODEL_OPTIONS,
  ONE_MODEL,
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

const RULES: Rules<EvaluateOptions> = {
  ...FILE_RULES,
  ...BASIS_RULES,
  ...TARGET_RULES,
  ...RANKER_RULES,
  ...POLICY_COLUMN_RULES,
  target: oneOf("uniform"),
  cap: numberThat("a number above 0", (value) => value > 0),
};

const POLICIES = ["target", "targetPropensity"] as const;
const RERANKINGS = ["targetRank", "targetScore", "targetLog"] as const;
const ONE_TARGET = "each names a target of its own";

const CONFLICTS: Conflict<EvaluateOptions>[] = [
  { these: ["targetPropensity", ...RERANKINGS], those: ["target"], why: ONE_TARGET },
  { these: RERANKINGS, those: ["targetPropensity"], why: ONE_TARGET },
  { these: ["targetScore"], those: ["targetRank"], why: ONE_TARGET },
  {
    these: ["severity", "exposure", ...EXPOSURE_OPTIONS],
    those: POLICIES,
    why: "a policy is valued from propensities and not from exposure",
  },
  {
    these: ["propensity", "cap", ...MODEL_OPTIONS],
    those: RERANKINGS,
    why: "a re-ranking is valued from exposure and not from propensities",
  },
  ONE_MODEL,
  // These two also bear on the target: where it is cut, and whether it is refused as fitted.
  ...basisConflicts("length", "force"),
];

/** Checks the options, and says which kind of target they name. */
export function targetKind(options: EvaluateOptions): "policy" | "reranking" {
  checkOptions(options, RULES, CONFLICTS);
  const stray = TARGET_FILE_OPTIONS.find((name) => options[name] !== undefined);
  if (stray && options.targetLog === undefined)
    throw new InputError({
      argument: stray,
      value: options[stray],
      expected: "none without `targetLog`, whose files it describes",
    });
  if (POLICIES.some((name) => options[name] !== undefined)) return "policy";
  if (RERANKINGS.some((name) => options[name] !== undefined)) return "reranking";
  throw new InputError({
    argument: "target",
    value: undefined,
    expected:
      "something to evaluate: a re-ranking with `targetRank`, `targetScore` or `targetLog`, " +
      'or a policy with `target: "uniform"` or `targetPropensity`',
  });
}
