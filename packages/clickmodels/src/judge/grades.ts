import { checkLength, checkNumber } from "../input/checks";

const GRADE_SHARES = [0.4, 0.7, 0.9];

export function checkEdges(edges: number[]): number[] {
  checkNumber("gradeEdges.length", checkLength("gradeEdges", edges), 1, 255);
  return Array.from(edges, (edge, at) => checkNumber(`gradeEdges[${at}]`, edge, edges[at - 1] ?? 0, 1));
}

/** From a count of the relevances by their leading bits, which is right to three digits and needs no sort. */
export function percentiles(relevance: Float64Array): number[] {
  const bits = new Uint32Array(new Float32Array(relevance).buffer);
  const counts = new Uint32Array(2 ** 17);
  for (let item = 0; item < bits.length; item++) counts[bits[item] >>> 13]++;
  return GRADE_SHARES.map((share) => {
    let band = 0;
    for (let below = counts[0]; below <= share * bits.length; below += counts[band]) band++;
    return Number(new Float32Array(Uint32Array.of(band << 13).buffer)[0].toPrecision(3));
  });
}

export function gradesOf(relevance: Float64Array, edges: number[]): Uint8Array {
  const grades = new Uint8Array(relevance.length);
  for (const edge of edges)
    for (let item = 0; item < grades.length; item++) if (relevance[item] >= edge) grades[item]++;
  return grades;
}
