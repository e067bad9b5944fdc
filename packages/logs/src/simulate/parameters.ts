import { checkOptionNames, MAX_RANK } from "@feedaudit/contract";
import { requireOneOf, requireWhole, requireWithin } from "../arguments";
import { type Flaws, knowsContext, RANKER_FLAWS, resolveFlaws, VISIT_FLAWS } from "./flaws";

/** How simulated readers behave. */
export type Model = "position" | "cascade" | "budget" | "choice" | "ranked" | "logged";

/** Every setting of a simulation. A model refuses the settings that it does not use. */
export interface SimulationParameters extends Flaws {
  model: Model;
  seed: number;
  /** Feeds to draw, before `minClicks` drops any. For `logged`, rows. */
  feeds: number;
  /** Rows in a feed. */
  slots: number;
  /** Feed lengths are uniform from this to `slots`. */
  minSlots: number;
  /** Distinct items. */
  catalogue: number;
  /** η: a rank is examined with probability rank^−η. For `logged`, how fast the policy falls with rank. */
  severity: number;
  /** Item quality is `base × lognormal(0, dispersion)`. As a chance of a click once examined, it counts as at most 1. */
  base: number;
  dispersion: number;
  /** γ, for `cascade`: the chance of going on after an unclicked row. */
  continuation: number;
  /** For `budget`: the most clicks in a feed. */
  budget: number;
  /** For `ranked`: the standard deviation of the noise added to relevance before sorting. */
  exploration: number;
  /** For `ranked` and `logged`: each item's click probability once examined. Uniform on 0.15 to 0.9 by default. */
  relevance?: ArrayLike<number>;
  /** The Zipf exponent of how often items are served; 0 is uniform. */
  popularity: number;
  /** Sorts each feed by log quality plus normal noise of this size. Unsorted by default, but 1 for a ranker that knows context. */
  sortNoise?: number;
  /** Each reader's clicks are scaled by a lognormal factor of mean 1 with this dispersion. */
  appetite: number;
  /** An examined row that would not be clicked is clicked anyway with probability `trust / rank`. */
  trust: number;
  /** Readers scroll to a depth, and rows below it are not logged. */
  scrolled: boolean;
  /** Records each feed in random order, as some published logs do. */
  shuffle: boolean;
  /** Keeps only feeds with at least this many clicks. */
  minClicks: number;
}

/** A model, and any settings that differ from its defaults. */
export type SimulationOptions = Partial<SimulationParameters> & { model: Model };

const EVERY_MODEL = ["model", "seed", "feeds", "catalogue"] as const;
const FEEDS = [...EVERY_MODEL, "slots", "minSlots", "shuffle", ...VISIT_FLAWS] as const;
const CLICKING = ["appetite", "trust", "scrolled", "minClicks", "stop"] as const;
const DRAWN_ITEMS = ["base", "dispersion", "popularity", "sortNoise", ...RANKER_FLAWS] as const;
const ATTENTION = ["severity", "severitySpread"] as const;
const USED_BY: Record<Model, readonly (keyof SimulationParameters)[]> = {
  position: [...FEEDS, ...CLICKING, ...DRAWN_ITEMS, ...ATTENTION],
  cascade: [...FEEDS, ...CLICKING, ...DRAWN_ITEMS, "continuation"],
  budget: [...FEEDS, ...CLICKING, ...DRAWN_ITEMS, ...ATTENTION, "budget"],
  choice: [...FEEDS, ...DRAWN_ITEMS, ...ATTENTION],
  ranked: [...FEEDS, ...CLICKING, ...ATTENTION, "exploration", "relevance"],
  logged: [...EVERY_MODEL, "severity", "relevance"],
};
const MAX_CATALOGUE = 50_000_000;

/** Fills in the model's defaults and checks every value. */
export function resolveParameters(options: SimulationOptions): SimulationParameters {
  const { model, relevance, sortNoise = knowsContext(options) ? 1 : undefined } = options;
  requireOneOf("model", model, Object.keys(USED_BY));
  checkOptionNames(options, USED_BY[model]);
  const ranksCatalogue = model === "ranked" || model === "logged";
  const catalogue = options.catalogue ?? relevance?.length ?? (ranksCatalogue ? (options.slots ?? 12) : 200);
  requireWhole("catalogue", catalogue, 1, model === "logged" ? MAX_RANK : MAX_CATALOGUE);
  const maxSlots = ranksCatalogue ? Math.min(catalogue, MAX_RANK) : MAX_RANK;
  const slots = requireWhole("slots", options.slots ?? Math.min(12, maxSlots), 1, maxSlots);
  if (relevance) {
    requireWhole("relevance.length", relevance.length, catalogue, catalogue);
    for (let item = 0; item < catalogue; item++) requireWithin("relevance", relevance[item], 0, 1, item);
  }
  return {
    model,
    seed: requireWhole("seed", options.seed ?? 1, 0, 2 ** 32 - 1),
    feeds: requireWhole("feeds", options.feeds ?? 60_000, 1, 2 ** 32 - 1),
    slots,
    minSlots: requireWhole("minSlots", options.minSlots ?? slots, 1, slots),
    catalogue,
    severity: requireWithin("severity", options.severity ?? 1, 0, 50),
    base: requireWithin("base", options.base ?? (model === "position" ? 0.06 : 0.25), 0, 1),
    dispersion: requireWithin("dispersion", options.dispersion ?? 0.8, 0, 10),
    continuation: requireWithin("continuation", options.continuation ?? 0.85, 0, 1),
    budget: requireWhole("budget", options.budget ?? (model === "budget" ? 1 : MAX_RANK), 1, MAX_RANK),
    exploration: requireWithin("exploration", options.exploration ?? 0.5, 0, Infinity),
    relevance,
    popularity: requireWithin("popularity", options.popularity ?? 0, 0, 10),
    sortNoise: sortNoise === undefined ? undefined : requireWithin("sortNoise", sortNoise, 0, Infinity),
    appetite: requireWithin("appetite", options.appetite ?? 0, 0, 10),
    trust: requireWithin("trust", options.trust ?? 0, 0, 1),
    scrolled: options.scrolled ?? false,
    shuffle: options.shuffle ?? false,
    minClicks: requireWhole("minClicks", options.minClicks ?? 0, 0, slots),
    ...resolveFlaws(options, { slots, catalogue }),
  };
}

/** Only the settings that the model uses. */
export function usedParameters(parameters: SimulationParameters): SimulationOptions {
  const used = USED_BY[parameters.model].filter(
    (name) => name !== "relevance" && parameters[name] !== undefined,
  );
  return { model: parameters.model, ...Object.fromEntries(used.map((name) => [name, parameters[name]])) };
}
