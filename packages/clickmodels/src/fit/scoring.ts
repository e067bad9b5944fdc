import { addDots, addProducts, dot, mirror, sumBy, times, zeroMatrix, zeros } from "../algebra";
import { FEATURES } from "../appeal/features";
import { priorScore, RIDGES } from "../appeal/prior";
import { BELOW_A_CLICK, type TermName, type Terms, termOf } from "../readers/terms";
import type { FitState } from "./fit-state";
import type { Quadratic } from "./newton";
import { Slopes } from "./slopes";

/**
 * The likelihood equations near a state, for some terms and then the prior's coefficients, once the items' appeals
 * have taken their share. Clicks are scored as Poisson counts, which is consistent for clicks and stays steady where a
 * chance nears 1.
 */
export class Scoring {
  private names: TermName[] = [];
  private columns: Float64Array[] = [];
  private information: Float64Array[] = [];
  /** The terms at which the slopes were taken. */
  private takenAt?: Terms;
  readonly slopes: Slopes;
  private readonly scratch: Float64Array;
  private readonly expected: Float64Array;
  private readonly shared: Float64Array[] = [];

  constructor(readonly state: FitState) {
    this.slopes = new Slopes(state);
    this.scratch = new Float64Array(Math.max(state.log.ranks.length, state.evidence.looks.length));
    this.expected = new Float64Array(state.log.ranks.length);
  }

  /** Takes the slopes of these terms, and the information with them, unless they are current. */
  refresh(names: TermName[]): this {
    const { state } = this;
    if (this.takenAt === state.terms && names.every((name) => this.names.includes(name))) return this;
    this.takenAt = state.terms;
    const isShort = (name: TermName): number => Number(BELOW_A_CLICK.includes(name));
    this.names = [...new Set(names)].sort((one, other) => isShort(one) - isShort(other));
    this.columns = this.names.map((name) => this.slopes.of(name));
    this.information = zeroMatrix(this.names.length + FEATURES);
    this.addItems(this.addRows());
    [...this.names.map((name) => termOf(name).spread ** -2), ...RIDGES].forEach((ridge, at) => {
      this.information[at][at] += ridge;
    });
    mirror(this.information);
    return this;
  }

  /** Adds the information as if appeals were known. Returns what each item shares with each term, then with itself. */
  private addRows(): Float64Array[] {
    const { information, columns, scratch, shared, expected } = this;
    const { weights, followed, log, means } = this.state;
    addProducts(information, columns, times(followed.chances, log.copies, expected), scratch);
    times(expected, weights, expected);
    return [...columns, weights].map((column, at) => {
      shared[at] ??= new Float64Array(means.length);
      return sumBy(log.items, column, expected, shared[at]);
    });
  }

  /** Takes from the terms what appeals could explain instead, and adds the prior's part as far as items lean on it. */
  private addItems(shared: Float64Array[]): void {
    const { information, scratch } = this;
    const { leans, means, log } = this.state;
    const byTerm = shared.slice(0, -1);
    const { taken, leaning, ofPrior } = itemWeights(leans, means, shared[byTerm.length]);
    addProducts(information, byTerm, taken, scratch);
    const priorRows = information.slice(byTerm.length);
    const { columns } = log.features;
    addProducts(
      priorRows.map((row) => row.subarray(byTerm.length)),
      columns,
      ofPrior,
      scratch,
    );
    columns.forEach((feature, at) => {
      addDots(priorRows[at], times(feature, leaning, scratch), byTerm, byTerm.length);
    });
  }

  /** The equations at the present state. The slopes may be from an earlier one: any that ignore a row's own click will do. */
  quadratic(): Quadratic {
    const { names, information, columns } = this;
    const { residuals, log, leans, means, evidence, terms, prior } = this.state;
    const counted = times(residuals, log.copies, this.scratch);
    const ofTerms = names.map((name, at) => {
      const { off, centre = off, spread } = termOf(name);
      return dot(columns[at], counted) - (terms[name] - centre) / spread ** 2;
    });
    const ofPrior = priorScore(prior.coefficients, log.features, means, leans, evidence);
    return { terms, names, information, score: new Float64Array([...ofTerms, ...ofPrior]) };
  }
}

/** What each item counts for in the information on the terms, between them and the prior, and on the prior. */
function itemWeights(
  leans: Float64Array,
  means: Float64Array,
  own: Float64Array,
): Record<"taken" | "leaning" | "ofPrior", Float64Array> {
  const weights = zeros(["taken", "leaning", "ofPrior"], means.length);
  const { taken, leaning, ofPrior } = weights;
  for (let item = 0; item < means.length; item++) {
    taken[item] = (leans[item] - 1) / (own[item] + 1e-300);
    leaning[item] = leans[item] * (1 - means[item]);
    ofPrior[item] = leaning[item] * (1 - means[item]) * own[item];
  }
  return weights;
}
