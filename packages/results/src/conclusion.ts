/** What a study found, and what to do next, in sentences. */
import { counted } from "@crosstrain/core";
import { MIN_SEEDS } from "./alpha-spending.ts";
import { betterSign } from "./design.ts";
import { ALPHA } from "./estimates.ts";
import {
  amountOf,
  anySeedInterval,
  outcomeName,
  percentOf,
  signedAmount,
  signedInterval,
  sweptThing,
  sweptValue,
  unitOf,
  verdictInterval,
} from "./figures-in-words.ts";
import type { StudyComparison, StudyResults, StudySweep } from "./study-results.ts";
import { MAX_FORECAST } from "./verdicts.ts";

/** Above this share of rollouts stopped at the token limit, accuracy says much about the limit. */
const MUCH_CUT_OFF = 0.1;

export function verdictSentence(comparison: StudyComparison): string {
  const { treatment, control, evaluation, outcome, difference, verdict, effect = 0 } = comparison;
  const unit = unitOf(outcome);
  const what = `${outcomeName(outcome)} on ${evaluation}`;
  const interval = `95% interval ${signedInterval(verdictInterval(comparison), outcome)}`;
  const size = `${amountOf(Math.abs(difference.mean), outcome)} ${unit}`;
  const measured = `${signedAmount(difference.mean, outcome)} ${unit}, ${interval}`;
  switch (verdict) {
    case "higher":
    case "lower":
      return `${treatment} is ${size} ${verdict} than ${control} in ${what} (${interval}).`;
    case "negligible":
      return `${treatment} and ${control} differ by less than the ${amountOf(effect, outcome)} ${unit} that matter, in ${what} (${measured}).`;
    case "unclear":
      return `It is unclear whether ${treatment} and ${control} differ in ${what} (${measured}).`;
  }
}

/** Below this many seeds, a collapse that strikes one run in ten goes unseen in more than one study of twenty. */
const ENOUGH_SEEDS = 29;

/** Where the seeds are too few to support the verdict's interval, the sentence that stands beside it. */
export function fewSeedsCaution(comparison: StudyComparison): string | undefined {
  const { difference, outcome, verdict, withstandsCollapse } = comparison;
  const seeds = difference.bySeed.length;
  if (seeds === 1 || difference.counts === "problems") {
    return "One seed says nothing about how another would differ.";
  }
  if (withstandsCollapse ?? seeds >= ENOUGH_SEEDS) return undefined;
  const missed = Math.round(100 * (1 - ALPHA ** (1 / seeds)));
  const wide = anySeedInterval(comparison);
  const allowing = wide ? `; allowing for that, the interval is ${signedInterval(wide, outcome)}` : "";
  return (
    `The ${verdict === "unclear" ? "interval" : "verdict"} holds only if other seeds behave like these. ` +
    `${seeds} seeds are too few to rule out that training collapses in up to ${missed}% of runs${allowing}. ` +
    "A collapse is a run that fails far below the rest. If that matters to you, run more seeds."
  );
}

/** What the reader must know before acting on a comparison. */
export function cautionsOf(comparison: StudyComparison, { seeds, conditions }: StudyResults): string[] {
  const { treatment, control, evaluation, unreached } = comparison;
  const cautions = [fewSeedsCaution(comparison) ?? []].flat();
  for (const [side, name] of [
    ["treatment", treatment],
    ["control", control],
  ] as const) {
    const scores = conditions.find((condition) => condition.name === name)?.scores;
    const cutOff = scores?.find((score) => score.evaluation === evaluation)?.cutOff ?? 0;
    if (cutOff > MUCH_CUT_OFF) {
      cautions.push(`${percentOf(cutOff)} of the rollouts of ${name} were cut off at the token limit.`);
    }
    if (unreached?.[side]) {
      cautions.push(
        `${name} never reached the threshold in ${unreached[side]} of ${counted(seeds.length, "seed")}. Such a run counts as taking all its steps.`,
      );
    }
  }
  return cautions;
}

