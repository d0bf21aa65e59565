/** Simulated sweeps of nine candidates: the race beside every arm on every seed. */
import { simulateRace } from "../../packages/experiments/study/src/run/race.test-support.ts";

const TRIALS = 200;
const WORLDS: Record<string, number[]> = {
  "None helps": Array<number>(9).fill(0),
  "One gains 15 points": [0, 0, 0, 0, 0.15, 0, 0, 0, 0],
  "They gain 4, 6, … 20 points": Array.from({ length: 9 }, (_, place) => 0.04 + 0.02 * place),
};

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

console.log("  Each cell is the race, and in brackets every arm on every seed.");
console.log("| The truth | Runs | Same pick | Points lost | Recommended | Falsely |");
for (const [name, gains] of Object.entries(WORLDS)) {
  const { race, exhaustive, samePick } = simulateRace(gains, TRIALS);
  const both = (key: keyof typeof race, show: (value: number) => string): string =>
    `${show(race[key])} (${show(exhaustive[key])})`;
  const cells = [
    both("runs", (runs) => runs.toFixed(0)),
    percent(samePick),
    both("regret", (regret) => (100 * regret).toFixed(1)),
    both("recommended", percent),
    both("falselyRecommended", percent),
  ];
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
