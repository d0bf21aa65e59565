/** Divides a total by weight, giving what is left over to the largest remainders. */
export function apportion(total: number, weights: readonly number[]): number[] {
  const sum = weights.reduce((a, b) => a + b, 0);
  const exact = weights.map((weight) => (total * weight) / sum);
  const counts = exact.map(Math.floor);
  const leftOver = total - counts.reduce((a, b) => a + b, 0);
  const byRemainder = [...counts.keys()].sort((a, b) => (exact[b]! % 1) - (exact[a]! % 1));
  for (const index of byRemainder.slice(0, leftOver)) counts[index]!++;
  return counts;
}

/** Says whose turn each row is, spreading every part evenly, so that any batch has the proportions of the whole. */
export function* interleave(counts: readonly number[]): Generator<number> {
  const total = counts.reduce((a, b) => a + b, 0);
  const credit = counts.map(() => 0);
  for (let row = 0; row < total; row++) {
    let turn = 0;
    for (let part = 0; part < counts.length; part++) {
      credit[part]! += counts[part]!;
      if (credit[part]! > credit[turn]!) turn = part;
    }
    credit[turn]! -= total;
    yield turn;
  }
}
