import { concaveEnvelope } from "../../measures/concavity";
import { TangentTerms } from "../../measures/tangent-terms";
import type { Steps } from "../budget";
import type { Incumbent } from "../incumbent";
import type { Part, SearchSpace, Tree } from "../tree";
import { CommittedBend } from "./committed-bend";
import { findAnchor } from "./count-anchor";
import { CountTables } from "./count-tables";
import { CountTree } from "./count-tree";

/** Deep in the tree the best λ differs from the root's, so each node is bounded at several multiples of it. */
const MULTIPLES = [1, 0.8, 1.25, 0.5, 2, 0, 8, 1000];
const MAX_ANCHOR_STEPS = 500;
const GOLDEN_SECTIONS = 24;
/** The tangent terms take this share of the curvature. The rest keeps the Cholesky factor far from singular. */
const CURVATURE_IN_TERMS = 0.9;

/** The feeds of a problem whose slots all weigh the same, as a single part. */
export class CountSpace implements SearchSpace {
  parts: Part[] = [];

  constructor(private readonly incumbent: Incumbent) {}

  *refine(size: number): Steps {
    const anchorSteps = size / 32;
    const improvable = this.incumbent.problem.measure.kind === "quadratic" && anchorSteps <= MAX_ANCHOR_STEPS;
    if (this.parts.length === 0 || improvable) this.parts = [yield* buildPart(this.incumbent, anchorSteps)];
  }
}

function* buildPart(incumbent: Incumbent, anchorSteps: number): Steps<Part> {
  const { measure } = incumbent.problem;
  let tables: CountTables;
  let bend: CommittedBend | undefined;
  if (measure.kind === "separable") tables = new CountTables(incumbent, measure);
  else {
    const envelope = concaveEnvelope(measure);
    const anchor = yield* findAnchor(incumbent, envelope.measure, anchorSteps);
    const curvature = CURVATURE_IN_TERMS * envelope.curvature;
    tables = new CountTables(incumbent, new TangentTerms(envelope.measure, curvature, anchor));
    bend = new CommittedBend(envelope.measure, curvature, anchor, incumbent.byRelevance);
  }
  const best = incumbent.goal === "engagement" ? yield* bestMultiplier(tables, incumbent.scale) : undefined;
  const multipliers = best === undefined ? [1] : MULTIPLES.map((multiple) => multiple * best);
  const completions = multipliers.map((multiplier) => tables.completions(multiplier));
  yield tables.work * multipliers.length;
  return {
    bound: Math.min(...completions.map((table) => table[0])),
    *tree(): Steps<Tree> {
      yield 1;
      return new CountTree(incumbent, tables, multipliers, completions, bend);
    },
  };
}

/** The root's bound is convex in λ, so a golden-section search on log λ finds its minimum. */
function* bestMultiplier(tables: CountTables, scale: number): Steps<number> {
  const boundAt = (exponent: number): number => tables.completions(scale * 10 ** exponent)[0];
  const golden = (Math.sqrt(5) - 1) / 2;
  let [near, far] = [-5, 5];
  let best = far + golden * (near - far);
  let lowest = boundAt(best);
  for (let round = 0; round < GOLDEN_SECTIONS; round++) {
    const trial = near + golden * (far - near);
    const bound = boundAt(trial);
    if (bound < lowest) [near, best, lowest] = [best, trial, bound];
    else [near, far] = [trial, near];
    yield tables.work;
  }
  return scale * 10 ** best;
}
