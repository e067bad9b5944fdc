import { CLUSTERS, COVARIATES, clicksToKeepRivals } from "../../counts/company";
import type { QueryPlan } from "../query-options";
import { adding, caseOf, listOf, onlyIf, type Step, together } from "../step";
import { COUNT_NAMES, type CountColumn } from "../tally-table";
import { CONTEXT_TERMS, contextSteps } from "./context-steps";
import { appealSteps, itemSteps, standingSteps } from "./covariate-steps";
import { readerSpreads, readerSteps } from "./reader-steps";
import { sampleSteps } from "./sample-steps";
import { driftTerm, trendSteps, trendTerms } from "./trend-steps";
import { typicalitySteps } from "./typicality-steps";
import { GROUP, over, upTo } from "./windows";

// A row's "company" is the rest of its feed. Whether it predicts the row's click is what the checks for flaws ask.

const DIGITS = 7;
/** Smaller sums are rounding error. */
const LEAST_SUM = "1e-9";

const CLUSTER_STEP = adding("with_clusters", "Items fall into clusters by their counts, not their ids.", {
  item_cluster: `MOD(item_rank_sum, ${CLUSTERS})`,
});

/**
 * From checked rows to the table's `company` rows, which hold what `sumCompany` computes. Stored sums must keep their
 * meaning, so these steps fix their own constants, and a test compares the two.
 */
export function companySteps(plan: QueryPlan): Step[] {
  return [
    ...sampleSteps(plan),
    ...typicalitySteps(plan),
    ...sideBySide([
      [
        ...itemSteps(),
        ...sideBySide([standingSteps(), appealSteps(), contextSteps(plan), [CLUSTER_STEP]]),
        ...trendSteps(),
      ],
      readerSteps(plan),
    ]),
    ...sumSteps(plan),
  ];
}

/** Independent chains of steps as one chain, as long as the longest. */
function sideBySide(chains: Step[][]): Step[] {
  return upTo(Math.max(...chains.map((chain) => chain.length))).map((stage) =>
    together(chains.flatMap((chain) => chain.slice(stage - 1, stage))),
  );
}

/** Each row's share of each sum, by the sum's path in `CompanySums`. */
function terms(): [label: string, term: string][] {
  const within = (member: string, own: Record<string, string>): [string, string][] =>
    Object.entries(own).map(([name, term]) => [`${member}.${name}`, term]);
  return [
    ["clicks", "one * clicked"],
    ["rankSpread", driftTerm("log_rank_offset")],
    ...COVARIATES.flatMap((name) => within(name, trendTerms(name))),
    ...within("context", CONTEXT_TERMS),
    ...within("rivals", { sums: "clicked * rival_offset", squares: "clicked * POWER(rival_offset, 2)" }),
  ];
}

function sumSteps(plan: QueryPlan): Step[] {
  const sums = [...terms().map(([label, term]) => [label, `SUM(${term})`]), ...readerSpreads(plan)];
  const labels = sums.map(([label]) => label);
  const column = (label: string): string => `sum_${label.replace(/\.|(?=[A-Z])/g, "_").toLowerCase()}`;
  const isKept = `ABS(sum_value) >= ${LEAST_SUM}`;
  // The factor gives 0.99999999 the scale of 1, to which it rounds.
  const scale = `FLOOR(LOG10(ABS(sum_value) * 1.00000005)) - ${DIGITS - 1}`;
  const counts: Partial<Record<CountColumn, string>> = {
    item_number: "COALESCE(item_cluster, 0)",
    rank: "COALESCE(true_rank, 0)",
    sum_digits: onlyIf(isKept, `ROUND(sum_value / POWER(10, ${scale}))`),
    sum_exponent: onlyIf(isKept, scale),
  };
  return [
    {
      name: "summed",
      comment: "The sums for each group, and for each of its clusters and ranks.",
      select: [
        "group_key, item_cluster, true_rank, COUNT(reader_hash) AS reader_rows",
        ...sums.map(([label, sum]) => `${sum} AS ${column(label)}`),
      ],
      clauses: ["GROUP BY GROUPING SETS ((group_key), (group_key, item_cluster, true_rank))"],
    },
    {
      name: "listed",
      comment: "A row for each sum. Only the rivals' are kept by cluster and rank.",
      select: [
        "group_key, item_cluster, true_rank, label",
        `MAX(sum_clicks) ${over(GROUP)} AS group_clicks`,
        `${caseOf(labels.map((label) => [`label = '${label}'`, column(label)]))} AS sum_value`,
      ],
      from: `summed CROSS JOIN ${listOf("label", labels)}`,
      clauses: [
        "WHERE (label LIKE 'rivals.%') = (true_rank IS NOT NULL)",
        "  AND (reader_rows > 0 OR label NOT LIKE 'readers.%')",
      ],
    },
    {
      name: "company",
      comment: `A sum travels as ${DIGITS} digits and a power of 10, which every file format keeps exactly.`,
      select: [
        "'company' AS feedaudit_section, group_key, label",
        ...COUNT_NAMES.map((name) => `CAST(${counts[name] ?? 0} AS BIGINT) AS ${name}`),
      ],
      clauses: [
        `WHERE true_rank IS NULL OR (${isKept} AND group_clicks >= ${clicksToKeepRivals(plan.suppress)})`,
      ],
    },
  ];
}
