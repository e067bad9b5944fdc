import { BLANK_WORDS, READER_NAMES } from "../../counts/value-rules";
import { quoteName, SYNTAX } from "../dialects";
import type { QueryPlan } from "../query-options";
import { adding, indicator, onlyIf, type Step, together, wordList } from "../step";
import { FEED, GROUP, ITEM, total, upTo } from "./windows";

// `readers.ts` in `logs` explains these values and the sums that they go into.
const NEWTON_STEPS = 3;
const [LEAST_SEVERITY, MOST_SEVERITY] = [-2, 5];

const READER = [...GROUP, "reader_hash"];
const OUTCOMES = { clicks: "clicked", displayed: "shown" };

/** Spark takes `user` for whoever runs the query, if the table has no such column. */
const USUAL_NAMES = READER_NAMES.flatMap((tier) => tier.split(" "))
  .filter((name) => name !== "user")
  .flatMap((name) => [...new Set([name, name.replaceAll("_", "")])]);

function outcomesOf({ displayed }: QueryPlan): [name: string, column: string][] {
  return Object.entries(OUTCOMES).filter(([name]) => name === "clicks" || displayed !== undefined);
}

/**
 * Gives the query's first step its `reader_text`. The query cannot see the table, so unless the column is named it reads
 * every usual name, and declares each as null. An engine takes the table's own column first, where there is one.
 */
export function withReader(step: Step, plan: QueryPlan): Step {
  const { dialect, reader, feed, item, by } = plan;
  const { textType, readsOwnAliases } = SYNTAX[dialect];
  if (feed.length === 0) return step;
  const names = reader === undefined ? USUAL_NAMES : [reader];
  const quote = (name: string): string => quoteName(dialect, "reader", name);
  const texts = names.map((name) => `CAST(${quote(name)} AS ${textType})`);
  const text = `TRIM(BOTH ' ' FROM COALESCE(${texts.join(", ")}, '')) AS reader_text`;
  if (reader !== undefined) return { ...step, select: [...step.select, text] };

  const nulls = names
    .filter((name) => ![...feed, ...item, by].includes(name))
    .map((name) => `CAST(NULL AS ${textType}) AS ${quote(name)}`)
    .join(", ");
  const comment = `${step.comment}\n  -- The reader is whichever usual column the log has. Only how far readers differ leaves the warehouse.`;
  return readsOwnAliases
    ? { ...step, comment, select: [...step.select, nulls, text] }
    : { ...step, comment, select: [...step.select, text], beside: nulls };
}

/** A row's reader as a number, or null. */
export function readerHash({ dialect }: QueryPlan): string {
  return `CASE WHEN LOWER(reader_text) NOT IN ${wordList(BLANK_WORDS)} THEN ${SYNTAX[dialect].quickHash("reader_text")} END`;
}

/** The columns of the sample that these steps need. */
export function readerColumns({ displayed }: QueryPlan): string {
  return `reader_hash, sample_share${displayed === undefined ? "" : ", shown"}`;
}

/** Fits severity to each outcome, and adds up each row's pull on it by feed and by reader. */
export function readerSteps(plan: QueryPlan): Step[] {
  const forEachOutcome = (
    name: string,
    comment: string,
    columns: (y: string) => Record<string, string>,
  ): Step => adding(name, comment, Object.assign({}, ...outcomesOf(plan).map(([, y]) => columns(y))));
  const severity = (y: string, step: number): string => (step === 0 ? "1" : `${y}_severity_${step}`);
  const expect = (step: number): Step =>
    forEachOutcome(
      `expected_${step}`,
      "What a severity expects of each row, and how deep the row is for its item.",
      (y) => {
        const look = `POWER(one * true_rank, -${severity(y, step)})`;
        return {
          [`${y}_expected_${step}`]: `${total(y, ITEM)} * ${look} / ${total(look, ITEM)}`,
          [`${y}_offset_${step}`]: `LN(one * true_rank) - ${total(`${look} * LN(one * true_rank)`, ITEM)} / ${total(look, ITEM)}`,
        };
      },
    );
  const improve = (step: number): Step =>
    forEachOutcome(`fitted_${step}`, "A step of Newton's method for that severity.", (y) => {
      const information = total(`${y}_expected_${step - 1} * POWER(${y}_offset_${step - 1}, 2)`, GROUP);
      const next = `${severity(y, step - 1)} - ${total(scoreAt(y, step - 1), GROUP)} / (1 + ${information})`;
      return { [severity(y, step)]: `LEAST(${MOST_SEVERITY}, GREATEST(${LEAST_SEVERITY}, ${next}))` };
    });
  const isTop = indicator("place = 1");
  return [
    expect(0),
    ...upTo(NEWTON_STEPS).flatMap((step) => [improve(step), expect(step)]),
    together([
      forEachOutcome(
        "by_reader",
        "Each row's pull on severity, and that of its feed and its reader.",
        (y) => ({
          [`${y}_score`]: scoreAt(y, NEWTON_STEPS),
          [`${y}_of_feed`]: total(scoreAt(y, NEWTON_STEPS), FEED),
          [`${y}_of_reader`]: total(scoreAt(y, NEWTON_STEPS), READER),
          [`${y}_reader_squares`]: total(`POWER(${scoreAt(y, NEWTON_STEPS)}, 2)`, READER),
        }),
      ),
      adding("returning", "An id behind most feeds stands for everyone who was not signed in.", {
        is_returning: `reader_hash IS NOT NULL AND ${total(isTop, READER)} BETWEEN 2 AND ${total(isTop, GROUP)} / 2`,
      }),
    ]),
  ];
}

function scoreAt(y: string, step: number): string {
  return `(${y} - ${y}_expected_${step}) * ${y}_offset_${step}`;
}

/** Each member of `ReturningReaders` by its path, from a group's rows. */
export function readerSpreads(plan: QueryPlan): [label: string, value: string][] {
  return outcomesOf(plan).flatMap(([name, y]): [string, string][] => {
    const ofReturning = (term: string): string => `SUM(${onlyIf("is_returning", term)})`;
    const byRow = `GREATEST(SUM(POWER(${y}_score, 2)), 1e-9)`;
    const byFeed = `SUM(${y}_score * ${y}_of_feed)`;
    const pairs = ofReturning(`${y}_score * (${y}_of_reader - ${y}_of_feed)`);
    const concentration = `${ofReturning(`POWER(${y}_score, 2) * ${y}_reader_squares`)} / POWER(${byRow}, 2)`;
    const hidden = `LEAST(0.5, ${concentration})`;
    return [
      [`readers.${name}.withinFeeds`, `${byFeed} / ${byRow}`],
      [
        `readers.${name}.betweenFeeds`,
        `(${pairs} + ${hidden} * ${byFeed})\n      / (1 - ${hidden}) / ${byRow} / LEAST(1, MAX(sample_share))`,
      ],
      [`readers.${name}.concentration`, concentration],
    ];
  });
}
