/** The lower-triangular `L` with `L Lᵀ = matrix`, both by rows, or null unless that is positive definite. */
export function cholesky(matrix: Float64Array, size: number): Float64Array | null {
  const factor = new Float64Array(size * size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      let rest = matrix[row * size + column];
      for (let inner = 0; inner < column; inner++) {
        rest -= factor[row * size + inner] * factor[column * size + inner];
      }
      if (column < row) factor[row * size + column] = rest / factor[column * size + column];
      else if (rest > 0) factor[row * size + row] = Math.sqrt(rest);
      else return null;
    }
  }
  return factor;
}

/** Solves `L Lᵀ x = rightSide` for the factor that `cholesky` returned. */
export function solveCholesky(factor: Float64Array, rightSide: Float64Array): Float64Array {
  const size = rightSide.length;
  const solution = rightSide.slice();
  for (let row = 0; row < size; row++) {
    for (let inner = 0; inner < row; inner++) solution[row] -= factor[row * size + inner] * solution[inner];
    solution[row] /= factor[row * size + row];
  }
  for (let row = size - 1; row >= 0; row--) {
    for (let inner = row + 1; inner < size; inner++)
      solution[row] -= factor[inner * size + row] * solution[inner];
    solution[row] /= factor[row * size + row];
  }
  return solution;
}
