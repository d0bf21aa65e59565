import { isSettled, type StudyResults } from "@crosstrain/results";
import type { Study } from "../plan/study.ts";

/**
 * The seeds to add after a look at the results, with the reason. It reads nothing but the results, so a run that
 * was stopped asks for the same seeds again.
 */
export function nextSeeds(
  { settle, conditions }: Study,
  results: StudyResults,
  slots: number,
): { seeds: number[]; reason: string } {
  const done = results.seeds.length;
  if (isSettled(results)) return { seeds: [], reason: `Settled after ${done} seeds` };
  const { maxSeeds, maxHours = Infinity } = settle!;
  const hours = results.stages
    .flatMap(({ runs }) => runs)
    .reduce((sum, run) => sum + run.wallSeconds / 3600, 0);
  const affordable = Math.floor((maxHours - hours) / (hours / done));
  if (done >= maxSeeds)
    return { seeds: [], reason: `Not settled, and the budget of ${maxSeeds} seeds is spent` };
  if (affordable < 1)
    return { seeds: [], reason: `Not settled, and another seed would pass the budget of ${maxHours} hours` };
  // One at a time wastes least, unless that would leave slots idle.
  const count = Math.min(Math.max(1, Math.floor(slots / conditions.length)), maxSeeds - done, affordable);
  const seeds = [...Array(done + count).keys()]
    .filter((seed) => !results.seeds.includes(seed))
    .slice(0, count);
  return { seeds, reason: `Not settled after ${done} seeds. Adding seed ${seeds.join(", ")}` };
}
