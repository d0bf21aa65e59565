/** Seeded simulations of studies whose truth is known: false verdicts, power, seeds used, and what intervals cover. */
import { randomStream } from "@crosstrain/core";
import { passAt1 } from "@crosstrain/rewards";
import {
  type Arm,
  simulateCoverage,
  simulateSettling,
  type World,
} from "../../packages/results/src/simulation.test-support.ts";

const TRIALS = 1000;
const BUDGET = 20;
const EFFECT = 0.05;

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const show = (...cells: (string | number)[]): void => console.log(`| ${cells.join(" | ")} |`);
const world = (treatment: Arm, control: Arm = { accuracy: 0.5 }, spread = 0.03): World => ({
  treatment,
  control,
  spread,
  problems: 100,
});

const often = { accuracy: 0.5, collapses: 0.2 };
const oneSided = world({ accuracy: 0.625, collapses: 0.2 });
const hiddenLoss = world({ accuracy: 0.5, collapses: 0.1 });
const studies: [name: string, world: World, comparisons?: number, rareCollapses?: boolean][] = [
  ["No effect", world({ accuracy: 0.5 })],
  ["No effect, runs vary by 8 points", world({ accuracy: 0.5 }, undefined, 0.08)],
  [
    "No effect, runs vary by 8 points, beside 3 comparisons of +30",
    world({ accuracy: 0.5 }, undefined, 0.08),
    4,
  ],
  ["No effect, 400 problems", { ...world({ accuracy: 0.5 }), problems: 400 }],
  ["+5 points", world({ accuracy: 0.55 })],
  ["+10 points", world({ accuracy: 0.6 })],
  ["+30 points", world({ accuracy: 0.8 })],
  ["+30 points, 4 comparisons", world({ accuracy: 0.8 }), 4],
  ["No effect, 20% of runs collapse on both sides", world(often, often)],
  ["-5 points, 20% of runs collapse on both sides", world({ ...often, accuracy: 0.4375 }, often)],
  ["+24 points, 20% of runs collapse on both sides", world({ ...often, accuracy: 0.8 }, often)],
  ["No effect: a gain, undone by collapses in 20% of the treatment's runs", oneSided],
  ["-5 points: only collapses, in 10% of the treatment's runs", hiddenLoss],
  ["With `rareCollapses`: that gain, undone", oneSided, 1, true],
  ["With `rareCollapses`: those collapses alone", hiddenLoss, 1, true],
  ["With `rareCollapses`: +30 points", world({ accuracy: 0.8 }), 1, true],
];
// Other comparisons settle early, so the study stops at the first look that gives its first comparison a verdict.
show("Truth", "A false verdict", "One with no caution", "The right verdict", "Mean seeds");
for (const [name, made, comparisons = 1, rareCollapses] of studies) {
  const { wrong, unwarned, right, meanSeeds } = simulateSettling(
    made,
    { effect: EFFECT, comparisons, rareCollapses },
    { budget: BUDGET, trials: TRIALS, others: world({ accuracy: 0.8 }) },
  );
  show(name, percent(wrong), percent(unwarned), percent(right), meanSeeds.toFixed(1));
}

console.log();
show("Runs that collapse", "Seeds", "Accuracy: steady", "For any seed", "Difference: steady", "For any seed");
for (const collapses of [0, 0.1, 0.2, 0.5]) {
  for (const seeds of [3, 10]) {
    const covered = simulateCoverage(world({ accuracy: 0.7, collapses }), { seeds, trials: TRIALS });
    show(
      percent(collapses),
      seeds,
      ...[covered.steadyAccuracy, covered.accuracy, covered.steadyDifference, covered.difference].map(
        percent,
      ),
    );
  }
}

/** Most problems have the usual pass rate, and a share of them are always solved. */
function passCoverage(problems: number, samples: number, usual: number, alwaysSolved: number): number {
  const truth = alwaysSolved + (1 - alwaysSolved) * usual;
  const stream = randomStream(0, `pass ${problems} ${samples} ${usual} ${alwaysSolved}`);
  const covering = Array.from({ length: TRIALS }, (_, trial) => {
    const random = stream(trial);
    return passAt1(
      Array.from({ length: problems }, () => {
        const rate = random.chance(alwaysSolved) ? 1 : usual;
        return { samples, correct: Array.from({ length: samples }).filter(() => random.chance(rate)).length };
      }),
    );
  }).filter(({ low, high }) => low <= truth && truth <= high);
  return covering.length / TRIALS;
}

const coverages = [5, 30, 100].flatMap((problems) =>
  [1, 16].flatMap((samples) =>
    [0, 0.02, 0.2, 0.5].flatMap((usual) =>
      [0.005, 0.03, 0.1, 0.3].map((solved) => passCoverage(problems, samples, usual, solved)),
    ),
  ),
);
console.log(
  `\npass@1's interval covers ${percent(Math.min(...coverages))} at the worst of ${coverages.length} settings.`,
);
