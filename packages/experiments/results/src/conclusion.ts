/** What a study found, and what to do next, in sentences. */
import { counted, whole } from "@crosstrain/core";
import {
  amountOf,
  intervalName,
  listed,
  percentOf,
  signedAmount,
  signedInterval,
  withUnit,
} from "./figures-in-words.ts";
import { pickSentences } from "./mix-in-words.ts";
import { outcomeName } from "./outcomes.ts";
import { proxyRecordInWords } from "./proxy-record.ts";
import type { StudyComparison, StudyRecommendation, StudyResults, StudySweep } from "./study-results.ts";
import { isBetter, isOpen, MAX_FORECAST } from "./verdicts.ts";

/** Above this share of rollouts stopped at the token limit, accuracy says much about the limit. */
const MUCH_CUT_OFF = 0.1;
const STAGES_NAMED = 3;

export const seedsOfComparison = ({ runs }: StudyComparison): number =>
  Math.min(runs.treatment, runs.control);

/** The effect, with its interval, or with each seed's value while those are too few for a verdict. */
function measuredText({ difference, outcome, tooFewSeeds }: StudyComparison): string {
  const { median, bySeed } = difference;
  const values = bySeed.map(({ value }) => signedAmount(value, outcome));
  const spread =
    tooFewSeeds && values.length > 0
      ? `by seed ${listed(values)}`
      : `${intervalName(difference)} ${signedInterval(difference, outcome)}`;
  return `${withUnit(signedAmount(median, outcome), outcome)}; ${spread}`;
}

export function verdictSentence(comparison: StudyComparison): string {
  const { treatment, control, evaluation, outcome, verdict, lean, guard, effect = 0 } = comparison;
  const what = `${outcomeName(outcome)} on ${evaluation}`;
  const measured = measuredText(comparison);
  if (guard) {
    const state = { holds: "holds", fails: "fails", unclear: "is not shown to hold" }[guard.verdict];
    const limit = withUnit(amountOf(guard.tolerance, outcome), outcome);
    return `The guard ${evaluation} ${state} for ${treatment} against ${control} in the median run, with a tolerance of ${limit} (${measured}).`;
  }
  switch (verdict) {
    case "higher":
    case "lower":
      return `In the median run, ${treatment} is ${verdict} than ${control} in ${what} (${measured}).`;
    case "negligible":
      return `In the median run, ${treatment} and ${control} differ by less than the ${withUnit(amountOf(effect, outcome), outcome)} that matter, in ${what} (${measured}).`;
    case "unclear":
      return `It is unclear whether ${treatment} and ${control} differ in ${what}${lean ? `. It leans ${lean}` : ""} (${measured}).`;
  }
}

/** What the reader must know before acting on a comparison. */
export function cautionsOf(comparison: StudyComparison, { conditions }: StudyResults): string[] {
  const { evaluation, unreached, collapsed, runs, difference, outcome } = comparison;
  const cautions: string[] = [];
  for (const side of ["treatment", "control"] as const) {
    const name = comparison[side];
    const scores = conditions.find((condition) => condition.name === name)?.scores;
    const cutOff = scores?.find((score) => score.evaluation === evaluation)?.cutOff ?? 0;
    if (collapsed?.[side]) {
      cautions.push(
        `${name} collapsed in ${collapsed[side]} of ${counted(runs[side], "run")}. With those, the mean difference is ${withUnit(signedAmount(difference.mean, outcome), outcome)}.`,
      );
    }
    if (cutOff > MUCH_CUT_OFF) {
      cautions.push(`${percentOf(cutOff)} of the rollouts of ${name} were cut off at the token limit.`);
    }
    if (unreached?.[side]) {
      cautions.push(
        `${name} never reached the threshold in ${unreached[side]} of ${counted(runs[side], "seed")}. Such a run counts as taking all its steps.`,
      );
    }
  }
  if (difference.bySeed.length === 0) {
    cautions.push(
      `The seeds do not pair, so each of ${counted(runs.treatment, "run")} is set against each of the control's ${runs.control}.`,
    );
  }
  return cautions;
}

