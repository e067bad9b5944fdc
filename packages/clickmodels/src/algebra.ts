export const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

export const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

export function sumOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index];
  return sum;
}

/** A column of zeros under each name. */
export function zeros<Name extends string>(
  names: readonly Name[],
  length: number,
): Record<Name, Float64Array> {
  const columns = names.map((name) => [name, new Float64Array(length)]);
  return Object.fromEntries(columns);
}

/** A table that is indexed by rank. Entry 0 repeats that of rank 1. */
export function tableByRank(lastRank: number, value: (rank: number) => number): Float64Array {
  return new Float64Array(lastRank + 1).map((_, rank) => value(rank || 1));
}

/** The shorter of the two counts as padded with zeros. */
export function dot(left: Float64Array, right: Float64Array): number {
  const length = Math.min(left.length, right.length);
  let sum = 0;
  for (let index = 0; index < length; index++) sum += left[index] * right[index];
  return sum;
}

/** `left × right` entry by entry, for as long as `left` is, at the start of `scratch`. */
export function times(left: Float64Array, right: Float64Array, scratch: Float64Array): Float64Array {
  const into = scratch.subarray(0, left.length);
  for (let index = 0; index < into.length; index++) into[index] = left[index] * right[index];
  return into;
}

const four = new Float64Array(4);

/** Four dot products in the time of about one, since no sum waits for another. */
function dotFour(
  left: Float64Array,
  a: Float64Array,
  b: Float64Array,
  c: Float64Array,
  d: Float64Array,
): void {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (let index = 0; index < left.length; index++) {
    const value = left[index];
    first += value * a[index];
    second += value * b[index];
    third += value * c[index];
    fourth += value * d[index];
  }
  four[0] = first;
  four[1] = second;
  four[2] = third;
  four[3] = fourth;
}

/** Adds the dot product of `left` with each of the first `count` columns, none of them shorter, to `sums`. */
export function addDots(
  sums: Float64Array,
  left: Float64Array,
  columns: Float64Array[],
  count: number,
): void {
  const column = (at: number): Float64Array => columns[Math.min(at, count - 1)];
  for (let at = 0; at < count; at += 4) {
    dotFour(left, column(at), column(at + 1), column(at + 2), column(at + 3));
    for (let each = at; each < Math.min(count, at + 4); each++) sums[each] += four[each - at];
  }
}

/** Adds `Σ weight × one column × another` to a lower triangle. Shorter columns come last, and count as padded with zeros. */
export function addProducts(
  matrix: Float64Array[],
  columns: Float64Array[],
  weights: Float64Array,
  scratch: Float64Array,
): void {
  for (let row = 0; row < columns.length; row++)
    addDots(matrix[row], times(columns[row], weights, scratch), columns, row + 1);
}

export function zeroMatrix(size: number): Float64Array[] {
  return Array.from({ length: size }, () => new Float64Array(size));
}

/**
 * Solves a positive definite system for the unknowns in `free`, which rise, and leaves the others at 0.
 * It reads the lower triangle, and returns a function so that one Cholesky factor serves many right-hand sides.
 */
export function solverOf(matrix: Float64Array[], free: number[]): (right: Float64Array) => Float64Array {
  const size = free.length;
  const factor = new Float64Array(size * size);
  for (let row = 0; row < size; row++)
    for (let column = 0; column <= row; column++) {
      let rest = matrix[free[row]][free[column]];
      for (let at = 0; at < column; at++) rest -= factor[row * size + at] * factor[column * size + at];
      factor[row * size + column] =
        column < row ? rest / factor[column * size + column] : Math.sqrt(Math.max(rest, 1e-12));
    }
  return (right) => {
    const found = new Float64Array(right.length);
    for (let row = 0; row < size; row++) {
      let rest = right[free[row]];
      for (let at = 0; at < row; at++) rest -= factor[row * size + at] * found[free[at]];
      found[free[row]] = rest / factor[row * size + row];
    }
    for (let row = size - 1; row >= 0; row--) {
      let rest = found[free[row]];
      for (let at = row + 1; at < size; at++) rest -= factor[at * size + row] * found[free[at]];
      found[free[row]] = rest / factor[row * size + row];
    }
    return found;
  };
}

/** The variance of `Σ gradient × unknown`, for unknowns with this covariance. */
export function varianceAlong(covariance: readonly ArrayLike<number>[], gradient: readonly number[]): number {
  let sum = 0;
  gradient.forEach((left, row) => {
    gradient.forEach((right, column) => {
      sum += left * right * covariance[row][column];
    });
  });
  return Math.max(0, sum);
}

/** Fills a matrix's upper triangle from its lower one. */
export function mirror(matrix: Float64Array[]): void {
  matrix.forEach((row, at) => {
    for (let column = 0; column < at; column++) matrix[column][at] = row[column];
  });
}

/** Sums `value × weight` by key, for as long as `values` is. */
export function sumBy(
  keys: Int32Array,
  values: Float64Array,
  weights: Float64Array,
  into: Float64Array,
): Float64Array {
  into.fill(0);
  for (let place = 0; place < values.length; place++) into[keys[place]] += values[place] * weights[place];
  return into;
}
