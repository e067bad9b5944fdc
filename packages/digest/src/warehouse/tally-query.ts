import { companySteps } from "./company/company-steps";
import { countSteps, sealed } from "./count-steps";
import { storesText, withholdSteps } from "./identifier-steps";
import { planQuery, type QueryOptions, type QueryPlan } from "./query-options";
import { rowSteps } from "./row-steps";
import { formatSteps, type Step } from "./step";

// Only one shuffle, which gathers each feed, moves all of the log's rows. The sums on company read the table twice
// more, to size each group and to draw its sample, and then work in a single task on at most four million rows.
// Numbering the items is a single task too, and grows with the cells.

const PREAMBLE = `-- Reduces a click log to the counts that feedaudit needs. It reads one table and writes nothing.
-- Export the whole result, as CSV or Parquet, then run: feedaudit audit FILE
`;

/**
 * One query whose result is the tally of a table with a row per impression. It holds no feed, reader, query or item
 * identifier, and `readCounts` reads its export. The text has no closing semicolon, so it can be wrapped in `COPY`.
 */
export function tallyQuery(options: QueryOptions): string {
  const plan = planQuery(options);
  return (
    PREAMBLE +
    formatSteps([
      ...rowSteps(plan),
      ...countSteps(plan),
      ...(plan.feed.length > 0 ? [...companySteps(plan), countsAndSums(plan)] : []),
      ...(storesText(plan) ? withholdSteps() : []),
      sealed(plan),
    ])
  );
}

function countsAndSums(plan: QueryPlan): Step {
  return {
    name: "together",
    comment: "The counts and the sums.",
    select: ["*"],
    from: "tallied",
    clauses: [`UNION ALL SELECT *${storesText(plan) ? ", NULL" : ""} FROM company`],
  };
}
