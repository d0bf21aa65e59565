/** A treatment minus its control, paired by seed and, where the outcome is known by problem, by problem. */
import { type BySeed, byProblem, type SeedSample, seedMeans } from "./estimates.ts";
import { meanOf, rounded, studentMargin, varianceOf } from "./moments.ts";

/** For an outcome that is one number a seed, from 0 to `scale`. */
export function seedDifferences(
  treatment: Map<number, number>,
  control: Map<number, number>,
  scale = 1,
): SeedSample {
  const [ours, theirs] = [meanOf([...treatment.values()]), meanOf([...control.values()])];
  return {
    values: new Map([...treatment].map(([seed, value]) => [seed, value - control.get(seed)!])),
    sides: { treatment: rounded(ours), control: rounded(theirs) },
    // One side goes to an end of the scale, while the other does as usual.
    extremes: { low: Math.min(-theirs, ours - scale), high: Math.max(ours, scale - theirs) },
    range: { low: -scale, high: scale },
  };
}

/** The variance of one seed's difference on one problem, beyond what the seed and the problem explain. */
function residualVariance(differences: BySeed<number>): number {
  if (differences.size < 2) return 0;
  const withinProblems = meanOf(byProblem(differences).map(varianceOf));
  return Math.max(0, withinProblems - varianceOf([...seedMeans(differences).values()]));
}

/** For an outcome from 0 to 1 on each problem. */
export function problemDifferences(treatment: BySeed<number>, control: BySeed<number>): SeedSample {
  const differences: BySeed<number> = new Map(
    [...treatment].map(([seed, row]) => [
      seed,
      row.map((value, place) => value - control.get(seed)![place]!),
    ]),
  );
  const problemMeans = byProblem(differences).map(meanOf);
  // With one win and one loss added, two models that never disagree here are not called equal for certain.
  const padded = [...problemMeans, 1, -1];
  const shift = meanOf(padded) - meanOf(problemMeans);
  const variance = varianceOf(padded);
  const averagedAway = Math.min(
    residualVariance(differences) / differences.size,
    variance - 2 / padded.length,
  );
  return {
    ...seedDifferences(seedMeans(treatment), seedMeans(control)),
    overProblems(level, seeds) {
      const left = variance - Math.max(0, averagedAway) * (1 - differences.size / seeds);
      const margin = studentMargin(left, padded.length, level);
      return { below: margin - shift, above: margin + shift };
    },
  };
}