/** For a comparison that is still open. */
export function howToSettle(comparison: StudyComparison, results: StudyResults): string {
  const { conditions, unfinished, settle } = results;
  const { moreSeeds, tooFewSeeds } = comparison;
  const seeds = seedsOfComparison(comparison);
  if (moreSeeds === undefined) {
    return `If later seeds are like these, even ${MAX_FORECAST} more would not settle it. More problems may, or a larger smallest effect or tolerance.`;
  }
  const needed = tooFewSeeds
    ? `${counted(seeds, "seed")} ${seeds === 1 ? "is" : "are"} too few for a verdict, which takes at least ${moreSeeds} more.`
    : `About ${counted(moreSeeds, "more seed")} would settle it, if later seeds are like these.`;
  const isOwn = conditions.some(({ base }) => base !== undefined) && !unfinished;
  if (!isOwn) return needed;
  const { maxSeeds = 0, maxHours } = settle ?? {};
  if (seeds + moreSeeds > maxSeeds)
    return `${needed} Set budget: { seeds: ${seeds + moreSeeds} } or more, and run again.`;
  const cause = `${maxHours === undefined ? "" : "its hours ran out, or "}too many seeds went against it`;
  return `${needed} The study stopped short of its ${maxSeeds} seeds, since ${cause}. Raise its budget, and run again.`;
}

/** What a comparison's verdict asks of its reader. */
export function nextStep(comparison: StudyComparison, results: StudyResults): string {
  const { treatment, control, verdict, difference } = comparison;
  if (verdict === "unclear") return howToSettle(comparison, results);
  if (verdict === "negligible") return `Take whichever of ${treatment} and ${control} is simpler or cheaper.`;
  if (difference.mean * difference.median < 0)
    return "The mean run goes the other way. Find out why some runs fail.";
  return isBetter(comparison)
    ? `Prefer ${treatment} to ${control}.`
    : `Keep ${control}: ${treatment} does worse.`;
}

export function confirmationOf(
  { confirmation }: StudySweep | StudyRecommendation,
  { comparisons }: StudyResults,
): StudyComparison | undefined {
  return comparisons.find(({ name }) => name === confirmation);
}

/** The comparisons of the chosen candidate on the guards. */
export function guardsOf({ comparisons, recommendation: chosen }: StudyResults): StudyComparison[] {
  return comparisons.filter(
    ({ guard, treatment, control }) => guard && treatment === chosen?.condition && control === chosen.control,
  );
}

/** The comparisons of a search's pick with the target alone, the best single candidate and equal shares. */
export function rivalsOf({ search, comparisons }: StudyResults): StudyComparison[] {
  const pick = search?.confirmed.find(({ part }) => part === "pick")?.condition;
  return comparisons.filter(({ treatment, guard }) => treatment === pick && !guard);
}

function obstacleText(chosen: StudyRecommendation, results: StudyResults): string {
  const { obstacle, control } = chosen;
  const isLoss = confirmationOf(chosen, results)?.outcome?.kind === "loss";
  const named = (verdict: string): string =>
    guardsOf(results)
      .filter(({ guard }) => guard!.verdict === verdict)
      .map(({ evaluation }) => evaluation)
      .join(", ");
  return {
    unclear: `it is not shown to beat ${control}`,
    "no-gain": `it gains nothing that matters over ${control}`,
    "guard-fails": `it breaks the guard ${named("fails")}`,
    "guard-unclear": `it is not shown to keep the guard ${named("unclear")}`.trim(),
    collapses: "its failed runs undo what the median run gains or keeps",
    "better-control": "another candidate's control does better still",
    answers: `it is not shown to get more answers right than ${control}, and a lower loss can come of wording alone`,
    filler: `it is not shown to ${isLoss ? "gain twice as much as" : "beat"} filler data`,
    "overfitted-control": `the gain may be only that ${control} overfitted. To compare fairly, train again with checkpoint: best, validating on the target`,
  }[obstacle ?? "unclear"];
}

/** `lines` are for pasting: the weights or the setting, and the command. */
export function recommendationOf(results: StudyResults): { sentences: string[]; lines: string[] } {
  const { recommendation: chosen } = results;
  if (!chosen) return { sentences: [], lines: [] };
  const { condition, control, recommended, tied, filler, mix, setting, command } = chosen;
  const outcome = confirmationOf(chosen, results)?.outcome;
  const guarded = guardsOf(results).length > 0 ? " while every guard holds" : "";
  const sentences = [
    recommended
      ? `Recommended: ${condition}. It is the best candidate, and beats ${control}${guarded}.`
      : `No recommendation. The best candidate is ${condition}, but ${obstacleText(chosen, results)}.`,
  ];
  if (tied.length > 0) sentences.push(`It cannot be told from ${listed(tied)}.`);
  if (filler) {
    const share = (filler.share ?? 0) > 0 ? `, which is ${Math.round(filler.share! * 100)}% of the gain` : "";
    sentences.push(
      `Filler data, which is random strings to copy, gives ${withUnit(signedAmount(filler.gain, outcome), outcome)}${share}.`,
    );
  }
  const [base] = results.conditions.find(({ name }) => name === condition)?.stages ?? [];
  const isSmall = results.stages.some(({ id, kind }) => id === base && kind === "small-gpt");
  if (recommended && isSmall && !results.search?.proxy)
    sentences.push(`For a larger model that is only a hint. ${proxyRecordInWords()}`);
  const weights = Object.entries(mix ?? {}).map(
    ([source, weight]) =>
      `${/^[\p{L}\p{N}_./-]+$/u.test(source) ? source : JSON.stringify(source)}: ${weight}`,
  );
  const lines = [mix && `train: { ${weights.join(", ")} }`, setting, command];
  return { sentences, lines: recommended ? lines.filter((line) => line !== undefined) : [] };
}

