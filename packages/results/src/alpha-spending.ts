/**
 * Lan and DeMets's alpha spending, with a look after every seed. After n seeds, the share 1 - 2/n of the allowed
 * error has been spent. That never reaches 1, so a budget of seeds can be raised later at no cost to the guarantee.
 */
import normalCdf from "@stdlib/stats-base-dists-normal-cdf";

/** The first look. */
export const MIN_SEEDS = 3;

/** In standard deviations of one seed. */
const GRID_STEP = 0.25;
const BISECTIONS = 32;

/** Where the sum of the seeds' standardised differences may be, given no effect and no verdict so far. */
type Mass = { at: number; chance: number }[];

interface Looks {
  /** From the first look on. */
  levels: number[];
  undecided: Mass;
}

const looksByAlpha = new Map<number, Looks>();

function spentAfter(seeds: number): number {
  return 1 - (MIN_SEEDS - 1) / seeds;
}

function boundSpending(allowed: number, undecided: Mass, deviation: number): number {
  let [low, high] = [0, undecided.at(-1)!.at + 10 * deviation];
  for (let round = 0; round < BISECTIONS; round++) {
    const bound = (low + high) / 2;
    // The mass is symmetric, so both tails are twice the upper one.
    const crossing = undecided.reduce(
      (sum, { at, chance }) => sum + 2 * chance * normalCdf(at, bound, deviation),
      0,
    );
    if (crossing > allowed) low = bound;
    else high = bound;
  }
  return high;
}

/** One step of Armitage, McPherson and Rowe's recursion, with Simpson's weights. */
function massWithin(bound: number, before: Mass, deviation: number): Mass {
  const cells = 2 * Math.ceil(bound / GRID_STEP);
  const width = (2 * bound) / cells;
  return Array.from({ length: cells + 1 }, (_, index) => {
    const at = index * width - bound;
    let density = 0;
    for (const from of before) {
      const distance = (at - from.at) / deviation;
      if (Math.abs(distance) < 8) density += from.chance * Math.exp((-distance * distance) / 2);
    }
    const weight = index === 0 || index === cells ? 1 : 2 + 2 * (index % 2);
    return { at, chance: (density * weight * width) / (3 * deviation * Math.sqrt(2 * Math.PI)) };
  });
}

/** The two-sided level at which to test after this many seeds, so that all looks together err with chance `alpha`. */
export function nominalLevel(seeds: number, alpha: number): number {
  const looks = looksByAlpha.get(alpha) ?? { levels: [], undecided: [{ at: 0, chance: 1 }] };
  looksByAlpha.set(alpha, looks);
  for (let next = MIN_SEEDS + looks.levels.length; next <= seeds; next++) {
    const deviation = next === MIN_SEEDS ? Math.sqrt(MIN_SEEDS) : 1;
    const bound = boundSpending(
      alpha * (spentAfter(next) - spentAfter(next - 1)),
      looks.undecided,
      deviation,
    );
    looks.levels.push(2 * normalCdf(-bound, 0, Math.sqrt(next)));
    looks.undecided = massWithin(bound, looks.undecided, deviation);
  }
  return looks.levels[seeds - MIN_SEEDS] ?? 0;
}
