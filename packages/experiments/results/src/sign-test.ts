/**
 * The exact sign test, with a look after every seed. Whatever the runs' distribution, each falls below its median
 * with a chance of at most one half, so the error of every look can be counted. Some error is always left unspent,
 * so a budget of seeds can be raised later at no cost to the guarantee.
 */

/** Of the allowed error, what the first look may spend. */
const FIRST_SHARE = 0.8;

/** Past this, the limits move from the middle as √(n log n) does. It is an approximation, on the safe side. */
const MAX_EXACT = 1000;

interface Looks {
  /** By the number of seeds. */
  strays: number[];
  /** By the number of strays: the chance of it, with no verdict so far. */
  undecided: number[];
  spent: number;
}

const looksByAlpha = new Map<number, Looks>();

/** The first look: the fewest seeds that prove anything, when they all agree. */
export function fewestSeeds(alpha: number): number {
  return Math.ceil(1 - Math.log2(FIRST_SHARE * alpha));
}

/**
 * How many seeds may lie beyond each end of the median's confidence interval, so that all looks together miss with
 * chance `alpha`. It is -1 before the first look.
 */
export function straysAllowed(seeds: number, alpha: number): number {
  if (seeds > MAX_EXACT) {
    const growth = Math.sqrt((seeds * Math.log(seeds)) / (MAX_EXACT * Math.log(MAX_EXACT)));
    return Math.floor(seeds / 2 - (MAX_EXACT / 2 - straysAllowed(MAX_EXACT, alpha)) * growth);
  }
  const looks = looksByAlpha.get(alpha) ?? { strays: [-1], undecided: [1], spent: 0 };
  looksByAlpha.set(alpha, looks);
  const first = fewestSeeds(alpha);
  for (let next = looks.strays.length; next <= seeds; next++) {
    const before = looks.undecided;
    looks.undecided = [...before, 0].map((chance, strays) => (chance + (before[strays - 1] ?? 0)) / 2);
    const allowed = next < first ? 0 : alpha * (1 - ((1 - FIRST_SHARE) * first) / next);
    let strays = looks.strays.at(-1)!;
    while (looks.spent + 2 * looks.undecided[strays + 1]! <= allowed) {
      looks.spent += 2 * looks.undecided[++strays]!;
      looks.undecided[strays] = 0;
    }
    looks.strays.push(strays);
  }
  return looks.strays[seeds]!;
}
