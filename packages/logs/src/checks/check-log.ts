import { checkOptionNames, type Refusal, refuse } from "@feedaudit/contract";
import { checkLevels, requireOneOf, requireWhole } from "../arguments";
import type { CompanySums } from "../company/sums";
import { poolFeedLengths } from "../tally/sum-cells";
import type { FeedProfiles, Tally } from "../tally/tally";
import { sum } from "../tally/totals";
import { type ClickFilter, checkClickFilter } from "./click-filter";
import { type Crawlers, checkCrawlers } from "./crawlers";
import { type Exchangeability, testExchangeability } from "./exchangeability";
import { type CompanyChecks, checkCompanySums, criticalZ } from "./flaws";
import { type Examination, type Form, type FormOptions, testDependence } from "./form";
import { checkIdentifiability, type Identifiability } from "./identifiability";

export interface CheckOptions extends FormOptions {
  tally: Tally;
  /** `scrolled` says that each feed stops where its reader did, which hides order from check 1, so it gates nothing. */
  length?: "served" | "scrolled";
  /** Runs the tests that a gate ruled out, and marks them `forced`. */
  force?: boolean;
}

type Gate = Refusal<"order-not-established" | "filtered-on-clicks">;
type FormRefusal = Gate | Refusal<"no-feed-id" | "counts-missing" | "too-little-data">;

/** The checks for what would make the plain estimate of severity wrong, although the first three pass. */
export interface Flaws extends CompanyChecks<FormRefusal> {
  /** The |z| at which each fires. It is high enough that they share one `alpha`. */
  criticalZ: number;
  crawlers: Crawlers | Refusal<"no-feed-id">;
}

/** What a log holds, and the verdict of each check. */
export interface LogChecks {
  log: { feeds?: number; impressions: number; clicks: number; items: number };
  /** How many feeds have each length, shortest first. */
  feedLengths?: { length: number; feeds: number }[];
  exchangeability: Exchangeability | Refusal<"no-feed-id" | "too-little-data">;
  identifiability: Identifiability;
  clickFilter: ClickFilter | Refusal<"no-feed-id">;
  form: Form | FormRefusal;
  /** Present where display was logged. */
  examination?: Examination | FormRefusal;
  flaws: Flaws;
}

const NO_FEED_ID =
  "Rows do not say which feed they were served in. Log an id that the rows of one list share.";
const COUNTS_MISSING = "These counts do not say which rows came below a click. The raw log would answer.";

const COMPANY_MISSING =
  "These counts do not say what each row was served with. The raw log, or a digest made from it now, would answer.";

/** Runs the checks in order. The form test is refused on a log that is unordered or was filtered on clicks. */
export function checkLog(options: CheckOptions): LogChecks {
  checkOptionNames(options, ["tally", "alpha", "level", "minImpressions", "length", "force"]);
  const { tally, minImpressions = 2, length = "served", force = false } = options;
  const { alpha, missRate } = checkLevels(options);
  requireWhole("minImpressions", minImpressions, 1, Infinity);
  requireOneOf("length", length, ["served", "scrolled"]);
  const { totals, cells, profiles } = tally;
  const identifiability = checkIdentifiability(cells);
  const critical = criticalZ(alpha);
  if (profiles === undefined) {
    const refusal = refuse("no-feed-id", NO_FEED_ID);
    const sections = { exchangeability: refusal, identifiability, clickFilter: refusal, form: refusal };
    const flaws = { criticalZ: critical, crawlers: refusal, ...companyChecks(refusal, alpha) };
    return { log: { ...totals }, ...sections, ...(cells.displayed && { examination: refusal }), flaws };
  }

  const exchangeability = testExchangeability(profiles, alpha);
  const clickFilter = checkClickFilter(profiles, cells);
  const gate = (length === "served" ? orderGate(exchangeability) : undefined) ?? filterGate(clickFilter);
  const company = gate ?? tally.company ?? refuse("counts-missing", COMPANY_MISSING);
  const guarded = <Test extends Form | Examination>(test: () => Test | FormRefusal): Test | FormRefusal => {
    if (gate === undefined) return test();
    if (!force) return gate;
    const result = test();
    return result.status === "ok" ? { ...result, forced: true } : result;
  };
  const { impressions, clicks, preceded, clicksPreceded, displayed, displayedPreceded } =
    gate && !force ? cells : poolFeedLengths(cells);
  const clickCounts =
    preceded && clicksPreceded ? { impressions, preceded, clicks, clicksPreceded } : tally.formCounts;
  const displayCounts = preceded &&
    displayed &&
    displayedPreceded && { impressions, preceded, clicks: displayed, clicksPreceded: displayedPreceded };
  const settings = { minImpressions, alpha, missRate };
  return {
    log: { feeds: sum(profiles.feeds), ...totals },
    feedLengths: countFeedsByLength(profiles),
    exchangeability,
    identifiability,
    clickFilter,
    form: guarded<Form>(() =>
      clickCounts
        ? testDependence(clickCounts, "cascade-or-budget", settings)
        : refuse("counts-missing", COUNTS_MISSING),
    ),
    ...(displayCounts && {
      examination: guarded<Examination>(() => testDependence(displayCounts, "cascade", settings)),
    }),
    flaws: {
      criticalZ: critical,
      crawlers: checkCrawlers(profiles, totals.clicks),
      ...companyChecks(company, alpha, clickFilter.clickLimit),
    },
  };
}

function companyChecks(
  sums: CompanySums | FormRefusal,
  alpha: number,
  clickLimit?: number,
): CompanyChecks<FormRefusal> {
  return "status" in sums
    ? { company: sums, appealAbove: sums, context: sums }
    : checkCompanySums(sums, alpha, clickLimit);
}

function orderGate(exchangeability: LogChecks["exchangeability"]): Gate | undefined {
  if (exchangeability.status === "ok" && exchangeability.verdict === "ordered") return undefined;
  return refuse(
    "order-not-established",
    exchangeability.status === "ok" && exchangeability.verdict === "sorted-by-click"
      ? "Clicked rows come first in every feed, so this is not the order that readers saw. A log in its served order would answer."
      : 'Clicks do not lean to the top, so "above" may not be what readers saw. A log in its served order would answer.',
  );
}

function filterGate({ verdict, message }: ClickFilter): Gate | undefined {
  return verdict === "filtered-on-clicks" ? refuse(verdict, message) : undefined;
}

function countFeedsByLength({ lengths, feeds }: FeedProfiles): { length: number; feeds: number }[] {
  const counts = new Map<number, number>();
  lengths.forEach((length, profile) => {
    counts.set(length, (counts.get(length) ?? 0) + feeds[profile]);
  });
  return Array.from(counts, ([length, feeds]) => ({ length, feeds })).sort((a, b) => a.length - b.length);
}
