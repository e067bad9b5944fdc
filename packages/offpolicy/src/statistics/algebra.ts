/** A symmetric or triangular matrix, as its rows. */
export type Matrix = Float64Array[];

export function zeroMatrix(size: number): Matrix {
  return Array.from({ length: size }, () => new Float64Array(size));
}

export function sumOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index];
  return sum;
}

export function dot(left: Float64Array, right: Float64Array, length: number = left.length): number {
  let sum = 0;
  for (let index = 0; index < length; index++) sum += left[index] * right[index];
  return sum;
}

/**
 * The lower Cholesky factor of `matrix + diag(ridge)`, for a positive semi-definite matrix.
 * A tiny ridge gives an undetermined unknown a huge variance where a plain factorisation would fail.
 * An infinite one holds that unknown at 0.
 */
export function factorise(matrix: Matrix, ridge: Float64Array): Matrix {
  const lower = zeroMatrix(matrix.length);
  lower.forEach((row, index) => {
    for (let column = 0; column < index; column++) {
      row[column] = (matrix[index][column] - dot(row, lower[column], column)) / lower[column][column];
    }
    row[index] = Math.sqrt(Math.max(0, matrix[index][index] - dot(row, row, index)) + ridge[index]);
  });
  return lower;
}

/** Solves `A x = target`, given the factor of `A`. */
export function solve(lower: Matrix, target: Float64Array): Float64Array {
  const solution = new Float64Array(target.length);
  for (let index = 0; index < lower.length; index++) {
    solution[index] = (target[index] - dot(lower[index], solution, index)) / lower[index][index];
  }
  for (let index = lower.length - 1; index >= 0; index--) {
    const row = lower[index];
    const value = solution[index] / row[index];
    solution[index] = value;
    for (let column = 0; column < index; column++) solution[column] -= row[column] * value;
  }
  return solution;
}

/** One row of the inverse of `A`, given the factor of `A`. */
export function inverseRow(lower: Matrix, index: number): Float64Array {
  const unit = new Float64Array(lower.length);
  unit[index] = 1;
  return solve(lower, unit);
}
