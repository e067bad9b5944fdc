import { dot, tableByRank } from "../algebra";
import { FEATURES } from "../appeal/features";
import { flatPrior } from "../appeal/prior";
import { curveTerms, MODELS, type ModelName, type TermName, termsOff } from "../readers/terms";
import { type Candidate, CLEAR_LEAD, contenders } from "./compare";
import type { FitState, Standpoint } from "./fit-state";
import { fitTerms } from "./fit-terms";
import { newtonStep, type Quadratic } from "./newton";
import type { Scoring } from "./scoring";

const NAMED: ModelName[] = ["position", "ubm", "dcm", "budget", "dbn", "trust"];

/** The share of the best promise that another model needs to be fitted. A simpler one wins a tie, so it needs less. */
const NEARLY_AS_PROMISING = { simpler: 0.6, other: 0.8 };
/** A score test can understate a gain by about this factor. */
const SLACK = 1.5;
/** Keenness stays in a model that would lose this much log-likelihood without it. */
const SURE_LOSS = 8;
const FIRST_SLOPE = 0.7;

/** Fits models to one log, each from a fit before it, and foresees what others would gain without fitting them. */
class Search {
  readonly candidates: Candidate[] = [];
  private readonly state: FitState;
  /** At each fit, the likelihood equations for every term that could be added. */
  private readonly outlooks = new Map<Candidate, Quadratic>();

  constructor(
    private readonly scoring: Scoring,
    private readonly wanted?: ModelName,
    private readonly unequal?: boolean,
  ) {
    this.state = scoring.state;
  }

  termsOf(name: ModelName, unequalReaders: boolean): TermName[] {
    const curve = curveTerms(this.state.log.lastRank).map((term) => term.name);
    return [...curve, ...MODELS[name], ...(unequalReaders ? (["keenness"] as const) : [])];
  }

  fit(name: ModelName, unequalReaders: boolean, from: Standpoint): Candidate {
    const { state, candidates, wanted = name, unequal = unequalReaders } = this;
    const names = this.termsOf(name, unequalReaders);
    const terms = { ...termsOff(), dropped: Number(state.log.onlyClickedFeeds) };
    for (const term of names) terms[term] = from.terms[term];
    const isNested = Object.entries(terms).every(([term, value]) => from.terms[term as TermName] === value);
    state.start(isNested ? from : { ...from, terms });
    const toBeat = Math.max(...candidates.map(({ score }) => score));
    const candidate = { name, unequalReaders, ...fitTerms(this.scoring, names, toBeat) };
    if (name !== wanted || unequalReaders !== unequal) return candidate;
    const earlier = candidates.findIndex(
      (each) => each.name === name && each.unequalReaders === unequalReaders,
    );
    if (earlier < 0) candidates.push(candidate);
    else if (candidate.score > candidates[earlier].score) candidates[earlier] = candidate;
    return candidate;
  }

  /** The score test: the log-likelihood that adding a model's terms to a fit should gain, less 1 for each. */
  promise(from: Candidate, name: ModelName, unequalReaders: boolean): number {
    const all = this.termsOf(this.wanted ?? "general", this.unequal !== false);
    if (!this.outlooks.has(from)) {
      this.state.start(from);
      this.outlooks.set(from, this.scoring.refresh(all).quadratic());
    }
    const outlook = this.outlooks.get(from) as Quadratic;
    const added = this.termsOf(name, unequalReaders).filter((term) => !from.names.includes(term));
    const { gain } = newtonStep(outlook, [...from.names, ...added]);
    return gain - newtonStep(outlook, from.names).gain - added.length;
  }

  /** A model's promise, with unequal readers if they are asked for or clearly add to it. */
  forecast(from: Candidate, name: ModelName): { name: ModelName; unequalReaders: boolean; promise: number } {
    const { unequal } = this;
    const [without, keen] = [false, true].map((each) => this.promise(from, name, unequal ?? each));
    const unequalReaders = unequal ?? (from.unequalReaders || keen > without + CLEAR_LEAD);
    return { name, unequalReaders, promise: unequalReaders ? keen : without };
  }

