/** One number that describes readers. */
interface Term {
  /** Its value in a model that leaves it out. */
  off: number;
  min: number;
  max: number;
  /** The spread of a weak normal prior, which holds the term in place where the log is silent. */
  spread: number;
  /** The centre of that prior, if not `off`. */
  centre?: number;
}

const CHANCE: Term = { off: 0, min: 0, max: 0.999, spread: 1 };
const LOG_FACTOR: Term = { off: 0, min: -6, max: 6, spread: 1 };

export const TERMS = {
  /** Looks fall as `rank^−slope` from the top, and each bend adds to the slope from its rank on. */
  slope: { ...LOG_FACTOR, centre: 0.7 },
  bend2: { ...LOG_FACTOR, spread: 0.5 },
  bend3: { ...LOG_FACTOR, spread: 0.5 },
  bend4: { ...LOG_FACTOR, spread: 0.5 },
  bend6: { ...LOG_FACTOR, spread: 0.5 },
  bend10: { ...LOG_FACTOR, spread: 0.5 },
  bend20: { ...LOG_FACTOR, spread: 0.5 },
  bend50: { ...LOG_FACTOR, spread: 0.5 },
  bend200: { ...LOG_FACTOR, spread: 0.5 },
  /** The chance of clicking a row that does not appeal is `trust × rank^−trustFall`. */
  trust: { ...CHANCE, max: 0.8, spread: 0.3 },
  trustFall: { off: 1, min: 0.3, max: 3, spread: 0.3 },
  /** Below a click, the curve of looks is raised to this power... */
  rankAfterClick: { off: 1, min: -0.5, max: 2, spread: 0.5 },
  /** ...and multiplied by `exp(afterClick + nextToClick × [distance is 1]) × distance^−distanceFall`. */
  afterClick: LOG_FACTOR,
  nextToClick: { ...LOG_FACTOR, spread: 0.5 },
  distanceFall: LOG_FACTOR,
  /** The chance of leaving after a click at rank 1, and the one that it tends to far down. */
  stopAtTop: CHANCE,
  stopFarDown: CHANCE,
  /** A click ends the visit with this chance times the item's appeal. */
  satisfaction: CHANCE,
  /** The chance of leaving after any row. */
  giveUp: { ...CHANCE, max: 0.6, spread: 0.2 },
  /** The chance of leaving after the first click, the second, and so on. The last also serves later clicks. */
  spent1: CHANCE,
  spent2: CHANCE,
  spent3: CHANCE,
  spent4: CHANCE,
  spent5: CHANCE,
  /** The variance of the log of a reader's keenness, which multiplies every appeal in their feed. */
  keenness: { off: 0, min: 0, max: 4, spread: 1 },
  /** The share of the feeds without a click that the log lacks. It describes the export, and not the readers. */
  dropped: { ...CHANCE, max: 0.98 },
} satisfies Record<string, Term>;

/** The step of a numerical derivative in a term. */
export const NUDGE = 1e-4;

export type TermName = keyof typeof TERMS;

/** The value of every term. */
export type Terms = Record<TermName, number>;

export const termOf = (name: TermName): Term => TERMS[name];

export function termsOff(): Terms {
  return Object.fromEntries(Object.entries(TERMS).map(([name, { off }]) => [name, off])) as Terms;
}

/** The terms of the curve of looks that ranks up to `lastRank` can tell, each with the rank where it starts. */
export function curveTerms(lastRank: number): { name: TermName; from: number }[] {
  const bends = [2, 3, 4, 6, 10, 20, 50, 200].filter((from) => from < lastRank);
  return [{ name: "slope", from: 1 }, ...bends.map((from) => ({ name: `bend${from}` as TermName, from }))];
}

export const TRUST: TermName[] = ["trust", "trustFall"];
const DISTANCE: TermName[] = ["rankAfterClick", "afterClick", "nextToClick", "distanceFall"];
const STOP: TermName[] = ["stopAtTop", "stopFarDown"];
const SPENT: TermName[] = ["spent1", "spent2", "spent3", "spent4", "spent5"];

/** The terms that act only through the chance of going on after a click. */
export const LEAVING: TermName[] = [...STOP, "satisfaction", ...SPENT];

/** The terms that change nothing in a feed without a click. */
export const BELOW_A_CLICK: TermName[] = [...DISTANCE, ...LEAVING];

/** The terms that each named model adds to the curve of looks. */
export const MODELS = {
  position: [],
  trust: TRUST,
  ubm: DISTANCE,
  dcm: STOP,
  dbn: ["satisfaction", "giveUp"],
  budget: SPENT,
  general: [...TRUST, "giveUp", ...BELOW_A_CLICK],
} satisfies Record<string, TermName[]>;

export type ModelName = keyof typeof MODELS;
