import { bestFeed, type FeedProblem, MEASURES, type SearchResult, tuneBaselines } from "@feedaudit/ranking";
import type { BaselineRow, FloorPair, RankStudy, Setting } from "@feedaudit/report";
import { recovery } from "./recovery";
import type { Study } from "./sweep";
import { wrongSeverity } from "./wrong-severity";

type Feed = Pick<Setting, "relevance" | "slots">;

const PUBLISHED: Feed = { relevance: [0.9, 0.45, 0.25, 0.15], slots: 8 };
const FLOOR = 0.7;
const FLOORS = [0.4, 0.5, 0.6, 0.7, 0.8];

/** The nth viewpoint has relevance 0.9 / n, which continues the published ones closely. */
function square(size: number): Feed {
  return { relevance: Array.from({ length: size }, (_, index) => 0.9 / (index + 1)), slots: size };
}

/** Searches stop on work and never on time, so that every machine gives the same feeds and gaps. */
const LIMITS = { workLimit: 6_000_000, timeLimit: Infinity };

export async function rankStudy(study: Study): Promise<Omit<RankStudy, "seed">> {
  const { seed, sweep, signal } = study;
  const solve = (problem: FeedProblem): Promise<SearchResult> => bestFeed({ ...problem, ...LIMITS, signal });
  const pair = async (setting: Setting): Promise<FloorPair> => ({
    ...setting,
    blind: await solve({ ...setting, blind: true }),
    aware: await solve(setting),
  });
  const compare = async (setting: Setting): Promise<BaselineRow> => {
    const best = await solve(setting);
    const baselines =
      best.status === "ok" ? tuneBaselines({ ...setting, seed, reference: best.engagement }) : [];
    return { ...setting, best, baselines };
  };
  // These go first, so that a bad seed is refused at once.
  const estimates = { recovery: await recovery(study), wrongSeverity: await wrongSeverity(study) };
  return {
    floors: await sweep("Blind and aware floors", grid([PUBLISHED], MEASURES, [FLOOR]), pair),
    burialByFloor: await sweep("Burial by floor", grid([PUBLISHED], MEASURES, FLOORS), pair),
    ...estimates,
    scale: await sweep("Burial at scale", grid([10, 20, 50].map(square), MEASURES, [FLOOR]), pair),
    baselines: await sweep(
      "Tuned baselines",
      grid([PUBLISHED, square(50)], ["entropy", "rao"], FLOORS),
      compare,
    ),
  };
}

function grid(feeds: Feed[], measures: readonly Setting["measure"][], floors: number[]): Setting[] {
  return feeds.flatMap((feed) =>
    measures.flatMap((measure) => floors.map((floor) => ({ ...feed, measure, floor }))),
  );
}