  /** Fits a model, and again the other way if it is in doubt whether readers are unequal. */
  fitEither(name: ModelName, unequalReaders: boolean, from: Candidate): void {
    const fit = this.fit(name, unequalReaders, from);
    if (this.unequal !== undefined) return;
    const isInDoubt = unequalReaders
      ? newtonStep(this.scoring.quadratic(), fit.names, "keenness").gain > -SURE_LOSS
      : this.leader() === fit && this.promise(fit, name, true) > CLEAR_LEAD / 2;
    if (isInDoubt && !this.has(name, !unequalReaders)) this.fit(name, !unequalReaders, fit);
  }

  has(name: ModelName, unequalReaders?: boolean): boolean {
    return this.candidates.some(
      (each) => each.name === name && each.unequalReaders === (unequalReaders ?? each.unequalReaders),
    );
  }

  leader(): Candidate {
    return contenders(this.candidates, this.state.log)[0];
  }
}

function firstGuess({ log }: FitState): Standpoint {
  const byRank = tableByRank(log.lastRank, (rank) => rank ** -FIRST_SLOPE);
  const looks = new Float64Array(log.ranks.length);
  for (let place = 0; place < looks.length; place++) looks[place] = byRank[log.ranks[place]];
  const appeal = (log.totals.clicks + 0.5) / dot(looks, log.copies);
  return { terms: { ...termsOff(), slope: FIRST_SLOPE }, prior: flatPrior(appeal, FEATURES) };
}

/**
 * Without the unclicked feeds, eager readers who stop differ little from idle ones who go on, and no step leads from the
 * one fit to the other. So the first get a start of their own.
 */
function eagerReaders({ terms, prior }: Standpoint): Standpoint {
  const coefficients = prior.coefficients.with(0, prior.coefficients[0] + Math.LN2);
  const flatter = { ...termsOff(), slope: Math.min(terms.slope, FIRST_SLOPE) };
  return { terms: { ...flatter, stopAtTop: 0.5, stopFarDown: 0.5 }, prior: { ...prior, coefficients } };
}

/**
 * Fits the models that could be chosen. Score tests at the position model rank the named ones. The most promising is
 * fitted, then the general one, and then any other that was nearly as promising and could come close to the best.
 */
export function fitCandidates(scoring: Scoring, wanted?: ModelName, unequal?: boolean): Candidate[] {
  const { state } = scoring;
  const search = new Search(scoring, wanted, unequal);
  const { candidates } = search;
  const position = search.fit("position", false, firstGuess(state));
  const forecasts = (wanted ? [wanted] : NAMED)
    .map((name) => search.forecast(position, name))
    .sort((one, other) => other.promise - one.promise);
  const [first] = forecasts;
  if (state.log.onlyClickedFeeds && (wanted ?? "dcm") === "dcm")
    search.fit("dcm", unequal ?? false, eagerReaders(position));
  if (wanted ? first.name !== "position" || first.unequalReaders : first.promise > 0 || unequal)
    search.fitEither(first.name, first.unequalReaders, position);
  if (wanted) return candidates;

  const leader = search.leader();
  const others = forecasts
    .map((other) => ({
      ...other,
      isSimpler: search.termsOf(other.name, other.unequalReaders).length < leader.names.length,
    }))
    .filter(
      ({ promise, isSimpler }) =>
        promise > NEARLY_AS_PROMISING[isSimpler ? "simpler" : "other"] * first.promise - CLEAR_LEAD,
    )
    .map((other) => ({
      ...other,
      gain: Math.max(0, search.promise(leader, other.name, other.unequalReaders)),
    }));
  search.fitEither("general", leader.unequalReaders, leader);
  for (const { name, unequalReaders, isSimpler, gain } of others) {
    if (search.has(name, unequalReaders) || !(isSimpler || gain > 0)) continue;
    const bound = { ...leader, score: leader.score + SLACK * gain + (isSimpler ? leader.names.length : 0) };
    if (contenders([bound, ...candidates], state.log).includes(bound))
      search.fitEither(name, unequalReaders, position);
  }
  // Trust is judged by its own estimate where nothing else is found.
  const last = search.leader();
  if (last.name === "position" && !search.has("trust")) search.fit("trust", last.unequalReaders, last);
  return candidates;
}
