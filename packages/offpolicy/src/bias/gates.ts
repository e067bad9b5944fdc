import { type Assumption, type Refusal, refuse } from "@feedaudit/contract";
import type { FeedLengths } from "../fit/reach";
import { type FeedFlaws, isFound } from "../flaws/checks";
import { assume } from "./assumptions";
import type { FitOptions } from "./fit-input";

type Check<Fields> = ({ status: "ok" } & Fields) | Refusal;
type DependenceCheck = Check<{ verdict: string; oddsRatio: { estimate: number | null } }>;

/** The verdicts that the gates read. The result of `checkLog` in `@feedaudit/logs` fits. */
export interface Checks {
  log?: { impressions: number; clicks: number };
  feedLengths?: FeedLengths;
  exchangeability: Check<{ verdict: string }>;
  clickFilter: Check<{ verdict: string; message: string; minClicks?: number }>;
  form: DependenceCheck;
  examination?: DependenceCheck;
  /** Without them, the plain fit is not checked for flaws, and lists them as assumptions. */
  flaws?: FeedFlaws;
}

/** Below this odds ratio, dependence on clicks above distorts a power law enough to matter. */
const MATERIAL_ODDS_RATIO = 0.9;

export function orderGate(
  checks: Checks,
  { length }: FitOptions,
): Refusal<"order-not-established" | "too-little-data"> | undefined {
  const { exchangeability: order, feedLengths = [], log } = checks;
  if (length === "scrolled") return undefined;
  if (order.status === "refused") {
    if (order.reason === "no-feed-id") return undefined;
    return refuse(log?.clicks === 0 ? "too-little-data" : "order-not-established", order.message);
  }
  if (order.verdict === "ordered") return undefined;
  if (order.verdict === "sorted-by-click") {
    return refuse(
      "order-not-established",
      "Clicked rows come first in every feed, so the log was sorted by click before it was ranked. Export the rank that each row was served at.",
    );
  }
  if (order.verdict === "reversed") {
    return refuse(
      "order-not-established",
      "Clicks lean to the bottom of feeds, so ranks are upside down or feeds were cut at their last click. Export whole feeds, with rank 1 at the top.",
    );
  }
  const scrolled =
    feedLengths.length > 1
      ? ' If each feed stops where its reader stopped, say so with `length: "scrolled"`.'
      : "";
  return refuse(
    "order-not-established",
    `Clicks do not lean to the top, so the log is shuffled, too small, or free of position bias. A larger log in the order that readers saw would answer.${scrolled}`,
  );
}

/** Whether clicks contradict the recorded order, and do not merely fail to confirm it. */
export function isMisordered({ exchangeability: order }: Checks): boolean {
  return order.status === "ok" && ["reversed", "sorted-by-click"].includes(order.verdict);
}

/** Counts cannot be rid of some of their feeds. Rows can, and are before they come here. */
export function crawlerGate({ flaws }: Checks): Refusal<"crawlers"> | undefined {
  const crawlers = flaws?.crawlers;
  if (!isFound(crawlers)) return undefined;
  const { feeds, maxLength, maxClicks } = crawlers;
  const allowed = maxClicks.map(({ clicks }) => clicks);
  const limits = [
    maxLength !== undefined && `\`maxLength: ${maxLength}\``,
    allowed.length > 0 && `\`maxClicks: ${Math.min(...allowed)}\``,
  ].filter(Boolean);
  // A limit that suits short feeds would cut off the readers of long ones.
  const isOneLimit = Math.max(...allowed) <= 2 * Math.min(...allowed);
  const way = isOneLimit ? limits.join(" and ") : "a `where` that leaves crawlers out";
  return refuse(
    "crawlers",
    `Feeds far longer, or with far more clicks, than readers explain number ${feeds.toLocaleString("en")}, and these counts cannot leave them out. Audit the raw log, which does, or count it again in its warehouse with ${way}.`,
  );
}

export function filterGate({ clickFilter, log }: Checks): Refusal<"filtered-on-clicks"> | undefined {
  if (log && log.clicks > 0 && log.clicks === log.impressions) {
    return refuse(
      "filtered-on-clicks",
      "Every row is clicked, so this is a log of clicks alone. Export the rows that were shown and not clicked too.",
    );
  }
  if (clickFilter.status === "refused" || clickFilter.verdict !== "filtered-on-clicks") return undefined;
  if (clickFilter.minClicks === 0) return refuse("filtered-on-clicks", clickFilter.message);
  const remedy =
    clickFilter.minClicks === 2
      ? "Feeds with one click are missing too, which no fit can allow for. Export those as well."
      : "The raw log of whole served feeds would answer, since each feed's clicks can then be taken as given.";
  return refuse("filtered-on-clicks", `${clickFilter.message} ${remedy}`);
}

function rejectsDownward(check: DependenceCheck | undefined): boolean {
  return check?.status === "ok" && check.verdict.startsWith("cascade");
}

export function isMaterial(check: DependenceCheck | undefined): boolean {
  return (
    check?.status === "ok" && rejectsDownward(check) && (check.oddsRatio.estimate ?? 0) < MATERIAL_ODDS_RATIO
  );
}

export function dependenceGate({
  form,
  examination,
  flaws,
}: Checks): Refusal<"cascade-or-budget"> | undefined {
  if (isMaterial(examination)) {
    return refuse(
      "cascade-or-budget",
      "Rows below a click reach the screen less often: readers stop once they click. Exposure then depends on what is ranked above, and no single severity describes it.",
    );
  }
  if (!isMaterial(form)) {
    if (!isFound(flaws?.appealAbove)) return undefined;
    return refuse(
      "cascade-or-budget",
      "Clicks are rarer below appealing rows: readers stop looking once they are satisfied, or keep looking but ration their clicks. A column that says which rows reached the screen would decide.",
    );
  }
  return refuse(
    "cascade-or-budget",
    examination?.status === "ok"
      ? "Clicks are rarer after a click above although those rows still reach the screen, so readers ration their clicks. Clicks then understate exposure; use the exposure measured from display."
      : "Clicks are rarer after a click above: readers stop looking, or keep looking but ration their clicks, or some click-free feeds were dropped. A column that says which rows reached the screen would decide.",
  );
}

/** What the gates could not rule out. */
export function gateAssumptions(checks: Checks): Assumption[] {
  const { exchangeability, form, examination } = checks;
  return assume(
    exchangeability.status === "refused" && "order-unchecked",
    form.status === "refused" && "form-unchecked",
    form.status === "ok" && form.verdict === "readers-differ" && "no-hidden-budget",
    !dependenceGate(checks) && (rejectsDownward(form) || rejectsDownward(examination)) && "weak-dependence",
  );
}