/** For an `unclear` comparison. */
export function howToSettle({ moreSeeds }: StudyComparison, { settle, seeds }: StudyResults): string {
  if (!settle)
    return "Run more seeds. To have the study add them until it is settled, state in its file the smallest effect that matters, such as smallestEffect: 0.05.";
  if (seeds.length < MIN_SEEDS) return `A verdict takes at least ${MIN_SEEDS} seeds.`;
  return moreSeeds === undefined
    ? `Even ${MAX_FORECAST} seeds would probably not settle it. Evaluate on more problems, or raise smallestEffect.`
    : `About ${counted(moreSeeds, "more seed")} would settle it, if the mean and the spread hold. For that, set budget: { seeds: ${seeds.length + moreSeeds} } and run again.`;
}

/** What a comparison's verdict asks of its reader. */
export function nextStep(comparison: StudyComparison, results: StudyResults): string {
  const { treatment, control, verdict, outcome, difference } = comparison;
  if (verdict === "unclear") return howToSettle(comparison, results);
  if (difference.counts === "problems") return "Run more seeds before you rely on this.";
  if (verdict === "negligible") return `Take whichever of ${treatment} and ${control} is simpler or cheaper.`;
  const isBetter = (verdict === "higher" ? 1 : -1) === betterSign(outcome);
  return isBetter ? `Prefer ${treatment} to ${control}.` : `Keep ${control}: ${treatment} does worse.`;
}

export function confirmationOf(
  sweep: StudySweep,
  { comparisons }: StudyResults,
): StudyComparison | undefined {
  return comparisons.find(({ name }) => name === sweep.confirmation);
}

export function recommendationOf(
  sweep: StudySweep,
  results: StudyResults,
): { sentence: string; recipe?: string } {
  const { key, points, chosen, control, recommended } = sweep;
  const { value = chosen, recipe } = points.find(({ condition }) => condition === chosen) ?? {};
  const [what, best] = [sweptThing(sweep), sweptValue(key, value)];
  if (recommended) {
    return {
      sentence: `Recommended: set ${what} to ${best}. That did best on validation problems, and beat ${control} on test problems.`,
      recipe,
    };
  }
  const verdict = confirmationOf(sweep, results)?.verdict;
  const found =
    verdict === "unclear"
      ? "cannot tell it from no change"
      : verdict === "negligible"
        ? "show that it changes nothing that matters"
        : "show that it does harm";
  const advice = verdict === "unclear" ? "No recommendation" : `Keep ${control}`;
  return {
    sentence: `${advice}. For ${what}, ${best} did best on validation problems, but test problems ${found}.`,
  };
}

/** Lines for a terminal. A study of many comparisons with a fixed number of seeds concludes with its first. */
export function conclusionOf(results: StudyResults): string[] {
  const { comparisons, sweeps = [], settle } = results;
  const verdicts = comparisons
    .slice(0, settle ? undefined : Math.max(1, sweeps.length))
    .flatMap((comparison) => [
      verdictSentence(comparison),
      ...[
        ...cautionsOf(comparison, results),
        ...(comparison.verdict === "unclear" ? [howToSettle(comparison, results)] : []),
      ].map((line) => `  ${line}`),
    ]);
  const recommendations = sweeps.flatMap((sweep) => {
    const { sentence, recipe } = recommendationOf(sweep, results);
    return recipe ? [`${sentence} For a recipe:`, "", ...recipe.trimEnd().split("\n")] : [sentence];
  });
  return [...verdicts, ...recommendations];
}

/** What the intervals of a study count, and what its seeds cannot support. */
export function intervalNotes({ seeds, settle, formatVersion, confidence }: StudyResults): string[] {
  const level = `${Number((confidence * 100).toFixed(4))}%`;
  if (seeds.length === 1) {
    return [
      `One seed: ${level} intervals count only the choice of problems. Another seed may fall outside them.`,
    ];
  }
  const collapse =
    formatVersion === 1
      ? "They hold only if other seeds behave like these. If training sometimes collapses, a few seeds cannot support them."
      : "They hold only if other seeds behave like these. Those marked “For any seed” also allow for a collapse of training that no seed has shown, and a few seeds leave them wide.";
  const verdicts = settle
    ? "An interval that carries a verdict is widened for a look after every seed, and for the number of comparisons. The others are not, and so are narrower."
    : "Each verdict stands alone: none allows for the number of comparisons, or for seeds added after a look.";
  return [
    `${level} intervals count the choice of problems and the spread between ${seeds.length} seeds. ${collapse}`,
    verdicts,
  ];
}
