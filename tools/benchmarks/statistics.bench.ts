/** Seeded simulations of studies whose truth is known: false verdicts, power, seeds used, and what intervals cover. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { randomStream } from "@crosstrain/core";
import { productPath } from "@crosstrain/files";
import { meanOf } from "@crosstrain/results";
import { passAt1 } from "@crosstrain/rewards";
import {
  type Arm,
  type SettlingRates,
  simulateSettling,
  type Trial,
  trialsOf,
  trueMedian,
  type World,
} from "../../packages/experiments/results/src/simulation.test-support.ts";

const TRIALS = 1000;
const RULE = { effect: 0.05, budget: 20 };

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const show = (...cells: (string | number)[]): void => console.log(`| ${cells.join(" | ")} |`);
const cellsOf = ({ wrong, missed, right, meanSeeds }: SettlingRates): string[] => [
  ...[wrong, missed, right].map(percent),
  meanSeeds.toFixed(1),
];
const world = (treatment: Arm, control: Arm = { accuracy: 0.5 }, spread = 0.03): World => ({
  treatment,
  control,
  spread,
  problems: 100,
});

const often = { accuracy: 0.5, collapses: 0.2 };
const none = world({ accuracy: 0.5 });
const noisy = world({ accuracy: 0.5 }, undefined, 0.08);
const ten = world({ accuracy: 0.6 });
const thirty = world({ accuracy: 0.8 });
const mostly = world({ accuracy: 0.8, collapses: 0.52 });
const studies: [name: string, ...comparisons: World[]][] = [
  ["No effect", none],
  ["No effect, on 400 problems", { ...none, problems: 400 }],
  ["No effect, runs vary by 8 points", noisy],
  ["The same, with one figure a run", { ...noisy, problems: 0 }],
  ["The same, with seeds that do not pair", { ...noisy, problems: 0, isUnpaired: true }],
  ["No effect in any of 4 comparisons, runs vary by 8 points", noisy, noisy, noisy, noisy],
  ["The same in one, beside 3 comparisons of +30", noisy, thirty, thirty, thirty],
  ["+5 points", world({ accuracy: 0.55 })],
  ["+10 points", ten],
  ["+10 points, with seeds that do not pair", { ...ten, isUnpaired: true }],
  ["+10 points in each of 4 comparisons", ten, ten, ten, ten],
  ["+30 points", thirty],
  ["No effect, 20% of runs collapse on both sides", world(often, often)],
  ["-6 points, 20% collapse on both sides", world({ ...often, accuracy: 0.4375 }, often)],
  ["+30 points, 20% collapse on both sides", world({ ...often, accuracy: 0.8 }, often)],
  ["+12.5 points, 20% of the treatment's runs collapse", world({ accuracy: 0.625, collapses: 0.2 })],
  ["No gain, 10% of the treatment's runs collapse", world({ accuracy: 0.5, collapses: 0.1 })],
  ["+30 points, 52% of the treatment's runs collapse", mostly],
  ["The same, with seeds that do not pair", { ...mostly, isUnpaired: true }],
];
const HEADS = ["A false verdict", "An interval misses", "The right verdict", "Mean seeds"];
show("World", "True median", ...HEADS);
for (const [name, ...worlds] of studies) {
  const sources = worlds.map((each) => trialsOf(each, RULE.budget));
  show(name, (100 * trueMedian(worlds[0]!)).toFixed(1), ...cellsOf(simulateSettling(sources, RULE, TRIALS)));
}

/** Both arms are drawn from the same real runs, so the true median difference is the shift. */
function realTrials(
  runs: number[],
  name: string,
  shift: number,
  isUnpaired: boolean,
): (trial: number) => Trial {
  return (trial) => {
    const drawn = randomStream(0, name)(trial).shuffle(runs);
    const observations = drawn.slice(0, 2 * RULE.budget).map((value, place) => ({
      condition: place % 2 === 0 ? "treatment" : "control",
      seed: isUnpaired ? place : place >> 1,
      evaluation: "test",
      value: place % 2 === 0 ? value + shift : value,
    }));
    return { observations, truth: shift };
  };
}

const shared = process.env.CROSSTRAIN_SHARED ?? productPath("../shared");
const realFile = join(shared, "data/seeds/berts_of_a_feather_accuracies_by_run.csv");
if (existsSync(realFile)) {
  const [head, ...lines] = readFileSync(realFile, "utf8")
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => line.split(","));
  const rows = lines.filter(([name]) => /^Run \d+$/.test(name!));
  const columns = head!
    .slice(1)
    .map((name, place) => ({ name, runs: rows.map((row) => Number(row[place + 1])) }));
  console.log();
  show(`${rows.length} real seeds, over ${columns.length} evaluations`, "Of them", ...HEADS);
  for (const [shift, isUnpaired] of [
    [0, false],
    [0, true],
    [0.1, false],
  ] as const) {
    const rates = columns.map(({ name, runs }) =>
      simulateSettling([realTrials(runs, name, shift, isUnpaired)], { budget: RULE.budget }, TRIALS),
    );
    const over = (gather: (values: number[]) => number): string[] => {
      const of = (key: keyof SettlingRates): number => gather(rates.map((each) => each[key]));
      return cellsOf({
        wrong: of("wrong"),
        missed: of("missed"),
        right: of("right"),
        meanSeeds: of("meanSeeds"),
      });
    };
    const label = `${shift ? "+10 points" : "No effect"}, ${isUnpaired ? "unpaired" : "paired"}`;
    show(label, "The mean", ...over(meanOf));
    show(label, "The highest", ...over((values) => Math.max(...values)));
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