/** Lines for a terminal. A study of many comparisons with a fixed number of seeds concludes with its first. */
export function conclusionOf(results: StudyResults): string[] {
  const { comparisons, recommendation, settle, unfinished } = results;
  const main = settle && !recommendation ? comparisons : [...comparisons.slice(0, 1), ...guardsOf(results)];
  const verdicts = [...new Set(main)].flatMap((comparison) => [
    verdictSentence(comparison),
    ...[
      ...cautionsOf(comparison, results),
      ...(isOpen(comparison) ? [howToSettle(comparison, results)] : []),
    ].map((line) => `  ${line}`),
  ]);
  const { sentences, lines } = recommendationOf(results);
  return [
    ...(unfinished ? [`Not finished. ${unfinished}`] : []),
    ...(results.search ? pickSentences(results.search) : []),
    ...new Set(verdicts),
    ...rivalsOf(results)
      .filter((each) => !main.includes(each))
      .map(verdictSentence),
    ...(sentences.length > 0 ? [sentences.join(" ")] : []),
    ...(lines.length > 0 ? ["", ...lines] : []),
  ];
}

export function limitOfSearch(only: string[]): string {
  const seen = only.length > 0 ? `: ${listed(only)}. Any others` : ", and it can see none. Those";
  return `Leaks were sought only against held-out problems that the study can see${seen} that your program measures may be among the training rows.`;
}

export function contaminationNotes({ contamination }: StudyResults): string[] {
  if (!contamination) return [];
  const { sources, only, retrained = [] } = contamination;
  const removals = sources
    .filter(({ removed }) => removed > 0)
    .map(({ source, rows, removed, matches }) => {
      const where = matches.map((match) => `${whole(match.rows)} in ${match.evaluation}`).join(", ");
      return `${whole(removed)} of the ${whole(rows)} training rows of ${source} match held-out problems (${where}), and were removed.`;
    });
  const again = `Earlier results rested on a leak, so these stages were trained again: ${listed(retrained)}.`;
  return [...removals, ...(only ? [limitOfSearch(only)] : []), ...(retrained.length > 0 ? [again] : [])];
}

/** What the intervals of a study count. */
export function intervalNotes({ seeds, evaluations }: StudyResults): string[] {
  const hasProblems = evaluations.some(({ problems }) => problems > 0);
  if (seeds.length === 1) {
    return hasProblems
      ? ["One seed: 95% intervals count only the choice of problems. Another seed may fall outside them."]
      : [];
  }
  return [
    `Intervals are confidence intervals of the median run, and count the seeds${hasProblems ? " and the choice of problems" : ""}. ` +
      "They are at 95%, unless they say that too few seeds give less. " +
      "Those of comparisons hold all together, whenever you stop adding seeds.",
  ];
}

/** Each warning once, since a fault of the machine is one of every stage. */
export function stageWarnings({ stages }: StudyResults): string[] {
  const all = stages.flatMap(({ label, runs }) =>
    runs.flatMap(({ seed, warnings }) => warnings.map((warning) => ({ label, seed, warning }))),
  );
  return [...new Set(all.map(({ warning }) => warning))].map((warning) => {
    const own = all.filter((each) => each.warning === warning);
    const labels = [...new Set(own.map(({ label }) => label))];
    const seeds = [...new Set(own.map(({ seed }) => seed))].sort((a, b) => a - b);
    const where = labels.length > STAGES_NAMED ? counted(labels.length, "stage") : labels.join("; ");
    return `${where}, seed${seeds.length > 1 ? "s" : ""} ${seeds.join(", ")}: ${warning}`;
  });
}
