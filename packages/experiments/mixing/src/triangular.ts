/** Symmetric and triangular matrices as their lower rows, so that every inner loop runs along memory. */

export type Vector = Float64Array;

export function vector(length: number, at: (index: number) => number): Vector {
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) values[i] = at(i);
  return values;
}

export function dot(a: Vector, b: Vector, end = a.length, start = 0): number {
  let even = 0;
  let odd = 0;
  let i = start;
  for (; i + 3 < end; i += 4) {
    even += a[i]! * b[i]! + a[i + 2]! * b[i + 2]!;
    odd += a[i + 1]! * b[i + 1]! + a[i + 3]! * b[i + 3]!;
  }
  for (; i < end; i++) even += a[i]! * b[i]!;
  return even + odd;
}

/** Overwrites a positive definite matrix with its Cholesky factor. */
export function cholesky(rows: Vector[]): Vector[] {
  rows.forEach((row, i) => {
    for (let j = 0; j < i; j++) row[j] = (row[j]! - dot(row, rows[j]!, j)) / rows[j]![j]!;
    row[i] = Math.sqrt(row[i]! - dot(row, row, i));
  });
  return rows;
}

/** Overwrites `values`, which are 0 before `start`, with the factor's inverse times them. */
export function solveLower(factor: Vector[], values: Vector, start = 0): Vector {
  for (let i = start; i < values.length; i++)
    values[i] = (values[i]! - dot(factor[i]!, values, i, start)) / factor[i]![i]!;
  return values;
}

/** The columns of the factor's inverse. The product of two is an entry of the whole matrix's inverse. */
export function inverseColumns(factor: Vector[]): Vector[] {
  return factor.map((_, i) => {
    const unit = new Float64Array(factor.length);
    unit[i] = 1;
    return solveLower(factor, unit, i);
  });
}
